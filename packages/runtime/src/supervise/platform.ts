import type { Tracer } from "#api";
import type { Shared, SharedStateOptions } from "#mailbox";
import { type JobPool, piscinaPool } from "./job-pool.js";
import type { Thread, ThreadPlan } from "./thread.js";
import { WorkerThread } from "./worker-thread.js";

/** What a test system replaces. */
export interface Platform {
  readonly shared: SharedStateOptions;
  readonly guardsMemory: boolean;
  readonly keepsProcessAlive: boolean;
  makeThread(plan: ThreadPlan): Thread;
  makeJobPool(deps: Shared<"settings" | "log">): JobPool;
}

export function realPlatform(tracer: Tracer | undefined): Platform {
  return {
    shared: { tracer },
    guardsMemory: true,
    keepsProcessAlive: true,
    makeThread: (plan) => new WorkerThread(plan),
    makeJobPool: piscinaPool,
  };
}
