import { setTimeout } from "node:timers/promises";
import { type Batch, defineActor } from "ringstage";

export interface Reading {
  readonly id: number;
  readonly sensor: string;
  readonly value: number;
}

export const readingOf = (id: number): Reading => ({ id, sensor: `probe-${id % 100}`, value: Math.sin(id) });

/** Checks the order of what it gets, and rests after each batch. */
export default defineActor(import.meta.url, (restMs: number) => {
  let next = 0;
  return {
    async receiveBatch(batch: Batch<Reading>): Promise<void> {
      for (const { id } of batch)
        if (id !== next++) throw new Error(`Reading ${id} came in place of ${next - 1}`);
      if (restMs > 0) await setTimeout(restMs);
    },
  };
});
