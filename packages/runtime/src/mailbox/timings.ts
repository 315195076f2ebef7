// For each ring, histograms of how long messages waited and how long their handlers ran. Counts wrap, and are only ever subtracted.

import { reserve, wordsIn } from "#queue";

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

export class Timings {
  readonly #counts: Int32Array;

  constructor(buffer: SharedArrayBuffer) {
    this.#counts = wordsIn(buffer);
  }

  /** `weight` is how many messages the sample stands for. */
  add(ring: number, timing: Timing, ms: number, weight: number): void {
    const bucket = Math.min(TIMING_BUCKETS - 1, Math.round(4 * Math.log2(1 + Math.max(0, ms) * 1000)));
    Atomics.add(this.#counts, ring * PER_RING + timing * TIMING_BUCKETS + bucket, weight);
  }

  read(ring: number): Int32Array {
    return this.#counts.subarray(ring * PER_RING, (ring + 1) * PER_RING);
  }

  clear(ring: number): void {
    // Writing zeros over zeros would make the page resident.
    if (this.read(ring).some((count) => count !== 0)) this.read(ring).fill(0);
  }
}
