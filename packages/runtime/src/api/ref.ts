import type { Writable } from "node:stream";
import type { Wait } from "@ringstage/base";
import type { PushResult } from "@ringstage/queue";
import type { Trigger } from "./behavior.js";
import type { Calls } from "./methods.js";

/** Anything that takes messages. A message is a copy, taken at the call. */
export interface Sink<M> {
  /** Resolves once the message is accepted. A rejected tell was not, and will not be, delivered. */
  tell(message: M, wait?: Wait): Promise<void>;
  /** Never waits. "dropped" means that the "drop-incoming" policy took the message. */
  tryTell(message: M): PushResult | "dropped";
  /** Blocks the thread while the mailbox is full. Worker threads only. */
  tellSync(message: M, options?: { timeoutMs?: number }): void;
  /** Resolves when there is room. It is a hint, not a reservation. */
  ready(wait?: Wait): Promise<void>;
  /**
   * Resolves when all that this thread has told here so far was handled. Rejects with ERR_UNDELIVERED
   * while any of it is a dead letter, so `flush().then(commit)` is safe.
   */
  flush(wait?: Wait): Promise<void>;
  /**
   * A stream that tells each value written to it, with backpressure. With `raw`, for an actor with a fixed
   * codec, it takes bytes: records end to end, split anywhere. It makes no object for a record.
   *
   * @example
   * await pipeline(socket, ref.writable({ raw: true }));
   */
  writable(options?: { raw?: boolean }): Writable & { readonly accepted: number };
}

/** Where an actor is in its life. */
export type ActorState = "running" | "restarting" | "halted" | "stopping" | "stopped";

/** An actor's address. It may travel in args, messages and replies, and it outlives restarts. */
export interface Ref<M, R = unknown> extends Sink<M> {
  readonly name: string;
  readonly state: ActorState;
  /** A lane has reached its high watermark, and not all have fallen below the low one since. */
  readonly underPressure: boolean;
  /** With `delayMs`, the message is accepted now, and joins the tail of its lane that much later. */
  tell(message: M, options?: Wait & { delayMs?: number }): Promise<void>;
  /**
   * Resolves with what the handler returned, or rejects with what it threw. `timeoutMs` is a total deadline. Without
   * one, the ask times out once its handler has been at work for 30 s, or its mail has stood still that long.
   */
  ask(message: M, wait?: Wait): Promise<R>;
  /** The actor's methods, if its setup returns `methods`: `await ref.call.add(1)`. */
  readonly call: Calls<M>;
  /** The same, with a timeout or a signal: `await ref.callWith({ timeoutMs: 100 }).add(1)`. */
  callWith(wait: Wait): Calls<M>;
  /** Read from shared memory, so it works on any thread and stops none. */
  stats(): Stats;
  /** Changes the number of workers. Each key keeps its order, and as few keys move as can. */
  scale(workers: number): Promise<void>;
  /** After a halt: tries again, from the message that failed. */
  resume(): Promise<void>;
  /** Refuses new messages and finishes the rest. What is left after `timeoutMs`, or else after 30 s without progress, is dead-lettered. */
  stop(options?: { timeoutMs?: number }): Promise<Stats>;
}

/** Gives each subscriber its own copy. A publish reaches all of them or, if it rejects, none. */
export interface Topic<M> extends Sink<M> {
  subscribe(subscriber: Ref<M>): Promise<Subscription>;
  /** Refuses further publishes and frees the topic. Its subscribers keep running. */
  close(): Promise<void>;
}

/** An actor's place in a topic. */
export interface Subscription {
  unsubscribe(): Promise<void>;
}

/** At rest, accepted = done + failed + dead + dropped + queued + inFlight. */
export interface Stats {
  accepted: number;
  done: number;
  /** Asks whose caller was given an error, or gave up before they could succeed. */
  failed: number;
  dead: number;
  /** By a drop policy that you chose. */
  dropped: number;
  /** Spilled and delayed messages included. */
  queued: number;
  /** Taken by a worker: in a handler, or waiting for a retry, its key or its batch. */
  inFlight: number;
  /** Sends that were never accepted. */
  refused: number;
  /** Messages that have ever overflowed towards the disk. */
  spilled: number;
  /** How long the oldest queued message has waited. */
  oldestMs: number;
  lanes: Record<string, { queued: number; done: number }>;
  /** How many batches each trigger has closed. */
  batches: Record<Trigger, number>;
  restarts: number;
  workers: number;
}
