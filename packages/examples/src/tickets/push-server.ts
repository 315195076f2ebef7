import { setTimeout } from "node:timers/promises";
import { type Listening, listen } from "./http.js";

/** Stands in for a push provider: it takes 20 to 40 ms, and fails one call in five. */
export async function startPushServer(): Promise<Listening & { delivered(): number }> {
  let delivered = 0;
  const server = await listen(0, async () => {
    await setTimeout(20 + Math.random() * 20);
    if (Math.random() < 0.2) return [500];
    delivered++;
    return [200];
  });
  return { ...server, delivered: () => delivered };
}
