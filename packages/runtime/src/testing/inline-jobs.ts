import { once } from "node:events";
import { runJob } from "../job-entry.js";
import { unpack } from "../send/parcel.js";
import type { JobPool } from "../supervise/job-pool.js";

/** Runs jobs on the calling thread, with copies of their tasks and results. An abort cannot stop one, only disown it. */
export const inlineJobs: JobPool = {
  run({ url, name, args }, signal) {
    const job = runJob({ url, name, task: structuredClone(unpack(args), { transfer: args.ports }) });
    return Promise.race([
      job.then(structuredClone),
      once(signal, "abort").then(() => signal.throwIfAborted()),
    ]);
  },
  async close() {},
};
