import { once } from "node:events";
import { unpack } from "#send";
import { type JobPool, uncloneableResult } from "#supervise";
import { runJob } from "#thread";

function copyResult(result: unknown): unknown {
  try {
    return structuredClone(result);
  } catch {
    throw uncloneableResult();
  }
}

/** Runs jobs on the calling thread, with copies of their tasks and results. An abort cannot stop one, only disown it. */
export const inlineJobs: JobPool = {
  run({ url, name, args, state }, signal) {
    const job = runJob({ url, name, task: structuredClone(unpack(args), { transfer: args.ports }), state });
    return Promise.race([job.then(copyResult), once(signal, "abort").then(() => signal.throwIfAborted())]);
  },
  async close() {},
};
