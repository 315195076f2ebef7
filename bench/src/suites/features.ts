import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { trace } from "@opentelemetry/api";
import {
  type Calls,
  createSystem,
  type MethodCall,
  type Ref,
  type SpawnOptions,
  type System,
} from "ringstage";
import { memorySource } from "ringstage/memory";
import { tracing } from "ringstage/otel";
import { check, each, type Figures, rate, type Suite, workerFile } from "../measure.js";
import { order } from "../payloads.js";
import actor, { type Style } from "../workers/feature-actor.js";

/** Sends the values, and resolves once all have been handled. */
type Send = (values: readonly object[]) => Promise<unknown>;

interface Feature extends SpawnOptions<unknown, Record<string, unknown>> {
  readonly style?: Style;
  via?(ref: Ref<unknown>, system: System): Send | Promise<Send>;
}

/** The messages in one burst, at the usual size. */
const BURST = 5000;

function telling(ref: Ref<unknown>, options?: { delayMs: number }): Send {
  return async (values) => {
    for (const value of values) await ref.tell(value, options);
    await ref.flush();
  };
}

/** `size` is 1 or 10. It multiplies the burst, the number of keys, and each feature's own measure. */
const FEATURES: Record<string, (size: number) => Feature> = {
  "ringstage, plain tell": () => ({}),
  key: () => ({ key: "id" }),
  "100 lanes": (size) => ({ lanes: { by: "customer", max: 100 * size } }),
  "batches of 1,000": (size) => ({ style: "batches", batch: { max: 1000 * size } }),
  "a retry for 1%, by key": () => ({
    style: "flaky",
    key: "id",
    concurrency: 2,
    retry: { attempts: 2, minMs: 1 },
  }),
  "a delay of 1 ms": (size) => ({ via: (ref) => telling(ref, { delayMs: size }) }),
  "spill, from a lane of 64": () => ({ mailbox: { messages: 64, overflow: "spill" } }),
  "methods, 256 in flight": (size) => ({
    style: "methods",
    via: (ref) => (values) => {
      const call = ref.call as Calls<MethodCall<{ receive(value: unknown): void }>>;
      let next = 0;
      const caller = async (): Promise<void> => {
        while (next < values.length) await call.receive(values[next++]);
      };
      return Promise.all(Array.from({ length: 256 * size }, caller));
    },
  }),
  writable: () => ({
    via: (ref) => async (values) => {
      const stream = ref.writable();
      for (const value of values) if (!stream.write(value)) await once(stream, "drain");
      await once(stream.end(), "finish");
      await ref.flush();
    },
  }),
  "a stream from memory": (size) => ({
    async via(ref, system) {
      const source = memorySource({ messages: 16_384 * size });
      const stream = system.stream(source, { cache: { messages: 16_384 * size } });
      await stream.subscribe(ref);
      await stream.start();
      return async (values) => {
        for (const value of values) await source.push(value);
        while (stream.stats().subscribers[ref.name].token <= source.position) await setImmediate();
      };
    },
  }),
  "stats of 20 actors, 10 a second": (size) => ({
    async via(ref, system) {
      for (let i = 0; i < 20 * size; i++)
        await system.spawn(actor, { thread: "main", args: { sum: new Float64Array(1), style: "receive" } });
      setInterval(() => system.stats(), 100);
      return telling(ref);
    },
  }),
  tracing: () => ({
    async via(ref) {
      await import("../workers/telemetry.js");
      return (values) =>
        trace
          .getTracer("bench")
          .startActiveSpan("burst", (span) => telling(ref)(values).finally(() => span.end()));
    },
  }),
};

async function time(name: string, size: number): Promise<number> {
  const { style = "receive", via = (ref) => telling(ref), ...options } = FEATURES[name](size);
  const dataDir = mkdtempSync(join(tmpdir(), "ringstage-bench-"));
  const system = createSystem({
    dataDir,
    tracing: name === "tracing" ? tracing({ setup: workerFile("telemetry") }) : undefined,
  });
  const sum = new Float64Array(new SharedArrayBuffer(8));
  const send = await via(await system.spawn(actor, { ...(options as object), args: { sum, style } }), system);
  const values = Array.from({ length: BURST * size }, (_, id) => ({
    ...order(id),
    customer: `cust-${id % (100 * size)}`,
  }));
  const figures = await rate(
    async (count) => {
      for (let sent = 0; sent < count; sent += values.length) {
        sum[0] = 0;
        await send(values);
        check(sum[0], (values.length * (values.length - 1)) / 2, "sum");
      }
    },
    values.length,
    size === 1 ? undefined : 600,
  );
  await system.drain();
  rmSync(dataDir, { recursive: true });
  return figures.rate;
}

export const features: Suite = {
  about:
    "orders with each feature, in bursts of 5,000; then with ten times the burst and the feature's own size",
  hasPeers: false,
  figures: { rate: { unit: "a second", more: true }, tenfold: { unit: "a second", more: true } },
  contenders: each(
    Object.fromEntries(Object.keys(FEATURES).map((name) => [name, name])),
    async (name): Promise<Figures> => ({ rate: await time(name, 1), tenfold: await time(name, 10) }),
  ),
};
