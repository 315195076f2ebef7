import { asError, RingstageError, setImmediate } from "@ringstage/base";
import type { Piscina } from "piscina";
import { type OffloadRequest, ownFile } from "#api";
import { summary } from "#log";
import type { Shared } from "#mailbox";
import { unpack } from "#send";
import { relayStreams } from "./output.js";

const IDLE_MS = 10_000;

/** Where offloaded jobs run. A job rejects once its signal has aborted. */
export interface JobPool {
  run(request: OffloadRequest, signal: AbortSignal): Promise<unknown>;
  close(): Promise<void>;
}

export function uncloneableResult(): RingstageError {
  const problem =
    "The job's result cannot be copied to another thread; return data with no function or symbol in it";
  return new RingstageError("ERR_UNCLONEABLE", problem);
}

export function piscinaPool({ settings, log }: Shared<"settings" | "log">): JobPool {
  let started: Piscina | undefined;
  const unfinished = new Set<AbortController>();

  function start(): Piscina {
    const { Piscina }: typeof import("piscina") = require("piscina");
    const { offload, resourceLimits } = settings;
    const pool = new Piscina({
      filename: ownFile(() => require.resolve("./job-entry.cjs")),
      argv: process.argv.slice(1),
      minThreads: 0,
      maxThreads: offload.maxThreads,
      idleTimeout: IDLE_MS,
      recordTiming: false,
      ...(resourceLimits && { resourceLimits }),
    });
    pool.on("error", (error) =>
      log().error({ error: summary(asError(error)) }, "a pool thread failed between jobs"),
    );
    pool.on("workerCreate", ({ id }) => {
      const worker = pool.threads.find(({ threadId }) => threadId === id);
      if (worker !== undefined) relayStreams(worker);
    });
    // Piscina keeps a job whose thread died as it started, and starts no other thread for it.
    pool.on("workerDestroy", () => {
      setImmediate(() => {
        if (pool.threads.length === 0) for (const abandoned of unfinished) abandoned.abort();
      });
    });
    return pool;
  }

  return {
    async run({ url, name, args, state }, signal) {
      started ??= start();
      const abandoned = new AbortController();
      unfinished.add(abandoned);
      const either = AbortSignal.any([signal, abandoned.signal]);
      const options = { signal: either, transferList: args.ports as never };
      return started
        .run({ url, name, task: unpack(args), state }, options)
        .finally(() => unfinished.delete(abandoned))
        .catch((cause) => {
          if (cause?.thrown !== undefined) throw unpack(cause.thrown);
          if (abandoned.signal.aborted) {
            const problem = "The pool's thread died as it started; see the log, and check resourceLimits";
            throw new RingstageError("ERR_CRASHED", problem);
          }
          // The thread dies of a DOMException, of which only the stack arrives.
          if (String(cause?.stack).startsWith("DataCloneError")) throw uncloneableResult();
          // Piscina marks it in no other way.
          if (cause?.code !== "ERR_WORKER_OUT_OF_MEMORY" && !/^worker exited with code/.test(cause?.message))
            throw cause;
          const problem = `The job's thread died: ${cause.message}`;
          throw new RingstageError("ERR_CRASHED", problem, {
            cause,
            mayHaveRun: true,
          });
        });
    },
    async close() {
      await started?.destroy();
    },
  };
}
