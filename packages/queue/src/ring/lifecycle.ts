// Opening and destroying MPMC rings. Only the thread that made the arena does either.
import type { Arena } from "../memory/arena.js";
import { Pin, RingWord, Size } from "../memory/layout.js";
import { createChunk, retire } from "./chunk.js";
import type { RingId } from "./cursor.js";
import { Head } from "./head.js";
import { ChunkWord } from "./record.js";

export interface Quota {
  readonly messages: number;
  readonly bytes: number;
}

/** Returns undefined if memory is spent. `origin` is where the ring's counts begin. */
export function openRing(arena: Arena, id: number, quota: Quota, origin = 0): RingId | undefined {
  const { words, floats } = arena;
  const generation = arena.nextSerial();
  const start = { ring: id, generation, count: origin, bytes: origin };
  const chunk = createChunk(arena, start, 1, arena.chunkLimit);
  if (chunk === 0) return undefined;
  arena.chunks.share(chunk >> Size.PageShift);
  const ring = arena.ringAddress(id);
  const reused = Atomics.exchange(words, ring + RingWord.Generation, generation) !== 0;
  for (let threadSlot = 0; reused && threadSlot < arena.threadSlots; threadSlot++) {
    for (let counter = 0; counter < arena.shape.counters; counter++) arena.set(threadSlot, id, counter, 0);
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
