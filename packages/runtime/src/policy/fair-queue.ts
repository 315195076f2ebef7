import { Heap, type Ranked } from "@ringstage/base";

/** Beyond this a double would start to round the smallest step away, so all clocks are wound back. */
const REBASE_AT = 2 ** 32;

/** A lane's place in the schedule. Its rank is its virtual time. */
export interface Share extends Ranked {
  /** The virtual time that one message costs it: 1 for the heaviest lane. */
  readonly stride: number;
}

/** Weighted fair queuing by virtual time: of the lanes that have work, the one that has had least goes next. */
export class FairQueue<T extends Share> {
  readonly #all: readonly T[];
  readonly #awake = new Heap<T>();
  /** The virtual time of the lane that was served last. */
  #now = 0;

  constructor(shares: readonly T[]) {
    this.#all = shares;
  }

  static strides(weights: readonly number[]): number[] {
    const heaviest = weights.reduce((a, b) => Math.max(a, b));
    return weights.map((weight) => Math.min(heaviest / weight, 1e100));
  }

  get size(): number {
    return this.#awake.items.length;
  }

  get first(): T | undefined {
    return this.#awake.items[0];
  }

  /** A lane's virtual time catches up with the rest while it is idle, and never goes back. */
  wake(share: T): void {
    if (share.heapIndex >= 0) return;
    share.rank = Math.max(share.rank, this.#now);
    this.#awake.push(share);
  }

  rest(share: T): void {
    this.#awake.remove(share);
  }

  charge(share: T, messages: number): void {
    if (share === this.first) this.#now = Math.max(this.#now, share.rank);
    if (this.#now > REBASE_AT) {
      for (const each of this.#all) each.rank = Math.max(0, each.rank - this.#now);
      this.#now = 0;
    }
    this.#awake.rerank(share, share.rank + share.stride * messages);
  }
}
