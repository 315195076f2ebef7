import type { Logger } from "pino";
import type { BufferPool } from "./buffers.js";
import type { MemoryLevel } from "./memory.js";
import type { Ref } from "./ref.js";
import type { System } from "./system.js";

export type Awaitable<T> = T | Promise<T>;

/** What a setup returns: `receive` or `receiveBatch`, and perhaps `stop`. */
export type Behavior<M, R> = {
  /** Runs once, after the last message. It does not run when the thread dies. */
  stop?(): Awaitable<void>;
} & (
  | {
      /** Handles one message. What it returns is the reply to an ask. If it throws, the actor keeps its state. */
      receive(message: M, delivery: Delivery): Awaitable<R>;
    }
  | {
      /** Handles messages from one lane together. They succeed, retry and fail as one. */
      receiveBatch(batch: Batch<M>, delivery: Delivery): Awaitable<void>;
    }
);

/** Why a batch was closed. */
export type Trigger = "count" | "bytes" | "time" | "pressure" | "drain";

/** Valid until the handler settles. */
export interface Batch<M> extends Iterable<M> {
  readonly length: number;
  readonly trigger: Trigger;
  at(index: number): M | undefined;
  /** A member's own id. The batch's `delivery.id` is that of its first member. */
  idAt(index: number): string;
  /**
   * The same messages in rising order of a field, with NaN and missing values last. No message is moved,
   * nor decoded if the codec is a struct. It is stable, so sort by the least significant field first.
   *
   * @example
   * batch.sortedBy("time").sortedBy("device"); // by device, and within a device by time
   */
  sortedBy(field: keyof M): Batch<M>;
  /** The records of a fixed codec, end to end in this batch's order: in a new array, or at the start of `into`. */
  bytes(into?: Uint8Array): Uint8Array;
}

/** One attempt at a message. */
export interface Delivery {
  /** The same on every attempt and replay, so it serves as an idempotency key. */
  readonly id: string;
  /** From 1. */
  readonly attempt: number;
  /** Its place in the stream that sent it, if one did. */
  readonly token: number | undefined;
  /** Aborts when the asker gives up, `handlerTimeoutMs` passes, or a stop or drain runs out of time. */
  readonly signal: AbortSignal;
}

/** A worker's view of the system. */
export interface Context {
  readonly name: string;
  /** Which of the actor's `workers` this is, from 0. */
  readonly index: number;
  /** How many times this worker has been restarted. */
  readonly restarts: number;
  readonly self: Ref<unknown>;
  /** A pino logger that names the actor. */
  readonly log: Logger;
  /** Aborts when a drain or this actor's stop begins: stop producing. */
  readonly signal: AbortSignal;
  /** Spawns a child, which stops before its parent does, and when its parent restarts. */
  spawn: System["spawn"];
  /** A job is killed if this thread dies. */
  offload: System["offload"];
  /** What this worker still owns when it stops, or when its thread dies, goes back to the pool. */
  readonly buffers: BufferPool;
  readonly memoryLevel: MemoryLevel;
  /** Calls `listener` at each change of `memoryLevel`. It returns a function that stops the calls. */
  onMemory(listener: (level: MemoryLevel) => void): () => void;
}
