import type { RingId } from "#queue";
import type { LaneRings } from "../mailbox/address.js";
import { Meter } from "../mailbox/meter.js";
import type { Site } from "../mailbox/site.js";
import { RingCount, Tally } from "../mailbox/tally.js";
import type { Lane } from "./lane.js";

/** Keeps 20 bits of a hash, which bounds the sets. */
const SHIFT = 12;

/**
 * The values that may have mail in one partition's shared lane. Their next message has to follow it there.
 * A busy value can keep the lane from ever being empty, so the others are forgotten as it moves.
 */
export class Sharers {
  readonly #meter: Meter;
  readonly #spill: Meter;
  readonly #rings: RingId[];
  /** This thread's values. All mail of the older ones is in the lane by `#clearedAt`, and has ended by `#doneAt`. */
  #newer = new Set<number>();
  #older = new Set<number>();
  #clearedAt = 0;
  #doneAt = Infinity;

  constructor(
    readonly site: Site,
    lanes: readonly LaneRings[],
    shared: number,
    readonly used: () => Lane | undefined,
  ) {
    const { ring, spill } = lanes[shared];
    this.#meter = new Meter(site, [ring]);
    this.#spill = new Meter(site, spill === undefined ? [] : [spill]);
    this.#rings = lanes.map((lane) => lane.ring);
  }

  /** Whether this thread may have mail there for the value. It never says no wrongly. */
  hasOwn(hash: number): boolean {
    if (this.#newer.size + this.#older.size === 0) return false;
    this.#age();
    return this.#newer.has(hash >>> SHIFT) || this.#older.has(hash >>> SHIFT);
  }

  /** Whether any thread has. A later value may have taken the entry, which costs only the order between threads. */
  hasAny(hash: number): boolean {
    const last = this.site.status.lastShared(this.#rings, hash);
    if (last === undefined) return false;
    const { ended } = this.#meter;
    return ((last - ended) | 0) > 0 && ended < this.#accepted;
  }

  /** Comes just before the send. */
  add(hash: number): void {
    this.#newer.add(hash >>> SHIFT);
    this.site.status.setLastShared(this.#rings, hash, this.#accepted + (this.used()?.line.size ?? 0) + 1);
  }

  /** For when the lane has been empty. */
  clear(): void {
    this.#newer.clear();
    this.#older.clear();
  }

  /** The messages that have entered the lane, and those that have spilled and will. */
  get #accepted(): number {
    const through = this.#spill.count(RingCount.Through);
    return this.#spill.claimed - through + this.#meter.claimed;
  }

  /** Only messages that are done count, as a drop or a cancelled ask can end ahead of its turn. */
  #age(): void {
    const { line, cleared } = this.used() as Lane;
    if (this.#older.size === 0) {
      [this.#older, this.#newer] = [this.#newer, this.#older];
      this.#clearedAt = cleared + line.size;
      this.#doneAt = Infinity;
    }
    if (this.#doneAt === Infinity && (line.size === 0 || cleared >= this.#clearedAt)) {
      const { ended } = this.#meter;
      this.#doneAt = this.#accepted - ended + this.#meter.total(Tally.Done);
    }
    if (this.#meter.total(Tally.Done) >= this.#doneAt) this.#older.clear();
  }
}
