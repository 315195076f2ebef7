import { type Clock, Heap, now, type Ranked, setImmediate, type Timer } from "@ringstage/base";

class VirtualTimer implements Timer, Ranked {
  heapIndex = -1;
  closed = false;
  /** Something is waiting for it, so a drain may skip ahead to it. */
  awaited = true;

  constructor(
    readonly heap: Heap<VirtualTimer>,
    public rank: number,
    readonly number: number,
    readonly fire: () => void,
  ) {}

  unref(): this {
    this.awaited = false;
    return this;
  }

  close(): void {
    this.closed = true;
    if (this.heapIndex >= 0) this.heap.remove(this);
  }
}

/** Time that passes only when it is told to. There is no jitter, so a backoff is exactly its minimum. */
export class VirtualClock implements Clock {
  recent: number = Date.now();
  readonly #timers = new Heap<VirtualTimer>();
  readonly madeAt = now();
  #made = 0;

  get stamp(): number {
    return this.recent | 0;
  }

  /** When the next timer is due. */
  get next(): number {
    return this.#timers.items[0]?.rank ?? Infinity;
  }

  get nextAwaited(): number {
    const awaited = this.#timers.items.filter((timer) => timer.awaited);
    return awaited.reduce((soonest, { rank }) => Math.min(soonest, rank), Infinity);
  }

  now(): number {
    return this.recent;
  }

  elapsed(): number {
    return this.recent + now() - this.madeAt;
  }

  random(): number {
    return 0;
  }

  after(ms: number, fire: () => void): Timer {
    const timer = new VirtualTimer(this.#timers, this.recent + ms, this.#made++, fire);
    this.#timers.push(timer);
    // What is due already must not wait for a test to call `idle`.
    if (ms <= 0) setImmediate(() => this.fireDue());
    return timer;
  }

  soon(_ms: number, fire: () => void): Timer {
    return this.after(0, fire);
  }

  /** Fires the timers that are due now, in the order that they were set. True if there were any. */
  fireDue(): boolean {
    const due: VirtualTimer[] = [];
    while (this.next <= this.recent) {
      due.push(this.#timers.items[0]);
      this.#timers.remove(this.#timers.items[0]);
    }
    for (const timer of due.sort((a, b) => a.number - b.number)) if (!timer.closed) timer.fire();
    return due.length > 0;
  }
}
