import type { Arena } from "@ringstage/queue/memory";

/**
 * What each seat counts for each ring. A thread writes only its own, except for `Down`, and readers add them up.
 * Each takes 65 MiB of a default system's address space, so a count that is seldom written is a `RingCount`.
 */
export const enum Counter {
  /** Claims that were given up; the ring counts these itself. */
  Void,
  Done,
  Failed,
  Dead,
  Dropped,
  /** Of a side ring: taken into custody. */
  Deferred,
  /** Sends that wait for room now, and messages in the supervisor's custody. */
  Incoming,
  /** Of an annex: 1 while the seat's worker restarts. The supervisor sets it, and the worker clears it, before it answers anyone. */
  Restarting,
  Length,
}

/** Reads and writes `Counter`s. `add` changes this thread's share, and `total` adds up all threads' shares. */
export type Counters = Pick<Arena, "add" | "get" | "set" | "total">;

/** What all threads count together for each ring, with atomic writes. */
export const enum RingCount {
  /** Accepted and dropped without entering the ring. */
  Shed,
  Refused,
  /** Of a side ring: taken from custody and put in a lane, or dead-lettered. */
  Returned,
  DeadLettered,
  /** Of a spill ring: all its records before this position are back in their lane. */
  ReturnedTo,
  /** Of an annex: the size of the delayed messages in custody. */
  DelayedBytes,
  /** Of a spare lane: how many of its done messages had an earlier value. */
  DoneBefore,
  /** Of a lane that values share or take turns in: all its records before this position have ended. It may lag. */
  SettledTo,
  /** Batches, by their trigger. */
  ByCount,
  ByBytes,
  ByTime,
  ByPressure,
  ByDrain,
  Length,
}

/** The switchboard's signals. */
export const EVERYTHING = 0;
/** A rented buffer may have come free. */
export const FREED = 1;
/** A send has stopped waiting for room. */
export const UNBLOCKED = 2;

/** The ring has something new to take. */
export function filled(ring: number): number {
  return ring * 2 + 4;
}

/** A record was taken from the ring, or settled. */
export function consumed(ring: number): number {
  return ring * 2 + 5;
}

export function ringOfSignal(signal: number): number {
  return (signal >> 1) - 2;
}
