import { type Arena, reserve, wordsIn } from "@ringstage/queue/memory";

/**
 * What each thread slot counts for each ring. A thread writes only its own, except for `Restarting`, and readers add them up.
 * Each takes 65 MiB of a default system's address space, so a count that is seldom written is a `RingCount`.
 */
export const enum Counter {
  /** Claims that were given up; the ring counts these itself. */
  Void,
  Done,
  Failed,
  Dead,
  Dropped,
  /** Of a delay ring or a spill ring: taken by a Forwarder. */
  Deferred,
  /** Messages on their way to a lane: sends that wait for room, and messages that a Forwarder keeps. */
  Incoming,
  /** Of a delay ring: 1 while the thread slot's worker restarts. The supervisor sets it, and the worker clears it, before it answers anyone. */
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
  /** Of a delay ring or a spill ring: what its Forwarder has put in a lane, and what it has dead-lettered. */
  Returned,
  DeadLettered,
  /** Of a spill ring: all its records before this position are back in their lane. */
  ReturnedTo,
  /** Of a delay ring: the size of the messages that its Forwarder keeps. */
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

/** The selector's signals. */
export const EVERYTHING = 0;
/** A rented buffer may have come free. */
export const FREED = 1;
/** A send has stopped waiting for room in some lane. */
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

export function createRingCounts(rings: number): SharedArrayBuffer {
  return reserve(rings * RingCount.Length * 8);
}

/** Each ring's `RingCount`s. */
export class RingCounts {
  readonly #counts: BigInt64Array;
  readonly #halves: Int32Array;

  constructor(buffer: SharedArrayBuffer) {
    this.#counts = new BigInt64Array(buffer, 0, buffer.byteLength / 8);
    this.#halves = wordsIn(buffer);
  }

  get(ring: number, count: RingCount): number {
    return Number(Atomics.load(this.#counts, ring * RingCount.Length + count));
  }

  /** Adds each of a ring's counts to `counts`. Making a BigInt is slow, so a plain read picks out those that are not 0. */
  addTo(ring: number, counts: number[]): void {
    for (let count = 0, at = ring * RingCount.Length * 2; count < RingCount.Length; count++, at += 2)
      if ((this.#halves[at] | this.#halves[at + 1]) !== 0) counts[count] += this.get(ring, count);
  }

  set(ring: number, count: RingCount, value: number): void {
    Atomics.store(this.#counts, ring * RingCount.Length + count, BigInt(value));
  }

  add(ring: number, count: RingCount, amount: number): void {
    Atomics.add(this.#counts, ring * RingCount.Length + count, BigInt(amount));
  }

  clear(ring: number): void {
    this.#counts.fill(0n, ring * RingCount.Length, (ring + 1) * RingCount.Length);
  }
}
