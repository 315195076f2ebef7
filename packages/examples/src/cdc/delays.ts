import { TABLES, type Table } from "./change.js";

/** Each bucket is 2% wider than the last, from 0.1 ms. */
const BUCKETS = 1024;
const STEP = Math.log(1.02);

/** How long each table's rows took from source to target, in memory that the writers share with the reader. */
export interface Delays {
  readonly counts: Record<Table, Int32Array>;
  /** The longest time, in ms, that a writer went without writing logs while some were waiting. */
  readonly longestStall: Int32Array;
}

export function createDelays(): Delays {
  const shared = (length: number): Int32Array => new Int32Array(new SharedArrayBuffer(length * 4));
  return {
    counts: Object.fromEntries(TABLES.map((table) => [table, shared(BUCKETS)])) as Delays["counts"],
    longestStall: shared(256),
  };
}

export function record({ counts }: Delays, table: Table, ms: number): void {
  Atomics.add(counts[table], Math.min(BUCKETS - 1, Math.ceil(Math.log(Math.max(1, ms * 10)) / STEP)), 1);
}

export function delayAt({ counts }: Delays, table: Table, share: number): number {
  let left = counts[table].reduce((sum, count) => sum + count) * share;
  const bucket = counts[table].findIndex((count) => {
    left -= count;
    return left <= 0;
  });
  return Math.exp(bucket * STEP) / 10;
}
