import { coarseNow } from "@ringstage/base";
import type { Arena } from "../memory/arena.js";
import { RingWord, Size } from "../memory/layout.js";
import { copyBytes } from "../memory/view.js";
import { ChunkWord, State, spanOf, stateOf } from "./record.js";

const ZEROS = new Uint8Array((Size.MaxChunkPages << Size.PageShift) * 4);

/** Where in its ring a chunk begins. */
export interface Origin {
  readonly ring: number;
  readonly generation: number;
  readonly count: number;
  readonly bytes: number;
}

/** Returns an empty chunk that this thread owns, or 0 if memory is spent. */
export function createChunk(arena: Arena, origin: Origin, pages: number, limit?: number): number {
  const chunk = arena.chunks.allocate(pages, limit) << Size.PageShift;
  if (chunk === 0) return 0;
  const { words, floats } = arena;
  const length = pages << Size.PageShift;
  copyBytes(ZEROS.subarray(0, length * 4), arena.view.bytes, chunk * 4);
  words[chunk + ChunkWord.Ring] = origin.ring;
  words[chunk + ChunkWord.Generation] = origin.generation;
  words[chunk + ChunkWord.Serial] = arena.nextSerial();
  words[chunk + ChunkWord.End] = chunk + length - 2;
  words[chunk + ChunkWord.Swept] = chunk + ChunkWord.Records;
  floats[(chunk + ChunkWord.Count) >> 1] = origin.count;
  floats[(chunk + ChunkWord.Bytes) >> 1] = origin.bytes;
  floats[(chunk + ChunkWord.Born) >> 1] = coarseNow();
  return chunk;
}

/** The fewest pages that hold records of that many words in all. */
export function pagesFor(span: number): number {
  return ((ChunkWord.Records + span + 1) >> Size.PageShift) + 1;
}

/** Busy rings get long chunks, which are cheaper per message. Quiet rings shrink back to one page. */
export function pagesAfter(arena: Arena, chunk: number, span: number): number {
  const pages = ((arena.words[chunk + ChunkWord.End] - chunk) >> Size.PageShift) + 1;
  const busy = coarseNow() - arena.floats[(chunk + ChunkWord.Born) >> 1] < 20;
  return Math.max(pagesFor(span), busy ? Math.min(pages * 2, Size.MaxChunkPages) : pages >> 1);
}

/**
 * Frees a pinned chunk if the head has left it and all its records are settled. The thread that moves the
 * head and each that settles a record behind it both call this, so whoever finishes last frees it.
 */
export function retire(arena: Arena, chunk: number): void {
  const { words } = arena;
  if (Atomics.load(words, chunk + ChunkWord.Passed) === 0) return;
  if (Atomics.load(words, arena.ringAddress(words[chunk + ChunkWord.Ring]) + RingWord.Head) === chunk) return;
  let at = words[chunk + ChunkWord.Swept];
  for (;;) {
    let header = words[at];
    // Settled is final, so only a record that looks unsettled needs the ordered read.
    if (stateOf(header) !== State.Settled) header = Atomics.load(words, at);
    const state = stateOf(header);
    if (state === State.Jump || state === State.End) break;
    if (state !== State.Settled) {
      words[chunk + ChunkWord.Swept] = at;
      return;
    }
    at += spanOf(header, arena.envelope);
  }
  const page = chunk >> Size.PageShift;
  if (arena.chunks.unshare(page)) arena.chunks.free(page);
}

/** Calls `visit` for each record of a pinned chunk, with the count of records before it in the ring. */
export function eachRecord(
  arena: Arena,
  chunk: number,
  visit: (record: number, header: number, position: number) => void,
): void {
  let position = arena.floats[(chunk + ChunkWord.Count) >> 1];
  for (let at = chunk + ChunkWord.Records; ;) {
    const header = Atomics.load(arena.words, at);
    if (header === 0 || stateOf(header) === State.Jump || stateOf(header) === State.End) return;
    visit(at, header, position++);
    at += spanOf(header, arena.envelope);
  }
}
