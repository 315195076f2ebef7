// For each ring, histograms of how long messages waited and how long their handlers ran. Counts wrap, and are only ever subtracted.
import { reserve, wordsIn } from "@ringstage/queue/memory";
import { lowestBit } from "@ringstage/queue/park";

export const enum Timing {
  QueueWait,
  Handler,
}

/** Four to each doubling of a time in microseconds, so a percentile is within a tenth. */
export const TIMING_BUCKETS = 128;
const ROWS = TIMING_BUCKETS * 2;
const MASK_WORDS = ROWS / 32;

/** The rows that have samples, in rising order, each followed by its count. A row is `timing * TIMING_BUCKETS + bucket`. */
export type Histogram = readonly number[];

export function createTimings(rings: number): SharedArrayBuffer {
  return reserve(rings * (MASK_WORDS + ROWS) * 4);
}

export function msOfBucket(bucket: number): number {
  return bucket === 0 ? 0 : (2 ** (bucket / 4) - 1) / 1000;
}

/**
 *   | for each ring, a bit for each row that it has used | for each row, a count for each ring |
 *
 * Few rows are ever used, and so few pages.
 */
export class Timings {
  readonly #words: Int32Array;
  readonly #rings: number;

  constructor(buffer: SharedArrayBuffer) {
    this.#words = wordsIn(buffer);
    this.#rings = this.#words.length / (MASK_WORDS + ROWS);
  }

  /** `weight` is how many messages the sample stands for. */
  add(ring: number, timing: Timing, ms: number, weight: number): void {
    const bucket = Math.min(TIMING_BUCKETS - 1, Math.round(4 * Math.log2(1 + Math.max(0, ms) * 1000)));
    const row = timing * TIMING_BUCKETS + bucket;
    const mask = ring * MASK_WORDS + (row >> 5);
    // The bit comes first, so that `clear` finds the count even if this thread dies in between.
    if ((this.#words[mask] & (1 << row)) === 0) Atomics.or(this.#words, mask, 1 << row);
    Atomics.add(this.#words, this.#indexOf(ring, row), weight);
  }

  read(ring: number): Histogram {
    const histogram: number[] = [];
    for (let word = 0; word < MASK_WORDS; word++) {
      for (let bits = this.#words[ring * MASK_WORDS + word]; bits !== 0; bits &= bits - 1) {
        const row = word * 32 + lowestBit(bits);
        histogram.push(row, this.#words[this.#indexOf(ring, row)] >>> 0);
      }
    }
    return histogram;
  }

  clear(ring: number): void {
    const histogram = this.read(ring);
    for (let i = 0; i < histogram.length; i += 2) this.#words[this.#indexOf(ring, histogram[i])] = 0;
    // Writing zeros over zeros would make the page resident.
    if (histogram.length > 0) this.#words.fill(0, ring * MASK_WORDS, (ring + 1) * MASK_WORDS);
  }

  #indexOf(ring: number, row: number): number {
    return (MASK_WORDS + row) * this.#rings + ring;
  }
}
