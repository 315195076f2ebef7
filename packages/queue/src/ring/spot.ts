// Ways back to records that this thread pushed, whose chunks may since have been freed and reused.
import type { Arena } from "../memory/arena.js";
import { ChunkWord, State, spanOf, stateOf } from "./record.js";

export interface Spot {
  readonly serial: number;
  readonly record: number;
}

/** Pins the spot's chunk. False if the chunk is gone, which means that all its records were settled. */
function revisit(arena: Arena, spot: Spot): boolean {
  const chunk = arena.chunkOf(spot.record);
  return arena.visit(chunk) && arena.words[chunk + ChunkWord.Serial] === spot.serial;
}

/** Whether the record is still unsettled. If so, its envelope is safe to touch until the next visit. */
export function isPending(arena: Arena, spot: Spot): boolean {
  return revisit(arena, spot) && stateOf(Atomics.load(arena.words, spot.record)) !== State.Settled;
}

/** The ring of a record that this thread holds, or has just found pending. */
export function ringOf(arena: Arena, record: number): number {
  return arena.words[arena.chunkOf(record) + ChunkWord.Ring];
}

/** The records from `record` to `last` in one chunk. Some may be other threads'. */
interface Leg extends Spot {
  record: number;
  last: number;
  /** Legs are numbered in the order of their pushes. */
  readonly number: number;
}

/** Where a thread has pushed into one ring, at one entry per chunk. */
export class Trail {
  #legs: Leg[] = [];
  #open: Leg | undefined;
  #numbered = 0;
  #pruneAt = 16;
  readonly #arena: Arena;
  readonly #counts: (record: number) => boolean;

  /** `counts` picks this thread's records from among the rest. */
  constructor(arena: Arena, counts: (record: number) => boolean) {
    this.#arena = arena;
    this.#counts = counts;
  }

  /** Notes a record that this thread has just pushed, in the chunk with that serial. */
  add(serial: number, record: number): void {
    const open = this.#open;
    if (open !== undefined && open.serial === serial) open.last = record;
    else this.#begin(serial, record);
  }

  #begin(serial: number, record: number): void {
    if (this.#legs.length >= this.#pruneAt) {
      this.#legs = this.#legs.filter((leg) => !this.#finish(leg));
      this.#pruneAt = 16 + this.#legs.length * 2;
    }
    this.#open = { serial, record, last: record, number: this.#numbered++ };
    this.#legs.push(this.#open);
  }

  /** A mark that stands after every record noted so far. */
  mark(): number {
    this.#open = undefined;
    return this.#numbered;
  }

  isSettledUpTo(mark: number): boolean {
    const legs = this.#legs;
    let finished = 0;
    while (finished < legs.length && legs[finished].number < mark && this.#finish(legs[finished])) finished++;
    const settled = finished === legs.length || legs[finished].number >= mark;
    if (finished > 0) legs.splice(0, finished);
    return settled;
  }

  /** The record at which `isSettledUpTo` last stopped. */
  get oldest(): Spot | undefined {
    return this.#legs[0];
  }

  /** Moves the leg's start past what is settled. True if nothing is left. */
  #finish(leg: Leg): boolean {
    const arena = this.#arena;
    if (leg.record > leg.last || !revisit(arena, leg)) return true;
    while (leg.record <= leg.last) {
      const header = Atomics.load(arena.words, leg.record);
      const state = stateOf(header);
      if (state !== State.Settled && state !== State.Void && this.#counts(leg.record)) return false;
      leg.record += spanOf(header, arena.envelope);
    }
    return true;
  }
}
