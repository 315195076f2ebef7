// The control calls between the supervisor and each thread. Messages never travel this way.

import type { MessagePort } from "node:worker_threads";
import type { Orphan } from "@ringstage/queue/ring";
import type { Setup } from "./actor.js";
import type { MemoryLevel } from "./memory.js";
import type { Stats } from "./ref.js";
import type { ActorSettings } from "./settings.js";

/** Names an actor or a topic. A slot is reused; a generation is not. */
export interface Id {
  readonly slot: number;
  readonly generation: number;
}

/** A value as our codec copies it, beside the parts that only postMessage can carry. */
export interface SerializedValue {
  readonly words: ArrayBuffer;
  readonly attachments: object[];
  readonly ports: MessagePort[];
}

export interface SpawnRequest {
  readonly settings: ActorSettings;
  readonly args: SerializedValue;
  readonly parent: { readonly id: Id; readonly index: number } | undefined;
}

export interface WorkerSpec {
  readonly id: Id;
  readonly name: string;
  readonly settings: ActorSettings;
  readonly args: SerializedValue;
  readonly parent: Id | undefined;
  readonly index: number;
  readonly restarts: number;
  /** What the worker before it had taken, oldest first. */
  readonly orphans: Orphan[];
}

export interface OffloadRequest {
  /** The thread that asks, and which of its jobs this is. */
  readonly senderId: number;
  readonly number: number;
  readonly url: string;
  readonly name: string;
  readonly args: SerializedValue;
  /** Holds a `JobState`. */
  readonly state: Int32Array;
}

/** The job's thread and its caller each try to move a job on from Queued, so both know whether it ever ran. */
export const enum JobState {
  Queued,
  Started,
  Abandoned,
}

/** Something that cannot go on until the things that it is `on` do: a handler, a lane, a worker's slots and so on. */
export interface WaitNode {
  readonly id: string;
  readonly on: readonly string[];
  /** It is stuck only if all of those are. Otherwise one is enough. */
  readonly all?: boolean;
  /** Set for a handler, whose waits can be failed. `dueAt` is when the first would time out anyway. */
  readonly waiter?: { readonly actor: string; readonly threadSlot: number; readonly dueAt: number };
  /** The handler may not be awaiting those calls at all. */
  readonly doubtful?: boolean;
}

/** One thread's part of the wait-for graph. */
export interface WaitReport {
  readonly threadSlot: number;
  readonly at: number;
  readonly nodes: readonly WaitNode[];
}

/** What decides when a worker stops. Actors and topics are given by their generations. */
export interface StopNeeds {
  readonly generation: number;
  readonly hasHook: boolean;
  /** Those whose refs it has been given. */
  readonly knows: number[];
}

/** What threads ask of the supervisor. */
export interface SupervisorCalls {
  /** `setup` is used only if the caller and the actor are both on the main thread. */
  spawn(request: SpawnRequest, setup?: Setup): Promise<Id & { name: string }>;
  /** Undefined if the actor had already stopped. */
  stop(actor: Id, timeoutMs: number | undefined): Promise<Stats | undefined>;
  scale(actor: Id, workers: number): Promise<void>;
  halt(actor: Id, cause: SerializedValue): Promise<void>;
  resume(actor: Id): Promise<void>;
  /** Returns the subscription's number. */
  subscribe(topic: Id, actor: Id): Promise<number>;
  unsubscribe(topic: Id, subscription: number): Promise<void>;
  closeTopic(topic: Id): Promise<void>;
  offload(request: OffloadRequest): Promise<unknown>;
  killJob(senderId: number, number: number): Promise<void>;
  /** Several threads want the same work, and with a monitor only one of them need be woken for it. */
  startMonitor(): Promise<void>;
  reportWaits(report: WaitReport): Promise<void>;
  /** How many of a thread's tells to the actor are dead letters, once any that the supervisor holds have ended. */
  undelivered(actor: Id, senderId: number): Promise<number>;
}

/** What the supervisor asks of a thread. A thread has at most one worker of each actor. */
export interface HostCalls {
  /** Resolves when the setup has finished. */
  start(spec: WorkerSpec, setup?: Setup): Promise<void>;
  /** Aborts `ctx.signal`. */
  notifyStopping(actor: Id): Promise<void>;
  /** Tells the workers of a new memory level. */
  notifyMemory(level: MemoryLevel): Promise<void>;
  /** Rejects this thread's asks that wait at an actor which has halted. */
  rejectAsks(): Promise<void>;
  /** Makes the worker look for work again: after a resume, or when a batch should wait no longer. */
  wake(actor: Id): Promise<void>;
  /** Makes the worker read its mailbox's address again, after a `scale`. */
  follow(actor: Id): Promise<void>;
  /** Whether the worker holds no message at all. */
  isEmpty(actor: Id): Promise<boolean>;
  /** Resolves when the worker has no handler in progress. */
  idle(actor: Id): Promise<void>;
  /** Makes the worker give up all that it has taken, even what is in a handler. Undefined if it had not begun. */
  releaseJobs(actor: Id): Promise<Orphan[] | undefined>;
  /** Describes those of the actors that have a worker here. */
  describe(generations: number[]): Promise<StopNeeds[]>;
  /** Runs the `stop` hook and forgets the worker. */
  finish(actor: Id): Promise<void>;
}

/** What the supervisor asks of a thread of its own making. */
export interface ThreadCalls extends HostCalls {
  /** Begins an orderly end, and resolves at once. */
  exit(): Promise<void>;
}
