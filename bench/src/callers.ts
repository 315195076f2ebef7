// Each way to call a function on one other thread. A contender's process ends when it has its figures.
import { Worker } from "node:worker_threads";
import { workerFile } from "./measure.js";

export type Call = (value: unknown) => Promise<unknown>;

const filename = workerFile("echo").href;
const ONE_THREAD = { filename, minThreads: 1, maxThreads: 1 };

export const callers: Record<string, () => Promise<Call>> = {
  async ringstage() {
    const { createSystem, lazyActor } = await import("ringstage");
    const ref = await createSystem().spawn(lazyActor(workerFile("echo-actor")));
    return (value) => ref.ask(value);
  },

  async piscina() {
    const { Piscina } = await import("piscina");
    const pool = new Piscina(ONE_THREAD);
    return (value) => pool.run(value);
  },

  async "piscina, tuned"() {
    const { Piscina, FixedQueue } = await import("piscina");
    const pool = new Piscina({
      ...ONE_THREAD,
      concurrentTasksPerWorker: 256,
      recordTiming: false,
      taskQueue: new FixedQueue(),
    });
    return (value) => pool.run(value);
  },

  async "tinypool, tuned"() {
    const { Tinypool } = await import("tinypool");
    const pool = new Tinypool({ ...ONE_THREAD, concurrentTasksPerWorker: 256 });
    return (value) => pool.run(value);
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
