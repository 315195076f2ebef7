import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { createSystem, type SpawnOptions } from "ringstage";
import type { Change } from "./change.js";
import type { Delays } from "./delays.js";
import type { Source } from "./storm.js";
import writer from "./writer.js";

export const SCHEDULES: Record<string, SpawnOptions<unknown, Change>["lanes"]> = {
  "one FIFO": undefined,
  "strict priority": { by: "table", weights: { orders: 1e12, logs: 1 }, max: 0 },
  "fair lanes": { by: "table", weights: { orders: 100, logs: 10 }, max: 0 },
};

const COMMIT_EVERY_MS = 500;

export interface Pipeline {
  readonly schedule: string;
  readonly target: string;
  readonly workers: number;
  readonly dataDir: string;
  readonly delays: Delays;
}

/** One reader, and writers that are routed by primary key. It rejects if a writer halts. */
export async function replicate(
  source: Source,
  { schedule, target, workers, dataDir, delays }: Pipeline,
): Promise<void> {
  const system = createSystem({ dataDir, log: { level: "error" } });
  try {
    const writers = await system.spawn(writer, {
      args: { target, delays },
      workers,
      key: "id",
      lanes: SCHEDULES[schedule],
      batch: { max: 1000 },
      // If the reader waited for room in the logs' lane, the orders behind them would wait too.
      mailbox: { overflow: "spill" },
      retry: { attempts: 4, exhausted: "halt" },
      resourceLimits: { maxYoungGenerationSizeMb: 16 },
    });
    let position = -1;
    let reading = true;
    const read = source.read((change) => {
      position = change.position;
      return writers.tell(change);
    });

    // A position is committed only once all before it is written, so a crash can repeat changes but never skip one.
    async function commit(): Promise<void> {
      for (let last = false; !last;) {
        await Promise.race([setTimeout(COMMIT_EVERY_MS), read]);
        last = !reading;
        const told = position;
        await writers.flush();
        await source.commit(told);
      }
    }
    const halted = once(system, "halt").then(([, cause]) =>
      Promise.reject(new Error(`The writers halted: ${cause.message}`)),
    );
    await Promise.race([Promise.all([read.finally(() => (reading = false)), commit()]), halted]);
  } finally {
    await system.drain();
  }
}
