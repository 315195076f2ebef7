import { Head, type Miss } from "./head.js";
import { State, stateOf, withState } from "./record.js";
import { settle, settlePlainly } from "./settle.js";

/** The cursor of a ring's only consumer, which has nobody to race and no producer waiting for room. */
export class SoleHead extends Head {
  /** As `take`, with a plain write. */
  next(): number | Miss.Empty | Miss.Full | Miss.Closed {
    const header = this.front();
    if (stateOf(header) !== State.Ready) return stateOf(header) === State.Void ? this.take(State.Held) : 0;
    const record = this.at;
    this.words[record] = withState(header, State.Held, this.arena.threadSlot);
    this.step(header);
    return record;
  }

  /** The caller must go on to call `next`: this cursor retires the chunk as it leaves, and pins it until then. */
  settle(record: number, counter: number): void {
    const { arena } = this;
    const isHere = record > this.chunk && record < this.at && this.pinned;
    if (isHere && this.words[record] > 0)
      settlePlainly(arena, record, arena.counterIndex(arena.threadSlot, this.ring, counter));
    else settle(arena, record, counter);
  }
}
