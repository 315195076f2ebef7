import { type Held, RingCount, type RingCounts } from "#mailbox";

/**
 * Tells senders how far a worker has got in the shared lane, so that a value whose mail has ended can leave it.
 * A count of settled messages would not do, as one can end before an earlier one that waits for its key or a retry.
 * A lane that several workers take from has no order to keep.
 */
export class Watermark {
  #nextAt = 0;

  /** `held` gives every message that the worker has taken and not ended, or the first of each batch. */
  constructor(
    readonly ringCounts: RingCounts,
    readonly ring: number,
    readonly held: () => Held[],
  ) {}

  /** The worker has just taken the record at `position`. */
  advance(position: number): void {
    if (position < this.#nextAt) return;
    const held = this.held();
    let oldest = position;
    for (const each of held) if (each.ring === this.ring) oldest = Math.min(oldest, each.position);
    this.ringCounts.set(this.ring, RingCount.SettledTo, oldest);
    // The more it holds, the less often it looks, so the cost for each message stays level.
    this.#nextAt = position + 1 + (held.length >> 3);
  }
}
