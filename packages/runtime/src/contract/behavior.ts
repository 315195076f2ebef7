import type { Logger } from "pino";
import type { Ref } from "./ref.js";
import type { System } from "./system.js";

export type Awaitable<T> = T | Promise<T>;

/** What a setup returns. */
export interface Behavior<M, R> {
  /** Handles one message. What it returns is the reply to an ask. If it throws, the actor keeps its state. */
  receive(message: M, delivery: Delivery): Awaitable<R>;
  /** Runs once, after the last message. It does not run when the thread dies. */
  stop?(): Awaitable<void>;
}

/** One attempt at a message. */
export interface Delivery {
  /** The same on every attempt and replay, so it serves as an idempotency key. */
  readonly id: string;
  /** From 1. */
  readonly attempt: number;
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
}
