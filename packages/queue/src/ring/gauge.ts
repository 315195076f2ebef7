import type { Arena } from "../memory/arena.js";
import { Pin, RingWord } from "../memory/layout.js";
import type { RingId } from "./cursor.js";
import { State, stateOf } from "./record.js";
import { Tail } from "./tail.js";

/** Reads how far each end of a ring has come. */
export class Gauge {
  readonly #tail: Tail;

  constructor(arena: Arena, ring: RingId) {
    this.#tail = new Tail(arena, ring, Pin.Visit);
  }

  /** The count of records ever taken. Read it before `claimed`, so that it is never the greater. */
  get taken(): number {
    this.#tail.head.front();
    return Math.max(this.#tail.head.count, this.#final);
  }

  /** The oldest record that waits, or 0. Its envelope is safe to read until the next visit. */
  get oldest(): number {
    const { head } = this.#tail;
    return stateOf(head.front()) === State.Ready ? head.at : 0;
  }

  get claimed(): number {
    this.#tail.find();
    return Math.max(this.#tail.count, this.#final);
  }

  isAbove(share: number): boolean {
    this.#tail.find();
    return this.#tail.isAbove(share);
  }

  /** Whether the id now belongs to a later ring, whose counters say nothing of this one. */
  get superseded(): boolean {
    const { arena, ring, generation } = this.#tail;
    return !arena.isCurrent({ id: ring, generation });
  }

  get #final(): number {
    const { arena, ring } = this.#tail;
    const descriptor = arena.ringAddress(ring);
    const destroyed = Atomics.load(arena.words, descriptor + RingWord.Head) === 0 && !this.superseded;
    return destroyed ? arena.floats[(descriptor + RingWord.FinalCount) >> 1] : 0;
  }
}
