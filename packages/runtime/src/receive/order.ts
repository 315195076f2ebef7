// The orders that `Batch.sortedBy` gives. Each takes the indexes of a batch's members, and may reuse them.

import {
  type Arena,
  payloadStart,
  payloadView,
  RingstageError,
  SortKeys,
  type StructField,
  show,
} from "#queue";
import { radixSort } from "../policy/radix-sort.js";
import type { Members } from "../settle/members.js";

/** Reads the keys in the order that the records lie in memory, and decodes nothing. */
export function orderRecords(
  arena: Arena,
  { records, length }: Members,
  field: StructField,
  order: Int32Array,
): Int32Array {
  const keys = new SortKeys(length);
  for (let i = 0; i < length; i++)
    keys.read(i, field, payloadView(arena, records[i]).data, payloadStart(arena, records[i]) * 4);
  return radixSort(order, keys);
}

export function orderValues(values: unknown[], field: string, order: Int32Array): Int32Array {
  const ranks = values.map((value) =>
    value instanceof Date || typeof value === "boolean" ? Number(value) : (value ?? Number.NaN),
  );
  if (ranks.every((rank) => typeof rank === "number")) {
    const keys = new SortKeys(ranks.length);
    for (const [i, rank] of ranks.entries()) keys.setNumber(i, rank);
    return radixSort(order, keys);
  }
  const present = ranks.filter((rank) => !Number.isNaN(rank));
  const kinds = typeof present[0] === "string" ? ["string"] : ["number", "bigint"];
  const odd = present.find((rank) => !kinds.includes(typeof rank));
  if (odd !== undefined) {
    const problem = `A batch cannot be sorted by ${show(field)}, which is ${show(odd)} in one message; it must be all strings, or all numbers, bigints or dates`;
    throw new RingstageError("ERR_INVALID_MESSAGE", problem);
  }
  const missing = (i: number): number => Number(Number.isNaN(ranks[i]));
  const before = (a: number, b: number): number => Number((ranks[a] as number) < (ranks[b] as number));
  return order.sort((a, b) => missing(a) - missing(b) || before(b, a) - before(a, b));
}
