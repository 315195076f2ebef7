import { sum } from "@ringstage/base";
import type { Arena } from "@ringstage/queue/memory";
import { Gauge, type RingId } from "@ringstage/queue/ring";
import type { PastCounts } from "./address.js";
import { Counter, RingCount, type RingCounts } from "./counters.js";
import { ageOf } from "./envelope.js";

/** The ways in which a message can end, and those in which a record can. */
export const OUTCOMES: readonly Counter[] = [Counter.Done, Counter.Failed, Counter.Dead, Counter.Dropped];
export const END_COUNTERS: readonly Counter[] = [Counter.Void, ...OUTCOMES, Counter.Deferred];

/** All that a meter can read. */
export interface Reading {
  /** By `Counter`, and by `RingCount`. */
  readonly counters: number[];
  readonly counts: number[];
  taken: number;
  claimed: number;
}

const zeros = (length: number): number[] => Array.from({ length }, () => 0);
const NO_PAST = { counters: zeros(Counter.Length), counts: zeros(RingCount.Length), claimed: 0 };

export interface LaneMeter {
  readonly name: string;
  readonly meter: Meter;
}

/** Reads the counts of some rings from shared memory, on any thread, without stopping any other. */
export class Meter {
  readonly #ids: number[];
  readonly #gauges: Gauge[];

  constructor(
    readonly arena: Arena,
    readonly ringCounts: RingCounts,
    readonly rings: readonly RingId[],
    readonly past?: PastCounts,
  ) {
    this.#ids = rings.map(({ id }) => id);
    this.#gauges = rings.map((ring) => new Gauge(arena, ring));
  }

  /** Whether the rings' numbers, and so their counters, now belong to a later actor. */
  get superseded(): boolean {
    return this.#gauges.length === 0 || this.#gauges.some((gauge) => gauge.superseded);
  }

  total(counter: Counter): number {
    return sum(this.rings, ({ id }) => this.arena.total(id, counter)) + (this.past?.counters[counter] ?? 0);
  }

  count(count: RingCount): number {
    return sum(this.rings, ({ id }) => this.ringCounts.get(id, count)) + (this.past?.counts[count] ?? 0);
  }

  /** It reads in the reverse of a message's path, so that no difference comes out negative. */
  read(): Reading {
    const { counters, counts, claimed } = this.past ?? NO_PAST;
    const reading = { counters: counters.slice(), counts: counts.slice(), taken: claimed, claimed };
    for (const id of this.#ids) this.arena.addTotals(id, reading.counters);
    for (const id of this.#ids) this.ringCounts.addTo(id, reading.counts);
    for (const gauge of this.#gauges) gauge.addTo(reading);
    return reading;
  }

  /** Records that have ended. Read it before `claimed`: if the two are equal, there was a moment with none left. */
  get ended(): number {
    return sum(END_COUNTERS, (counter) => this.total(counter));
  }

  get taken(): number {
    return sum(this.#gauges, ({ taken }) => taken) + (this.past?.claimed ?? 0);
  }

  get claimed(): number {
    return sum(this.#gauges, ({ claimed }) => claimed) + (this.past?.claimed ?? 0);
  }

  /** Messages that a Forwarder keeps, on disk or until they are due. */
  get deferredCount(): number {
    const left = this.count(RingCount.Returned) + this.count(RingCount.DeadLettered);
    return this.total(Counter.Deferred) - left;
  }

  /** Of a lane: the messages that were done since the lane was given to its present value. */
  get doneForName(): number {
    const before = this.count(RingCount.DoneBefore);
    return this.total(Counter.Done) - before;
  }

  /** Each ring's count of records, if there was a moment when all had ended and no send was waiting. */
  emptyAt(): number[] | undefined {
    if (this.#gauges.some(({ oldest }) => oldest !== 0)) return undefined;
    const { ended } = this;
    if (this.total(Counter.Incoming) > 0) return undefined;
    const counts = this.#gauges.map(({ claimed }) => claimed);
    return sum(counts) === ended ? counts : undefined;
  }

  /** The age of the oldest message that has not been taken. */
  oldestMs(now: number): number {
    const ages = this.#gauges.map(({ oldest }) => oldest && ageOf(this.arena, oldest, now));
    return ages.reduce((most, age) => Math.max(most, age), 0);
  }

  /** Whether any of the rings holds that share of its quota. */
  isAbove(share: number): boolean {
    return this.#gauges.some((gauge) => gauge.isAbove(share));
  }
}
