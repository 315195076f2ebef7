// Ways back to records that this thread pushed, whose chunks may since have been freed and reused.
import type { Arena } from "../memory/arena.js";
import { ChunkWord, State, spanOf, stateOf } from "./record.js";

export interface RecordRef {
  readonly serial: number;
  readonly record: number;
}

/** Pins the record's chunk. False if the chunk is gone, which means that all its records were settled. */
function revisit(arena: Arena, recordRef: RecordRef): boolean {
  const chunk = arena.chunkOf(recordRef.record);
  return arena.visit(chunk) && arena.words[chunk + ChunkWord.Serial] === recordRef.serial;
}

/** Whether the record is still unsettled. If so, its envelope is safe to touch until the next visit. */
export function isPending(arena: Arena, recordRef: RecordRef): boolean {
  return revisit(arena, recordRef) && stateOf(Atomics.load(arena.words, recordRef.record)) !== State.Settled;
}

/** The ring of a record that this thread holds, or has just found pending. */
export function ringOf(arena: Arena, record: number): number {
  return arena.words[arena.chunkOf(record) + ChunkWord.Ring];
}

/** The records from `record` to `last` in one chunk. Some may be other threads'. */
interface Range extends RecordRef {
  record: number;
  last: number;
  /** Ranges are numbered in the order of their pushes. */
  readonly number: number;
}

/** Where a thread has pushed into one ring, at one entry per chunk. */
export class SentLog {
  #ranges: Range[] = [];
  #open: Range | undefined;
  #numbered = 0;
  #pruneAt = 16;
  readonly #arena: Arena;
  readonly #counts: (record: number) => boolean;

  /** `counts` picks this thread's records from among the rest. */
  constructor(arena: Arena, counts: (record: number) => boolean) {
    this.#arena = arena;
    this.#counts = counts;
  }

  /** Adds a record that this thread has just pushed, in the chunk with that serial. */
  add(serial: number, record: number): void {
    const open = this.#open;
    if (open !== undefined && open.serial === serial) open.last = record;
    else this.#begin(serial, record);
  }

  #begin(serial: number, record: number): void {
    if (this.#ranges.length >= this.#pruneAt) {
      this.#ranges = this.#ranges.filter((range) => !this.#finish(range));
      this.#pruneAt = 16 + this.#ranges.length * 2;
    }
    this.#open = { serial, record, last: record, number: this.#numbered++ };
    this.#ranges.push(this.#open);
  }

  /** Returns a checkpoint that lies after every record added so far. */
  checkpoint(): number {
    this.#open = undefined;
    return this.#numbered;
  }

  isSettledUpTo(checkpoint: number): boolean {
    const ranges = this.#ranges;
    let finished = 0;
    while (finished < ranges.length && ranges[finished].number < checkpoint && this.#finish(ranges[finished]))
      finished++;
    const settled = finished === ranges.length || ranges[finished].number >= checkpoint;
    if (finished > 0) ranges.splice(0, finished);
    return settled;
  }

  /** The record at which `isSettledUpTo` last stopped. */
  get oldest(): RecordRef | undefined {
    return this.#ranges[0];
  }

  /** Moves the range's start past what is settled. True if nothing is left. */
  #finish(range: Range): boolean {
    const arena = this.#arena;
    if (range.record > range.last || !revisit(arena, range)) return true;
    while (range.record <= range.last) {
      const header = Atomics.load(arena.words, range.record);
      const state = stateOf(header);
      if (state !== State.Settled && state !== State.Void && this.#counts(range.record)) return false;
      range.record += spanOf(header, arena.envelope);
    }
    return true;
  }
}
