import { RingCount, type RingCounts, type Taken } from "#mailbox";

/**
 * Tells senders how far a worker has got in the shared lane, so that a value whose mail has ended can leave it.
 * A count of settled messages would not do, as one can end before an earlier one that waits for its key or a retry.
 * A lane that several workers take from has no order to keep.
 */
export class SettledPosition {
  #nextAt = 0;

  /** `taken` gives every message that the worker has taken and not ended, or the first of each batch. */
  constructor(
    readonly ringCounts: RingCounts,
    readonly ring: number,
    readonly taken: () => Taken[],
  ) {}

  /** The worker has just taken the record at `position`. */
  advance(position: number): void {
    if (position < this.#nextAt) return;
    const taken = this.taken();
    let oldest = position;
    for (const each of taken) if (each.ring === this.ring) oldest = Math.min(oldest, each.position);
    this.ringCounts.set(this.ring, RingCount.SettledTo, oldest);
    // The more it holds, the less often it looks, so the cost for each message stays level.
    this.#nextAt = position + 1 + (taken.length >> 3);
  }
}
