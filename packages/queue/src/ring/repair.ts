import { type Arena, seatAddress } from "../memory/arena.js";
import { SeatWord, Size } from "../memory/layout.js";
import { eachRecord, retire } from "./chunk.js";
import { blobOf, ChunkWord, jumpTo, State, seatOf, stateOf, VOID_TALLY } from "./record.js";
import { mark, release, settle } from "./settle.js";

/** A record that a thread had taken and not settled. The repairer holds it now. */
export interface Orphan {
  readonly ring: number;
  readonly record: number;
  readonly position: number;
  readonly state: State.Held | State.Running | State.Dropping;
}

/**
 * Finishes or undoes whatever the thread in `seat` left half done, while other threads carry on.
 * Call it only after that thread has exited. Then wake every waiter: it may have died owing a wake-up.
 */
export function repair(arena: Arena, seat: number): Orphan[] {
  const { words, chunks, blobs } = arena;
  const notes = seatAddress(seat);
  const settling = words[notes + SeatWord.Settling];
  const committed = words[notes + SeatWord.Committed] !== 0;
  // It may have settled a record, to make room, while it held claims that were not yet committed.
  const sequel = settling === 0 ? 0 : words[notes + SeatWord.Sequel];
  const orphans: Orphan[] = [];

  if (settling !== 0) recount(arena, notes);
  unlink(arena, seat);
  for (const page of chunks.shared()) {
    const chunk = page << Size.PageShift;
    if (!arena.visit(chunk)) continue;
    // Settling moves the visit pin, but only ever to this same chunk.
    eachRecord(arena, chunk, (record, header, position) => {
      const state = stateOf(header);
      if (seatOf(header) !== seat || state === State.Ready || state === State.Void || state === State.Settled)
        return;
      // It may have died holding the blob in its own name, on the way in or on the way out.
      if (blobOf(arena, record) !== 0) blobs.share(blobOf(arena, record));
      if (state === State.Claimed)
        mark(arena, record, committed || record === sequel ? State.Ready : State.Void);
      else if (record === settling) release(arena, record, chunk);
      else if (state === State.Skipping) settle(arena, record, VOID_TALLY);
      else {
        mark(arena, record, state);
        orphans.push({ ring: words[chunk + ChunkWord.Ring], record, position, state } as Orphan);
      }
    });
    // It may have been the one that finished last.
    retire(arena, chunk);
  }
  chunks.reclaim(seat);
  blobs.reclaim(seat);
  words.fill(0, notes + SeatWord.Committed, notes + SeatWord.Length);
  arena.unpinAll(seat);
  return orphans.sort((a, b) => a.position - b.position);
}

/** The note holds the tally's new value, not an increment, so writing it twice does no harm. */
function recount(arena: Arena, notes: number): void {
  arena.tallies[arena.words[notes + SeatWord.Tally]] = arena.floats[(notes + SeatWord.TallyValue) >> 1];
}

/** Frees a chunk that was shared and never linked. The dead thread's pin still guards the link's word. */
function unlink(arena: Arena, seat: number): void {
  const notes = seatAddress(seat);
  const chunk = arena.words[notes + SeatWord.Linking];
  if (chunk === 0) return;
  const linked = Atomics.load(arena.words, arena.words[notes + SeatWord.LinkAt]) === jumpTo(chunk, seat);
  if (!linked && arena.chunks.unshare(chunk >> Size.PageShift)) arena.chunks.free(chunk >> Size.PageShift);
}
