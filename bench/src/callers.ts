// Each way to call a function on one other thread. A contender's process ends when it has its figures.

import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";
import type { Piscina } from "piscina";
import { workerFile } from "./measure.js";

export type Call = (value: unknown) => Promise<unknown>;

export async function tunedPiscina(
  file: string,
  threads = 1,
  concurrentTasksPerWorker = 256,
): Promise<Piscina> {
  const { Piscina, FixedQueue } = await import("piscina");
  return new Piscina({
    filename: workerFile(file).href,
    minThreads: threads,
    maxThreads: threads,
    concurrentTasksPerWorker,
    recordTiming: false,
    taskQueue: new FixedQueue(),
  });
}

export const callers: Record<string, () => Promise<Call>> = {
  async ringstage() {
    const { createSystem, lazyActor } = await import("ringstage");
    const ref = await createSystem().spawn(lazyActor(workerFile("echo-actor")));
    return (value) => ref.ask(value);
  },

  async piscina() {
    const pool = await tunedPiscina("echo");
    return (value) => pool.run(value);
  },

  async tinypool() {
    const { Tinypool } = await import("tinypool");
    const pool = new Tinypool({
      filename: workerFile("echo").href,
      minThreads: 1,
      maxThreads: 1,
      concurrentTasksPerWorker: 256,
    });
    return (value) => pool.run(value);
  },

  async poolifier() {
    const { FixedThreadPool } = await import("poolifier");
    // With no task queue, each task is posted at once.
    const pool = new FixedThreadPool(1, fileURLToPath(workerFile("echo-poolifier")), {
      enableTasksQueue: false,
      enableEvents: false,
    });
    return (value) => pool.execute(value);
  },

  async comlink() {
    const { wrap } = await import("comlink");
    const { port1, port2 } = new MessageChannel();
    new Worker(workerFile("echo-comlink"), { workerData: port2, transferList: [port2] });
    const echo = wrap<Call>(port1 as never);
    return (value) => echo(value);
  },

  /** No ids, no errors and no timeouts: replies are matched by their order. */
  async MessagePort() {
    const worker = new Worker(workerFile("echo-port"));
    const waiting: ((reply: unknown) => void)[] = new Array(1024);
    let sent = 0;
    let received = 0;
    worker.on("message", (reply) => waiting[received++ & 1023](reply));
    return (value) =>
      new Promise((resolve) => {
        waiting[sent++ & 1023] = resolve;
        worker.postMessage(value);
      });
  },
};
