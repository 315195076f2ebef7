import type { WaitQueue } from "@ringstage/base";
import type { LaneRings, Meter, RingId, Shared } from "#mailbox";
import { Counter, RingCount, SEVERAL, ValueWord } from "#mailbox";

/** Keeps 20 bits of a hash, which bounds the sets. */
const SHIFT = 12;

export type SharedLaneDeps = Shared<"senderId" | "status" | "rings" | "ringCounts">;

/** This thread's writer for a lane, as far as the choice of lanes needs it. */
export interface UsedLane {
  readonly isKnownSettled: boolean;
  readonly senders: WaitQueue;
}

/**
 * The values that may have mail in one partition's shared lane. Their next message has to follow it there.
 * A busy value can keep the lane from ever being empty, so the others are forgotten as it moves.
 * A false yes only keeps a value in the shared lane for longer. There is never a false no.
 */
export class SharedLaneValues {
  readonly #ring: number;
  /** The lane with its spill ring, and the spill ring alone. */
  readonly #meter: Meter;
  readonly #spill: Meter;
  readonly #rings: RingId[];
  /**
   * This thread's values, in two generations. The older values' sends have all stopped waiting once the wait queue has
   * served `#clearedAt` calls, and their messages then lie before position `#olderEnd`.
   */
  #newer = new Set<number>();
  #older = new Set<number>();
  #clearedAt = 0;
  #olderEnd = Infinity;

  constructor(
    readonly deps: SharedLaneDeps,
    lanes: readonly LaneRings[],
    shared: number,
    readonly used: () => UsedLane | undefined,
  ) {
    const { ring, spill } = lanes[shared];
    const spills = spill === undefined ? [] : [spill];
    this.#ring = ring.id;
    this.#meter = deps.rings.meter([ring, ...spills]);
    this.#spill = deps.rings.meter(spills);
    this.#rings = lanes.map((lane) => lane.ring);
  }

  /** Whether this thread may have mail there for the value. */
  hasOwn(hash: number): boolean {
    if (this.#newer.size + this.#older.size === 0) return false;
    this.#age();
    return this.#newer.has(hash >>> SHIFT) || this.#older.has(hash >>> SHIFT);
  }

  /** Whether another thread may have mail there for the value. That includes a dead thread which this one replaced. */
  hasOthers(hash: number): boolean {
    const { status, senderId } = this.deps;
    const entry = status.valueEntryOf(this.#rings, hash);
    const known = status.valueWord(entry, ValueWord.Hash);
    if (known !== hash && known !== SEVERAL) return false;
    if (status.valueWord(entry, ValueWord.SenderId) === senderId) return false;
    return this.#isUnsettled(status.valueWord(entry, ValueWord.End));
  }

  /** Call it just before the send. An entry for unsettled mail is only widened, so a death between two writes loses nothing. */
  add(hash: number): void {
    const { status, senderId } = this.deps;
    const entry = status.valueEntryOf(this.#rings, hash);
    const last = status.valueWord(entry, ValueWord.End);
    const inUse = this.#isUnsettled(last);
    const end = this.#end + 1;
    this.#newer.add(hash >>> SHIFT);
    if (status.valueWord(entry, ValueWord.Hash) !== hash)
      status.setValueWord(entry, ValueWord.Hash, inUse ? SEVERAL : hash);
    if (status.valueWord(entry, ValueWord.SenderId) !== senderId)
      status.setValueWord(entry, ValueWord.SenderId, inUse ? SEVERAL : senderId);
    if (!inUse || ((end - last) | 0) > 0) status.setValueWord(entry, ValueWord.End, end);
  }

  /** Call it when all that this thread sent there is settled. */
  clear(): void {
    this.#newer.clear();
    this.#older.clear();
  }

  /** The lane's count once all spilled and waiting messages are in it. Read in the order of a message's path, so none is missed. */
  get #end(): number {
    const leftSpillRing = this.#spill.ended;
    return this.#meter.total(Counter.Incoming) - leftSpillRing + this.#meter.claimed;
  }

  get #settledTo(): number {
    return this.deps.ringCounts.get(this.#ring, RingCount.SettledTo);
  }

  /** An end can lie past the lane's last record, as when a waiting send was cancelled. */
  #isUnsettled(end: number): boolean {
    return ((end - this.#settledTo) | 0) > 0 && this.#meter.emptyAt() === undefined;
  }

  #age(): void {
    const { senders } = this.used() as UsedLane;
    if (this.#older.size === 0) {
      [this.#older, this.#newer] = [this.#newer, this.#older];
      this.#clearedAt = senders.served + senders.size;
      this.#olderEnd = Infinity;
    }
    if (this.#olderEnd === Infinity && (senders.size === 0 || senders.served >= this.#clearedAt))
      this.#olderEnd = this.#end;
    if (this.#settledTo >= this.#olderEnd) this.#older.clear();
  }
}
