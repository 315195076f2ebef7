import type { EventLoopUtilization } from "node:perf_hooks";
import type { MessagePort, ResourceLimits } from "node:worker_threads";
import { RingstageError } from "@ringstage/base";
import type { HostCalls, SupervisorCalls } from "#api";
import type { SystemHandle } from "#mailbox";
import type { Changes, TimeLeft } from "#schedule";
import type { WorkerHandle } from "./actor-cell.js";

export interface ThreadData {
  readonly handle: SystemHandle;
  readonly threadSlot: number;
  /** What the thread needs of `require.main`. */
  readonly main: { filename: string; paths: string[] } | undefined;
  readonly output: MessagePort;
  readonly toSupervisor: MessagePort;
  readonly fromSupervisor: MessagePort;
}

/** Why a thread ended. `overdue` is the record whose handler it was killed for. */
export interface Death {
  readonly cause: Error;
  readonly overdue?: number;
}

/** A thread slot, and whichever thread is in it now. */
export interface Thread {
  readonly threadSlot: number;
  readonly kind: "own" | "shared" | "main";
  readonly workers: Set<WorkerHandle>;
  /** Undefined while no thread is running. */
  readonly host: HostCalls | undefined;
  usage(): EventLoopUtilization | undefined;
  boot(): HostCalls;
  /** Resolves once the thread has ended and all that it held has been recovered. */
  kill(death: Death): Promise<void>;
  /** The same for a thread with no worker left, which may first finish its writes. It rejects if the thread throws meanwhile. */
  end(timeLeft: TimeLeft): Promise<void>;
}

export interface ThreadPlan {
  readonly threadSlot: number;
  readonly kind: "own" | "shared";
  readonly handle: SystemHandle;
  readonly resourceLimits: ResourceLimits | undefined;
  readonly supervisor: SupervisorCalls;
  readonly changes: Changes;
  onExit(thread: Thread, death: Death): void;
}

export function plannedExit(): Death {
  return { cause: new Error("The thread was no longer needed") };
}

export function diedOf({ cause }: Death): RingstageError {
  return new RingstageError("ERR_CRASHED", `The actor's thread died: ${cause.message}`, { cause });
}
