import { once } from "node:events";
import { BroadcastChannel, MessageChannel, Worker } from "node:worker_threads";
import { createSystem, lazyActor, type Ref } from "ringstage";

import { CROWDED_WARM_UP_MS, check, each, RATE, rate, type Suite, workerFile } from "../measure.js";
import { mark, payloads } from "../payloads.js";

/** Sends `count` of the values, round and round, and resolves with the receiver's sum of their marks. */
type Send = (values: readonly unknown[], count: number) => Promise<unknown>;

/** Posts arrays of `batch` values, unless that is 1. The sum comes from `last`. */
function posting(to: { postMessage(value: unknown): void }, last: Worker, batch: number): Send {
  return async (values, count) => {
    for (let i = 0; i < count; i += batch) {
      const at = i % values.length;
      to.postMessage(batch > 1 ? values.slice(at, at + batch) : values[at]);
    }
    to.postMessage(null);
    return (await once(last, "message"))[0];
  };
}

function port(batch: number): Send {
  const worker = new Worker(workerFile("sum-port"), { workerData: batch > 1 ? "batched" : "single" });
  return posting(worker, worker, batch);
}

/** Three threads, each with a port to the next. */
function chainedPorts(batch: number): Send {
  const channels = [0, 1, 2].map(() => new MessageChannel());
  const stages = channels.map(({ port2: from }, i) => {
    const to = channels[i + 1]?.port1;
    const workerData = { from, to, batched: batch > 1 };
    return new Worker(workerFile("relay-port"), { workerData, transferList: to ? [from, to] : [from] });
  });
  return posting(channels[0].port1, stages[2], batch);
}

function telling(ref: Ref<unknown>): Send {
  return async (values, count) => {
    for (let i = 0; i < count; i++) await ref.tell(values[i % values.length]);
    return ref.ask(null);
  };
}

const senders: Record<string, () => Promise<Send>> = {
  ringstage: async () => telling(await createSystem().spawn(lazyActor(workerFile("sum-actor")))),
  MessagePort: async () => port(1),
  "MessagePort, batched": async () => port(256),
};

const FOUR = [0, 1, 2, 3];

/** Every subscriber's sum, if they agree. */
const agreed = (sums: unknown[]): unknown => (new Set(sums).size === 1 ? sums[0] : sums);

const publishers: Record<string, () => Promise<Send>> = {
  async ringstage() {
    const system = createSystem();
    const refs = await Promise.all(FOUR.map(() => system.spawn(lazyActor(workerFile("sum-actor")))));
    const topic = system.topic(refs);
    return async (values, count) => {
      for (let i = 0; i < count; i++) await topic.tell(values[i % values.length]);
      return agreed(await Promise.all(refs.map((ref) => ref.ask(null))));
    };
  },
  async BroadcastChannel() {
    const workers = FOUR.map(() => new Worker(workerFile("sum-port"), { workerData: "broadcast" }));
    await Promise.all(workers.map((worker) => once(worker, "message")));
    const channel = new BroadcastChannel("bench");
    return async (values, count) => {
      for (let i = 0; i < count; i++) channel.postMessage(values[i % values.length]);
      channel.postMessage(null);
      return agreed(await Promise.all(workers.map(async (worker) => (await once(worker, "message"))[0])));
    };
  },
};

const pipelines: Record<string, () => Promise<Send>> = {
  async ringstage() {
    const system = createSystem();
    let first = await system.spawn(lazyActor(workerFile("sum-actor")));
    for (const _ of [2, 1]) first = await system.spawn(lazyActor(workerFile("relay-actor")), { args: first });
    return telling(first);
  },
  "chained MessagePorts": async () => chainedPorts(1),
  "chained MessagePorts, batched": async () => chainedPorts(256),
};

function oneWay(
  contenders: typeof senders,
  payload: keyof typeof payloads,
  about: string,
  warmUpMs?: number,
): Suite {
  return {
    about,
    figures: RATE,
    contenders: each(contenders, async (open) => {
      const send = await open();
      const { values } = payloads[payload]();
      const lap = values.reduce((sum: number, value) => sum + mark(value), 0);
      return rate(
        async (count) => check(await send(values, count), (lap * count) / values.length, "sum"),
        values.length,
        warmUpMs,
      );
    }),
  };
}

export const tell = (payload: keyof typeof payloads, about: string): Suite => oneWay(senders, payload, about);
export const topic: Suite = oneWay(
  publishers,
  "mixed",
  "publish six shapes to 4 subscribers, each on a thread",
  CROWDED_WARM_UP_MS,
);
export const pipeline: Suite = oneWay(
  pipelines,
  "mixed",
  "six shapes through 3 stages, each on a thread",
  CROWDED_WARM_UP_MS,
);
