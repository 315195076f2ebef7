import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { createSystem, lazyActor } from "ringstage";
import { check, each, RATE, rate, type Suite, workerFile } from "../measure.js";
import { mark, payloads } from "../payloads.js";

/** Sends `count` of the values, round and round, and resolves with the receiver's sum of their marks. */
type Send = (values: readonly unknown[], count: number) => Promise<unknown>;

function port(batch: number): Send {
  const worker = new Worker(workerFile("sum-port"), { workerData: batch > 1 ? "batched" : "single" });
  return async (values, count) => {
    for (let i = 0; i < count; i += batch) {
      const at = i % values.length;
      worker.postMessage(batch > 1 ? values.slice(at, at + batch) : values[at]);
    }
    worker.postMessage(null);
    return (await once(worker, "message"))[0];
  };
}

const senders: Record<string, () => Promise<Send>> = {
  async ringstage() {
    const ref = await createSystem().spawn(lazyActor(workerFile("sum-actor")));
    return async (values, count) => {
      for (let i = 0; i < count; i++) await ref.tell(values[i % values.length]);
      return ref.ask(null);
    };
  },
  MessagePort: async () => port(1),
  "MessagePort, batched by 256": async () => port(256),
};

export function tell(payload: keyof typeof payloads, about: string): Suite {
  return {
    about,
    figures: RATE,
    contenders: each(senders, async (open) => {
      const send = await open();
      const { values } = payloads[payload]();
      const lap = values.reduce((sum: number, value) => sum + mark(value), 0);
      return rate(
        async (count) => check(await send(values, count), (lap * count) / values.length, "sum"),
        values.length,
      );
    }),
  };
}
