import type { Arena, Pin } from "@ringstage/queue/memory";
import { Order, type Selector } from "@ringstage/queue/park";
import { Head, type RingId, State } from "@ringstage/queue/ring";
import type { Taken } from "./batch.js";
import { consumed, filled } from "./counters.js";

/** One thread's reading end of a ring. */
export class Consumer {
  readonly ring: number;
  readonly #head: Head;
  #hasTaken = false;

  constructor(
    arena: Arena,
    readonly selector: Selector,
    ring: RingId,
    pin?: Pin,
  ) {
    this.ring = ring.id;
    this.#head = new Head(arena, ring, pin);
  }

  /** The position after the last record that was taken. */
  get count(): number {
    return this.#head.count;
  }

  /** Takes the oldest message, and wakes the senders that wait for room. Returns its record, or a `Miss`. */
  take(state: State.Held | State.Running): number {
    const record = this.#head.take(state);
    if (record > 0 || this.#head.hasSkipped()) this.selector.offer(consumed(this.ring), Order.InTurn);
    return record;
  }

  /** Takes one of several messages, unless it costs more than `maxCost`. Call `endRun` after the last. */
  takeNext(maxCost?: number): number {
    const record = this.#head.take(State.Held, maxCost);
    this.#hasTaken ||= record > 0;
    return record;
  }

  /** Wakes the senders once for the whole run. */
  endRun(): void {
    if (this.#head.hasSkipped() || this.#hasTaken) this.selector.offer(consumed(this.ring), Order.InTurn);
    this.#hasTaken = false;
  }

  /** False only if the ring is open, and has nothing to take. */
  mayHaveWork(): boolean {
    return this.#head.mayHaveWork();
  }

  /** Leaves the ring's messages to another of its consumers. */
  passOn(): void {
    this.selector.offer(filled(this.ring), Order.Lowest);
  }

  /** The record that was just taken, with its place in the ring. */
  taken(record: number): Taken {
    return { ring: this.ring, record, position: this.count - 1 };
  }
}
