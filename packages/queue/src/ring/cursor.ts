import type { Arena } from "../memory/arena.js";
import { type Pin, type RingWord, ThreadWord } from "../memory/layout.js";
import { ChunkWord, costOf, jumpTarget, spanOf } from "./record.js";

/** Names a ring. An id is reused; a generation is not. */
export interface RingId {
  readonly id: number;
  readonly generation: number;
}

/**
 * One thread's position at one end of a ring. No thread publishes its position: each finds the end by walking
 * the headers, so there is no shared counter to contend for, or to leave stale by dying.
 */
export abstract class Cursor {
  readonly arena: Arena;
  readonly ring: number;
  readonly generation: number;
  chunk = 0;
  serial = 0;
  at = 0;
  /** The records and bytes before `at`. */
  count = 0;
  bytes = 0;
  /** How often another thread's CAS has come just before this cursor's. It wraps. */
  lostRaces = 0;
  protected readonly words: Int32Array;
  protected readonly descriptor: number;
  readonly #anchor: number;
  readonly #pin: Pin;

  constructor(arena: Arena, ring: RingId, anchor: RingWord.Head | RingWord.Tail, pin: Pin) {
    this.arena = arena;
    this.ring = ring.id;
    this.generation = ring.generation;
    this.words = arena.words;
    this.descriptor = arena.ringAddress(ring.id);
    this.#anchor = this.descriptor + anchor;
    this.#pin = pin;
  }

  protected get pinned(): boolean {
    return this.arena.pinnedBy[this.#pin] === this;
  }

  /** Makes `at` safe to read. False once the ring is destroyed. */
  protected enter(): boolean {
    return this.pinned || this.seek();
  }

  /** Pins the chunk that holds this end now. */
  protected seek(): boolean {
    const { arena, words } = this;
    const pin = arena.self + ThreadWord.Pins + this.#pin;
    arena.pinnedBy[this.#pin] = undefined;
    let chunk = this.chunk;
    for (;;) {
      // Pin, then look again: an anchored chunk has not been freed, and a pinned one is not reused.
      Atomics.store(words, pin, chunk);
      const anchored = Atomics.load(words, this.#anchor);
      if (anchored === chunk) break;
      chunk = anchored;
    }
    if (chunk === 0 || words[chunk + ChunkWord.Generation] !== this.generation) return false;
    if (chunk !== this.chunk || words[chunk + ChunkWord.Serial] !== this.serial) {
      this.chunk = chunk;
      this.serial = words[chunk + ChunkWord.Serial];
      this.at = chunk + ChunkWord.Records;
      this.count = arena.floats[(chunk + ChunkWord.Count) >> 1];
      this.bytes = arena.floats[(chunk + ChunkWord.Bytes) >> 1];
    }
    arena.pinnedBy[this.#pin] = this;
    return true;
  }

  protected step(header: number): void {
    this.at += spanOf(header, this.arena.envelope);
    this.count++;
    this.bytes += costOf(header);
  }

  /** Moves an anchor over a Jump, unless another thread has. Our pin rules out a reused address. */
  protected advance(anchor: RingWord.Head | RingWord.Tail, jump: number): void {
    Atomics.compareExchange(this.words, this.descriptor + anchor, this.chunk, jumpTarget(jump));
  }
}
