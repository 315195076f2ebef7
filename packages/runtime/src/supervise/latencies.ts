// Turns the histograms of an actor's rings into percentiles.

import type { Percentiles } from "#api";
import { type Histogram, msOfBucket, TIMING_BUCKETS, type Timing } from "#mailbox";

export const NO_SAMPLES: Histogram = [];

const MS_BY_BUCKET = Array.from({ length: TIMING_BUCKETS }, (_, bucket) =>
  Number(msOfBucket(bucket).toPrecision(2)),
);

/** Adds the second histogram to the first or, with a `sign` of -1, subtracts it. */
export function combine(first: Histogram, second: Histogram, sign: 1 | -1 = 1): Histogram {
  if (second.length === 0) return first;
  if (first.length === 0 && sign === 1) return second;
  const result: number[] = [];
  for (let i = 0, j = 0; i < first.length || j < second.length;) {
    const row = Math.min(i < first.length ? first[i] : Infinity, j < second.length ? second[j] : Infinity);
    let count = 0;
    if (i < first.length && first[i] === row) {
      count += first[i + 1];
      i += 2;
    }
    if (j < second.length && second[j] === row) {
      count += sign * second[j + 1];
      j += 2;
    }
    if (count !== 0) result.push(row, count < 0 ? count >>> 0 : count);
  }
  return result;
}

export function percentilesOf(histogram: Histogram, timing: Timing): Percentiles | undefined {
  const firstRow = timing * TIMING_BUCKETS;
  let start = 0;
  let total = 0;
  for (let i = 0; i < histogram.length && histogram[i] < firstRow + TIMING_BUCKETS; i += 2) {
    if (histogram[i] < firstRow) start = i + 2;
    else total += histogram[i + 1];
  }
  if (total === 0) return undefined;
  return {
    p50: msAt(histogram, start, total * 0.5),
    p95: msAt(histogram, start, total * 0.95),
    p99: msAt(histogram, start, total * 0.99),
  };
}

/** The time of the sample that has this many before it, counting from the row at index `start`. */
function msAt(histogram: Histogram, start: number, samples: number): number {
  let i = start;
  for (let seen = histogram[i + 1]; seen < samples; seen += histogram[i + 1]) i += 2;
  return MS_BY_BUCKET[histogram[i] % TIMING_BUCKETS];
}
