import type { Arena } from "../memory/arena.js";
import { Pin, RingWord } from "../memory/layout.js";
import type { RingId } from "./cursor.js";
import { Head } from "./head.js";
import { State, stateOf } from "./record.js";
import { Tail } from "./tail.js";

/** Reads how far each end of a ring has come. */
export class Gauge {
  readonly #head: Head;
  #lazyTail: Tail | undefined;

  constructor(arena: Arena, ring: RingId) {
    this.#head = new Head(arena, ring, Pin.Visit);
  }

  /** The count of records ever taken. Read it before `claimed`, so that it is never the greater. */
  get taken(): number {
    this.#head.front();
    return Math.max(this.#head.count, this.#final());
  }

  /** Adds `taken` and `claimed` to a running total. An empty ring takes just one look. */
  addTo(total: { taken: number; claimed: number }): void {
    const head = this.#head;
    const isEmpty = head.front() === 0;
    total.taken += isEmpty ? head.count : this.taken;
    total.claimed += isEmpty ? head.count : this.claimed;
  }

  /** The oldest record that waits, or 0. Its envelope is safe to read until the next visit. */
  get oldest(): number {
    const head = this.#head;
    return stateOf(head.front()) === State.Ready ? head.at : 0;
  }

  get claimed(): number {
    return Math.max(this.#foundTail().count, this.#final());
  }

  isAbove(share: number): boolean {
    return this.#foundTail().isAbove(share);
  }

  /** Whether the id now belongs to a later ring, whose counters say nothing of this one. */
  get superseded(): boolean {
    const { arena, ring, generation } = this.#head;
    return !arena.isCurrent({ id: ring, generation });
  }

  #foundTail(): Tail {
    const { arena, ring, generation } = this.#head;
    this.#lazyTail ??= new Tail(arena, { id: ring, generation }, Pin.Visit);
    this.#lazyTail.find();
    return this.#lazyTail;
  }

  #final(): number {
    const { arena, ring } = this.#head;
    const descriptor = arena.ringAddress(ring);
    const destroyed = Atomics.load(arena.words, descriptor + RingWord.Head) === 0 && !this.superseded;
    return destroyed ? arena.floats[(descriptor + RingWord.FinalCount) >> 1] : 0;
  }
}
