import { type Arena, threadAddress } from "../memory/arena.js";
import { Size, ThreadWord } from "../memory/layout.js";
import { eachRecord, retire } from "./chunk.js";
import { blobOf, ChunkWord, jumpTo, State, stateOf, threadSlotOf, VOID_COUNTER } from "./record.js";
import { mark, release, settle } from "./settle.js";

/** A record that a thread had taken and not settled. The repairer holds it now. */
export interface Orphan {
  readonly ring: number;
  readonly record: number;
  readonly position: number;
  readonly state: State.Held | State.Running | State.Dropping;
}

/**
 * Finishes or undoes whatever the thread in `threadSlot` left half done, while other threads carry on.
 * Call it only after that thread has exited. Then wake every waiter: it may have died owing a wake-up.
 */
export function repair(arena: Arena, threadSlot: number): Orphan[] {
  const { words, chunks, blobs } = arena;
  const journal = threadAddress(threadSlot);
  const settling = words[journal + ThreadWord.Settling];
  const committed = words[journal + ThreadWord.Committed] !== 0;
  // It may have settled a record, to make room, while it held claims that were not yet committed.
  const replyClaim = settling === 0 ? 0 : words[journal + ThreadWord.ReplyClaim];
  const orphans: Orphan[] = [];

  if (settling !== 0) recount(arena, journal);
  unlink(arena, threadSlot);
  for (const page of chunks.shared()) {
    const chunk = page << Size.PageShift;
    if (!arena.visit(chunk)) continue;
    // Settling moves the visit pin, but only ever to this same chunk.
    eachRecord(arena, chunk, (record, header, position) => {
      const state = stateOf(header);
      if (threadSlotOf(header) !== threadSlot) return;
      if (state === State.Ready || state === State.Void || state === State.Settled) return;
      // It may have died while it owned the blob itself, during a claim or a settle.
      if (blobOf(arena, record) !== 0) blobs.share(blobOf(arena, record));
      if (state === State.Claimed)
        mark(arena, record, committed || record === replyClaim ? State.Ready : State.Void);
      else if (record === settling) release(arena, record, chunk);
      else if (state === State.Skipping) settle(arena, record, VOID_COUNTER);
      else {
        mark(arena, record, state);
        orphans.push({ ring: words[chunk + ChunkWord.Ring], record, position, state } as Orphan);
      }
    });
    // The dead thread may have settled the chunk's last record, and owed it a `retire`.
    retire(arena, chunk);
  }
  chunks.reclaim(threadSlot);
  blobs.reclaim(threadSlot);
  words.fill(0, journal + ThreadWord.Committed, journal + ThreadWord.Length);
  arena.unpinAll(threadSlot);
  return orphans.sort((a, b) => a.position - b.position);
}

/** The journal has the counter's new value, not an increment, so writing it twice does no harm. */
function recount(arena: Arena, journal: number): void {
  arena.counters[arena.words[journal + ThreadWord.Counter]] =
    arena.floats[(journal + ThreadWord.CounterValue) >> 1];
}

/** Frees a chunk that was shared and never linked. The dead thread's pin still guards the link's word. */
function unlink(arena: Arena, threadSlot: number): void {
  const journal = threadAddress(threadSlot);
  const chunk = arena.words[journal + ThreadWord.Linking];
  if (chunk === 0) return;
  const linked =
    Atomics.load(arena.words, arena.words[journal + ThreadWord.LinkAt]) === jumpTo(chunk, threadSlot);
  if (!linked && arena.chunks.unshare(chunk >> Size.PageShift)) arena.chunks.free(chunk >> Size.PageShift);
}
