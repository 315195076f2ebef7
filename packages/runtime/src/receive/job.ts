import type { Trigger } from "#api";
import type { Rental } from "#buffers";
import type { BatchMembers, Taken } from "#mailbox";
import type { Failure } from "./outcomes.js";

/**
 * A message that a worker has taken. It stays in its ring, under the worker's thread slot, until it ends.
 * The first message of a batch stands for the whole: its state and its count of failures are the batch's.
 */
export class Job implements Taken {
  /** The messages that were decoded for their keys, until a handler is given them. */
  decoded: unknown[] | undefined = undefined;
  /** The buffers that this attempt has been given. */
  rentals: Rental[] | undefined = undefined;
  batch: BatchMembers | undefined = undefined;
  trigger: Trigger = "time";
  /** The keys of all its messages, and how many of those it is still waiting for. */
  keys: Iterable<unknown> | undefined = undefined;
  locksAwaited = 0;
  /** Its delivery id, read in advance if the record has extras. */
  id: string | undefined = undefined;
  /** Of the last attempt. */
  failure: Failure | undefined = undefined;

  constructor(
    readonly ring: number,
    readonly record: number,
    readonly position: number,
  ) {}

  get size(): number {
    return this.batch?.length ?? 1;
  }

  recordAt(index: number): number {
    return this.batch === undefined ? this.record : this.batch.records[index];
  }
}
