// The steps that follow a claim or a take. The thread that a header names is the only one to write it.

import type { Arena } from "../memory/arena.js";
import { RingWord, SeatWord } from "../memory/layout.js";
import { retire } from "./chunk.js";
import { blobOf, ChunkWord, State, spanOf, withState } from "./record.js";

export function mark(arena: Arena, record: number, state: State, seat = arena.seat): void {
  Atomics.store(arena.words, record, withState(arena.words[record], state, seat));
}

/** Publishing a claim is what accepts its message. */
export function publish(arena: Arena, claim: number): void {
  mark(arena, claim, State.Ready);
}

/** Publishes claims in several rings, passing over misses. Should this thread die, repair publishes all of them or none. */
export function publishAll(arena: Arena, claims: readonly number[]): void {
  arena.words[arena.self + SeatWord.Committed] = 1;
  for (const claim of claims) if (claim > 0) publish(arena, claim);
  arena.words[arena.self + SeatWord.Committed] = 0;
}

/**
 * Ends a taken record, counts it under `tally`, and publishes `sequel`, a claim that says what became
 * of it, if there is one. Should this thread die, all three happen or none does.
 */
export function settle(arena: Arena, record: number, tally: number, sequel = 0): void {
  const chunk = arena.chunkOf(record);
  count(arena, record, arena.tallyIndex(arena.seat, arena.words[chunk + ChunkWord.Ring], tally), sequel);
  if (sequel !== 0) publish(arena, sequel);
  release(arena, record, chunk);
}

/**
 * Settles `records` from one index up to another, which are in their ring's order. One that the next adjoins needs no
 * atomics: the next keeps their chunk alive, and whichever is settled in full publishes the writes before it.
 */
export function settleMany(arena: Arena, records: Int32Array, from: number, to: number, tally: number): void {
  const { words, seat } = arena;
  const index =
    from < to ? arena.tallyIndex(seat, words[arena.chunkOf(records[from]) + ChunkWord.Ring], tally) : 0;
  for (let i = from; i < to; i++) {
    const record = records[i];
    const header = words[record];
    if (i + 1 === to || header < 0 || records[i + 1] !== record + spanOf(header, arena.envelope)) {
      settle(arena, record, tally);
    } else settlePlainly(arena, record, index);
  }
}

/** With no atomics, for a record that has no blob. The caller owes its chunk a `retire`, after some atomic write. */
export function settlePlainly(arena: Arena, record: number, tallyIndex: number): void {
  const { words } = arena;
  count(arena, record, tallyIndex, 0);
  words[record] = withState(words[record], State.Settled, arena.seat);
  words[arena.self + SeatWord.Settling] = 0;
}

function count(arena: Arena, record: number, index: number, sequel: number): void {
  const { words, tallies, self } = arena;
  const value = tallies[index] + 1;
  // Notes need no atomics: they are read only after this thread has ended.
  words[self + SeatWord.Tally] = index;
  arena.floats[(self + SeatWord.TallyValue) >> 1] = value;
  words[self + SeatWord.Sequel] = sequel;
  words[self + SeatWord.Settling] = record;
  // Counted before the sequel shows, so whoever hears of the outcome finds it in the tally.
  tallies[index] = value;
}

/** The end of `settle`, which repair also runs. */
export function release(arena: Arena, record: number, chunk: number): void {
  const { words } = arena;
  const head = arena.ringAddress(words[chunk + ChunkWord.Ring]) + RingWord.Head;
  const blob = blobOf(arena, record);
  // The record stops pointing at the blob once it is settled, so the seat must own the blob before that.
  if (blob !== 0) arena.blobs.unshare(blob);
  mark(arena, record, State.Settled);
  words[arena.self + SeatWord.Settling] = 0;
  if (blob !== 0) arena.blobs.free(blob);
  if (Atomics.load(words, head) !== chunk && arena.visit(chunk)) retire(arena, chunk);
}
