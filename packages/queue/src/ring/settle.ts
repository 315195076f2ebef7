// The steps that follow a claim or a take. The thread that a header names is the only one to write it.

import type { Arena } from "../memory/arena.js";
import { RingWord, ThreadWord } from "../memory/layout.js";
import { retire } from "./chunk.js";
import { blobOf, ChunkWord, State, spanOf, withState } from "./record.js";

export function mark(arena: Arena, record: number, state: State, threadSlot = arena.threadSlot): void {
  Atomics.store(arena.words, record, withState(arena.words[record], state, threadSlot));
}

/** Publishing a claim is what accepts its message. */
export function publish(arena: Arena, claim: number): void {
  mark(arena, claim, State.Ready);
}

/** Publishes claims in several rings, passing over misses. Should this thread die, repair publishes all of them or none. */
export function publishAll(arena: Arena, claims: readonly number[]): void {
  arena.words[arena.self + ThreadWord.Committed] = 1;
  for (const claim of claims) if (claim > 0) publish(arena, claim);
  arena.words[arena.self + ThreadWord.Committed] = 0;
}

/**
 * Ends a taken record, counts it under `counter`, and publishes `replyClaim`, a claim that says what became
 * of it, if there is one. Should this thread die, all three happen or none does.
 */
export function settle(arena: Arena, record: number, counter: number, replyClaim = 0): void {
  const chunk = arena.chunkOf(record);
  const index = arena.counterIndex(arena.threadSlot, arena.words[chunk + ChunkWord.Ring], counter);
  count(arena, record, index, replyClaim);
  if (replyClaim !== 0) publish(arena, replyClaim);
  release(arena, record, chunk);
}

/**
 * Settles `records` from one index up to another, which are in their ring's order. A record directly before the next needs no
 * atomics: the next keeps their chunk alive, and whichever is settled in full publishes the writes before it.
 */
export function settleMany(
  arena: Arena,
  records: Int32Array,
  from: number,
  to: number,
  counter: number,
): void {
  const { words, threadSlot } = arena;
  if (from >= to) return;
  const index = arena.counterIndex(threadSlot, words[arena.chunkOf(records[from]) + ChunkWord.Ring], counter);
  for (let i = from; i < to; i++) {
    const record = records[i];
    const header = words[record];
    if (i + 1 === to || header < 0 || records[i + 1] !== record + spanOf(header, arena.envelope)) {
      settle(arena, record, counter);
    } else settlePlainly(arena, record, index);
  }
}

/** With no atomics, for a record that has no blob. The caller owes its chunk a `retire`, after some atomic write. */
export function settlePlainly(arena: Arena, record: number, counterIndex: number): void {
  const { words } = arena;
  count(arena, record, counterIndex, 0);
  words[record] = withState(words[record], State.Settled, arena.threadSlot);
  words[arena.self + ThreadWord.Settling] = 0;
}

function count(arena: Arena, record: number, index: number, replyClaim: number): void {
  const { words, counters, self } = arena;
  const value = counters[index] + 1;
  // The journal needs no atomics: it is read only after this thread has ended.
  words[self + ThreadWord.Counter] = index;
  arena.floats[(self + ThreadWord.CounterValue) >> 1] = value;
  words[self + ThreadWord.ReplyClaim] = replyClaim;
  words[self + ThreadWord.Settling] = record;
  // Counted before the reply claim shows, so whoever hears of the outcome finds it in the counter.
  counters[index] = value;
}

/** The end of `settle`, which repair also runs. */
export function release(arena: Arena, record: number, chunk: number): void {
  const { words } = arena;
  const head = arena.ringAddress(words[chunk + ChunkWord.Ring]) + RingWord.Head;
  const blob = blobOf(arena, record);
  // The record stops pointing at the blob once it is settled, so this thread must own the blob before that.
  if (blob !== 0) arena.blobs.unshare(blob);
  mark(arena, record, State.Settled);
  words[arena.self + ThreadWord.Settling] = 0;
  if (blob !== 0) arena.blobs.free(blob);
  if (Atomics.load(words, head) !== chunk && arena.visit(chunk)) retire(arena, chunk);
}
