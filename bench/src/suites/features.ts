import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { createSystem, type Ref, type SpawnOptions, type System } from "ringstage";
import { memorySource } from "ringstage/memory";
import { check, each, RATE, rate, type Suite } from "../measure.js";
import { mark, payloads } from "../payloads.js";
import actor from "../workers/feature-actor.js";

type Feature = SpawnOptions<unknown, Record<string, unknown>> & { via?: Via };
type Tell = (message: never) => unknown;
/** Another way to tell, and to wait until all that was told has been handled. */
type Via = (system: System, ref: Ref<unknown>) => Promise<[tell: Tell, flush: () => Promise<unknown>]>;

const lanes = { by: "paid", weights: { true: 100, false: 10 } };

const direct: Via = async (_, ref) => [(message) => ref.tell(message), () => ref.flush()];

const FEATURES: Record<string, Feature> = {
  "ringstage, plain": {},
  "2 lanes": { lanes },
  "1,000 lanes": { lanes: { by: "customer", weights: {}, max: 1000 } },
  batches: { batch: {} },
  "2 lanes and batches": { lanes, batch: {} },
  key: { key: "id" },
  "spill, from a lane of 64": { mailbox: { messages: 64, overflow: "spill" } },
  "a delay of 1 ms": {
    via: async (_, ref) => [(message) => ref.tell(message, { delayMs: 1 }), () => ref.flush()],
  },
  "a stream from memory": {
    async via(system, ref) {
      const source = memorySource();
      const stream = system.stream(source);
      await stream.subscribe(ref);
      await stream.start();
      const flush = async (): Promise<void> => {
        while (stream.stats().acked < source.position) await setImmediate();
      };
      return [(message) => source.push(message), flush];
    },
  },
};

export const features: Suite = {
  about: "orders, one way, with each feature beside a plain tell",
  figures: RATE,
  contenders: each(FEATURES, async ({ via = direct, ...options }) => {
    const dataDir = mkdtempSync(join(tmpdir(), "ringstage-bench-"));
    process.on("exit", () => rmSync(dataDir, { recursive: true }));
    const sum = new Float64Array(new SharedArrayBuffer(8));
    const system = createSystem({ dataDir });
    const ref = await system.spawn(actor, {
      ...(options as object),
      args: { sum, batched: "batch" in options },
    });
    const { values } = payloads.order();
    const lap = values.reduce((total: number, value) => total + mark(value), 0);
    const [tell, flush] = await via(system, ref);
    return rate(async (count) => {
      sum[0] = 0;
      for (let i = 0; i < count; i++) await tell(values[i % values.length] as never);
      await flush();
      check(sum[0], (lap * count) / values.length, "sum");
    }, values.length);
  }),
};
