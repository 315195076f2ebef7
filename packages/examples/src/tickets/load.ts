import { setTimeout } from "node:timers/promises";
import { post } from "./http.js";

export interface Load {
  readonly latenciesMs: number[];
  readonly accepted: number;
  readonly shed: number;
}

const CLIENTS = 64;

/** Posts tickets at a steady rate, or with Infinity, as fast as the answers come. */
export async function generateLoad(
  url: string,
  count: number,
  perSecond: number,
  stop: AbortSignal,
): Promise<Load> {
  const load = { latenciesMs: [] as number[], accepted: 0, shed: 0 };
  const start = performance.now();
  let next = 0;
  async function client(): Promise<void> {
    while (next < count && !stop.aborted) {
      const n = next++;
      const early = start + (n * 1000) / perSecond - performance.now();
      if (early > 0) await setTimeout(early);
      const sent = performance.now();
      const status = await post(`${url}/tickets`, {
        title: `Printer ${n} is on fire`,
        assignee: `agent-${n % 25}`,
      });
      load.latenciesMs.push(performance.now() - sent);
      if (status === 202) load.accepted++;
      if (status === 503) load.shed++;
    }
  }
  await Promise.all(Array.from({ length: CLIENTS }, client));
  return load;
}
