// Opening and destroying MPMC rings. Only the thread that made the arena does either.
import type { Arena } from "../memory/arena.js";
import { Pin, RingWord, Size } from "../memory/layout.js";
import { createChunk, retire } from "./chunk.js";
import type { RingId } from "./cursor.js";
import { Head } from "./head.js";
import { ChunkWord, State, stateOf } from "./record.js";
import { Tail } from "./tail.js";

export interface Quota {
  readonly messages: number;
  readonly bytes: number;
}

/** Returns undefined if memory is spent. `origin` is where the ring's counts begin. */
export function openRing(arena: Arena, id: number, quota: Quota, origin = 0): RingId | undefined {
  const { words, floats } = arena;
  const generation = arena.nextSerial();
  const chunk = createChunk(
    arena,
    { ring: id, generation, count: origin, bytes: origin },
    1,
    arena.chunkReserve,
  );
  if (chunk === 0) return undefined;
  arena.chunks.share(chunk >> Size.PageShift);
  const ring = arena.ringAddress(id);
  const reused = Atomics.exchange(words, ring + RingWord.Generation, generation) !== 0;
  for (let seat = 0; reused && seat < arena.seats; seat++) {
    for (let tally = 0; tally < arena.shape.tallies; tally++) arena.set(seat, id, tally, 0);
  }
  words[ring + RingWord.MaxBytes] = quota.bytes;
  floats[(ring + RingWord.MaxCount) >> 1] = quota.messages;
  Atomics.store(words, ring + RingWord.Head, chunk);
  Atomics.store(words, ring + RingWord.Tail, chunk);
  return { id, generation };
}

/** Frees a closed ring whose records have all been taken. Cursors that are still on it find it closed. */
export function destroyRing(arena: Arena, ring: RingId): void {
  const { words } = arena;
  const descriptor = arena.ringAddress(ring.id);
  const head = new Head(arena, ring, Pin.Visit);
  head.front();
  arena.floats[(descriptor + RingWord.FinalCount) >> 1] = head.count;
  Atomics.store(words, descriptor + RingWord.Tail, 0);
  Atomics.store(words, head.chunk + ChunkWord.Passed, 1);
  Atomics.store(words, descriptor + RingWord.Head, 0);
  retire(arena, head.chunk);
}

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

  /** Whether the id now belongs to a later ring, whose tallies say nothing of this one. */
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
