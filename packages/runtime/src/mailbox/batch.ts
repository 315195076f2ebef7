import { type Orphan, State } from "@ringstage/queue/ring";
import { Flag } from "./envelope.js";

/** A message that a thread has taken from a ring, and has yet to settle. */
export interface Taken {
  readonly ring: number;
  readonly record: number;
  readonly position: number;
  /** Set if it is the leader of a batch. The leader's flags and state stand for the whole batch. */
  readonly batch?: BatchMembers | undefined;
}

/** The messages of a batch, as numbers, so that none needs an object. */
export class BatchMembers {
  length = 0;
  records: Int32Array;
  positions: Float64Array;

  constructor(
    readonly ring: number,
    expected = 0,
  ) {
    this.records = new Int32Array(Math.max(expected, 8));
    this.positions = new Float64Array(this.records.length);
  }

  push(record: number, position: number): void {
    if (this.length === this.records.length) this.#grow();
    this.records[this.length] = record;
    this.positions[this.length++] = position;
  }

  at(index: number): Taken {
    return { ring: this.ring, record: this.records[index], position: this.positions[index] };
  }

  /** Copies the member at index `from` to index `to`. */
  move(from: number, to: number): void {
    this.records[to] = this.records[from];
    this.positions[to] = this.positions[from];
  }

  #grow(): void {
    const { records, positions, length } = this;
    this.records = new Int32Array(length * 4);
    this.positions = new Float64Array(length * 4);
    this.records.set(records);
    this.positions.set(positions);
  }
}

/** A batch's messages one by one. It makes an object for each, so keep it off the usual path. */
export function membersOf({ ring, record, position, batch }: Taken): Taken[] {
  return batch === undefined
    ? [{ ring, record, position }]
    : Array.from({ length: batch.length }, (_, i) => batch.at(i));
}

/** The same as orphans. Only the leader has the batch's state. */
export function orphansOf(taken: Taken, state: Orphan["state"]): Orphan[] {
  return membersOf(taken).map((member, i) => ({ ...member, state: i === 0 ? state : State.Held }));
}

/**
 * Puts batches back together from their orphans, which are oldest first. A worker takes a batch's members one after
 * another from one ring, so the flags in their envelopes are enough.
 */
export function regroup<T extends Taken>(
  records: { has(record: number, flag: Flag): boolean },
  orphans: readonly T[],
): (T & Taken)[] {
  const batches = new Map<number, BatchMembers>();
  return orphans.flatMap((taken) => {
    const follows = batches.has(taken.ring) && records.has(taken.record, Flag.Follower);
    if (!follows && !records.has(taken.record, Flag.Leader)) return [taken];
    if (!follows) batches.set(taken.ring, new BatchMembers(taken.ring));
    const batch = batches.get(taken.ring);
    batch?.push(taken.record, taken.position);
    return follows ? [] : [{ ...taken, batch }];
  });
}
