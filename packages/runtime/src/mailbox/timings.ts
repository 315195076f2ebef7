// For each ring, histograms of how long messages waited and how long their handlers ran. Counts wrap, and are only ever subtracted.

import { reserve, wordsIn } from "@ringstage/queue/memory";

export const enum Timing {
  QueueWait,
  Handler,
}

/** Four to each doubling of a time in microseconds, so a percentile is within a tenth. */
export const TIMING_BUCKETS = 128;
const PER_RING = TIMING_BUCKETS * 2;

export function createTimings(rings: number): SharedArrayBuffer {
  return reserve(rings * PER_RING * 4);
}

export function msOfBucket(bucket: number): number {
  return bucket === 0 ? 0 : (2 ** (bucket / 4) - 1) / 1000;
}

/** A row for each bucket, with a count for each ring: few buckets are ever used, and so few pages. */
export class Timings {
  readonly #counts: Int32Array;
  readonly #rings: number;

  constructor(buffer: SharedArrayBuffer) {
    this.#counts = wordsIn(buffer);
    this.#rings = this.#counts.length / PER_RING;
  }

  /** `weight` is how many messages the sample stands for. */
  add(ring: number, timing: Timing, ms: number, weight: number): void {
    const bucket = Math.min(TIMING_BUCKETS - 1, Math.round(4 * Math.log2(1 + Math.max(0, ms) * 1000)));
    Atomics.add(this.#counts, (timing * TIMING_BUCKETS + bucket) * this.#rings + ring, weight);
  }

  /** Undefined if the ring has no sample. */
  read(ring: number): Int32Array | undefined {
    let counts: Int32Array | undefined;
    for (let row = 0; row < PER_RING; row++) {
      if (this.#counts[row * this.#rings + ring] === 0) continue;
      counts ??= new Int32Array(PER_RING);
      counts[row] = this.#counts[row * this.#rings + ring];
    }
    return counts;
  }

  clear(ring: number): void {
    // Writing zeros over zeros would make the pages resident.
    for (let at = ring; at < this.#counts.length; at += this.#rings)
      if (this.#counts[at] !== 0) this.#counts[at] = 0;
  }
}
