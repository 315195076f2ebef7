import type { Arena } from "../memory/arena.js";
import { Pin, RingWord } from "../memory/layout.js";
import { retire } from "./chunk.js";
import { Cursor, type RingId } from "./cursor.js";
import { ChunkWord, costOf, State, stateOf, VOID_COUNTER, withState } from "./record.js";
import { settle } from "./settle.js";

/** What a ring answers in place of a record's address. */
export const enum Miss {
  Empty = 0,
  Full = -1,
  Closed = -2,
  NoMemory = -3,
}

/** A consumer's cursor: it rests on the oldest record that nobody has taken. */
export class Head extends Cursor {
  #skipped = false;

  constructor(arena: Arena, ring: RingId, pin = Pin.Take) {
    super(arena, ring, RingWord.Head, pin);
  }

  /** Walks past taken records. Returns the header at the head: 0 if there is none yet, End if there never will be. */
  front(): number {
    if (!this.enter()) return State.End;
    for (;;) {
      const header = Atomics.load(this.words, this.at);
      const state = stateOf(header);
      if (state >= State.Held) this.#passTaken(header);
      else if (state !== State.Jump) return header;
      else if (!this.#leave(header)) return State.End;
    }
  }

  /** False only if the ring is open, and has nothing that could be taken now. */
  mayHaveWork(): boolean {
    const header = this.front();
    return header !== 0 && stateOf(header) !== State.Claimed;
  }

  /** No taken record is ever put back, so plain reads will do. */
  #passTaken(first: number): void {
    for (let header = first; stateOf(header) >= State.Held; header = this.words[this.at]) this.step(header);
  }

  /**
   * Takes the oldest message by writing this thread's slot and `state` into its header. The record stays where it
   * is, and keeps its chunk alive, until it is settled. Its position in the ring is `count - 1`.
   * One that costs more than `maxCost` is left, and the answer is Full.
   *
   * Taken as Settled, it is not counted, and only this cursor's pin keeps it readable. One with a blob is Held instead.
   */
  take(
    state: State.Held | State.Running | State.Dropping | State.Settled,
    maxCost = 2 ** 30,
  ): number | Miss.Empty | Miss.Full | Miss.Closed {
    for (;;) {
      // A plain read will do for a header that the CAS is about to check.
      let header = this.pinned ? this.words[this.at] : 0;
      if (stateOf(header) !== State.Ready) header = this.front();
      const found = stateOf(header);
      // A claim holds up the records behind it. Its producer notifies when it publishes, or its repairer does.
      if (found !== State.Ready && found !== State.Void)
        return found === State.End ? Miss.Closed : Miss.Empty;
      if (found === State.Ready && costOf(header) > maxCost) return Miss.Full;
      const record = this.at;
      const next =
        found === State.Void ? State.Skipping : header < 0 && state === State.Settled ? State.Held : state;
      const taken = withState(header, next, this.arena.threadSlot);
      const won = Atomics.compareExchange(this.words, record, header, taken) === header;
      this.step(header);

      if (!won) {
        this.lostRaces = (this.lostRaces + 1) & 0xffff;
        continue;
      }
      if (found === State.Ready) return record;
      settle(this.arena, record, VOID_COUNTER);
      this.#skipped = true;
    }
  }

  /** True, once, after `take` has skipped a void. That makes room too. */
  hasSkipped(): boolean {
    const skipped = this.#skipped;
    this.#skipped = false;
    return skipped;
  }

  /** Every thread that reaches a Jump does all of this, so it does not matter if one of them dies. */
  #leave(jump: number): boolean {
    // The tail first: no anchor may point at a chunk that can be freed.
    this.advance(RingWord.Tail, jump);
    Atomics.store(this.words, this.chunk + ChunkWord.Passed, 1);
    this.advance(RingWord.Head, jump);
    retire(this.arena, this.chunk);
    return this.seek();
  }
}
