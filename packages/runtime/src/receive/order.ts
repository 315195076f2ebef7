// The orders that `Batch.sortedBy` gives. Each sorts the indexes of a batch's members in place.

import { RingstageError, show } from "@ringstage/base";
import type { StructField } from "@ringstage/queue/codec";
import type { BatchMembers, Records } from "#mailbox";
import { radixSort, setFieldKey, setNumberKey } from "#policy";

/** Reads the keys in the order that the records lie in memory, and decodes nothing. */
export function orderRecords(
  records: Records,
  batch: BatchMembers,
  by: StructField,
  order: Int32Array,
): void {
  radixSort(order, (keys) => {
    for (let i = 0; i < batch.length; i++) {
      const record = batch.records[i];
      setFieldKey(keys, i, by, records.viewOf(record).data, records.startOf(record) * 4);
    }
  });
}

export function orderValues(values: unknown[], field: string, order: Int32Array): void {
  const ranks = values.map((value) =>
    value instanceof Date || typeof value === "boolean" ? Number(value) : (value ?? Number.NaN),
  );
  if (ranks.every((rank) => typeof rank === "number")) {
    radixSort(order, (keys) => {
      for (let i = 0; i < ranks.length; i++) setNumberKey(keys, i, ranks[i]);
    });
    return;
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
  order.sort((a, b) => missing(a) - missing(b) || before(b, a) - before(a, b));
}
