import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createSystem, type SpawnOptions } from "ringstage";
import { check, each, RATE, rate, type Suite } from "../measure.js";
import { mark, payloads } from "../payloads.js";
import actor from "../workers/feature-actor.js";

type Feature = SpawnOptions<unknown, Record<string, unknown>> & { delayMs?: number };

const lanes = { by: "paid", weights: { true: 100, false: 10 } };

const FEATURES: Record<string, Feature> = {
  "ringstage, plain": {},
  "2 lanes": { lanes },
  "1,000 lanes": { lanes: { by: "customer", weights: {}, max: 1000 } },
  batches: { batch: {} },
  "2 lanes and batches": { lanes, batch: {} },
  key: { key: "id" },
  "spill, from a lane of 64": { mailbox: { messages: 64, overflow: "spill" } },
  "a delay of 1 ms": { delayMs: 1 },
};

export const features: Suite = {
  about: "orders, one way, with each feature beside a plain tell",
  figures: RATE,
  contenders: each(FEATURES, async ({ delayMs, ...options }) => {
    const dataDir = mkdtempSync(join(tmpdir(), "ringstage-bench-"));
    process.on("exit", () => rmSync(dataDir, { recursive: true }));
    const sum = new Float64Array(new SharedArrayBuffer(8));
    const ref = await createSystem({ dataDir }).spawn(actor, {
      ...(options as object),
      args: { sum, batched: "batch" in options },
    });
    const { values } = payloads.order();
    const lap = values.reduce((total: number, value) => total + mark(value), 0);
    const wait = delayMs === undefined ? undefined : { delayMs };
    return rate(async (count) => {
      sum[0] = 0;
      for (let i = 0; i < count; i++) await ref.tell(values[i % values.length], wait);
      await ref.flush();
      check(sum[0], (lap * count) / values.length, "sum");
    }, values.length);
  }),
};
