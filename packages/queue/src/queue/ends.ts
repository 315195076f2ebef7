import type { Payload } from "../memory/view.js";
import type { Miss } from "../ring/head.js";

/** What `tryPop` returns when there is no message, since undefined is a valid one. */
export const EMPTY: unique symbol = Symbol.for("ringstage.EMPTY");

/** The queue is closed and empty. */
export const FINISHED: unique symbol = Symbol("FINISHED");

/** One thread's access to a ring of either kind. It notifies the sleepers, and never waits. */
export interface Ends {
  readonly size: number;
  /** False if a pop would have to wait. */
  readonly mayHaveMessage: boolean;
  readonly closed: boolean;
  push(payload: Payload): true | Miss.Full | Miss.Closed;
  /** A message, EMPTY or FINISHED. */
  pop(): unknown;
  /** Batches of the `f64` codec, on a ring that can move them in one copy. */
  pushFloats?(values: Float64Array): number;
  popFloats?(into: Float64Array): number;

  /** Of this thread's cursor at that end. */
  lostRaces?(end: "head" | "tail"): number;
  close(): void;
  /** Call it only once that thread has exited. */
  repair(threadId: number): void;
}
