import { appendFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { type Batch, defineActor } from "ringstage";
import type { Reading } from "./subscriber.js";

/** Its effect is a file of the ids that it has handled, which outlives its process. */
export default defineActor(import.meta.url, (file: string) => ({
  async receiveBatch(batch: Batch<Reading>): Promise<void> {
    appendFileSync(file, Buffer.from(Uint32Array.from(batch, ({ id }) => id).buffer));
    await setTimeout(batch.length / 10);
  },
}));
