import { Gauge, type RingId } from "@ringstage/queue/ring";
import type { Stats } from "../api/ref.js";
import { allRings, type Layout, type MailboxAddress, type Past, ringsOfLane } from "./address.js";
import { ageOf } from "./envelope.js";
import { fixedLanes, SHARED_LANE } from "./lane-names.js";
import type { Site } from "./site.js";
import { RingCount, Tally } from "./tally.js";

const ENDINGS = [Tally.Void, Tally.Done, Tally.Failed, Tally.Dead, Tally.Dropped, Tally.Moved];

/** Reads the counts of some rings from shared memory, on any thread, without stopping any other. */
export class Meter {
  readonly #gauges: Gauge[];

  constructor(
    readonly site: Site,
    readonly rings: readonly RingId[],
    readonly past?: Past,
  ) {
    this.#gauges = rings.map((ring) => new Gauge(site.arena, ring));
  }

  /** Whether a later actor has taken over the counters. */
  get superseded(): boolean {
    return this.#gauges.length === 0 || this.#gauges.some((gauge) => gauge.superseded);
  }

  total(tally: Tally): number {
    return this.rings.reduce(
      (sum, ring) => sum + this.site.arena.total(ring.id, tally),
      this.past?.tallies[tally] ?? 0,
    );
  }

  count(count: RingCount): number {
    return this.rings.reduce(
      (sum, ring) => sum + this.site.ringCounts.get(ring.id, count),
      this.past?.counts[count] ?? 0,
    );
  }

  /** Records that have ended. Read it before `claimed`: if the two are equal, there was a moment with none left. */
  get ended(): number {
    return ENDINGS.reduce((sum, tally) => sum + this.total(tally), 0);
  }

  get taken(): number {
    return this.#gauges.reduce((sum, gauge) => sum + gauge.taken, this.past?.claimed ?? 0);
  }

  get claimed(): number {
    return this.#gauges.reduce((sum, gauge) => sum + gauge.claimed, this.past?.claimed ?? 0);
  }

  /** Messages that the supervisor holds, on disk or until they are due. */
  get inCustody(): number {
    const left = this.count(RingCount.Returned) + this.count(RingCount.Stranded);
    return this.total(Tally.Moved) - left;
  }

  /** Of a lane: those that were done since its present value has had it. */
  get doneForName(): number {
    const before = this.count(RingCount.DoneBefore);
    return this.total(Tally.Done) - before;
  }

  /** Each ring's count of records, if there was a moment when all had ended and no send was waiting. */
  emptyAt(): number[] | undefined {
    if (this.#gauges.some(({ oldest }) => oldest !== 0)) return undefined;
    const { ended } = this;
    if (this.total(Tally.Waiting) > 0) return undefined;
    const counts = this.#gauges.map(({ claimed }) => claimed);
    return counts.reduce((sum, count) => sum + count) === ended ? counts : undefined;
  }

  get oldestMs(): number {
    const { arena, clock } = this.site;
    return this.#gauges.reduce(
      (most, { oldest }) => Math.max(most, oldest && ageOf(arena, oldest, clock.now())),
      0,
    );
  }
}

export function meterOf(site: Site, address: MailboxAddress | undefined): Meter {
  return new Meter(site, address === undefined ? [] : allRings(address), address?.past);
}

/** A meter for each lane of a layout that has a name. */
export function laneMeters(
  site: Site,
  address: MailboxAddress,
  layout: Layout,
): [name: string, meter: Meter][] {
  const names = fixedLanes(address.lanes);
  return layout.partitions[0].flatMap(({ ring }, lane) => {
    const name = names[lane] ?? site.status.nameOf(ring.id);
    return name === undefined ? [] : [[name, new Meter(site, ringsOfLane(layout, lane))]];
  });
}

export function readStats(
  meter: Meter,
  address: MailboxAddress | undefined,
): Omit<Stats, "restarts" | "workers"> {
  const { site } = meter;
  // In the reverse of a message's path, so that no difference comes out negative.
  const [voids, done, failed, dead, dropped, moved] = ENDINGS.map((tally) => meter.total(tally));
  const [shed, returned, stranded] = [RingCount.Shed, RingCount.Returned, RingCount.Stranded].map((count) =>
    meter.count(count),
  );
  const { taken, claimed } = meter;
  const lanes = new Map(
    [...(address?.past?.doneByLane ?? [])].map(([name, count]) => [name, { queued: 0, done: count }]),
  );
  for (const layout of [address?.previous, address?.layout]) {
    for (const [name, lane] of address && layout ? laneMeters(site, address, layout) : []) {
      const sum = lanes.get(name) ?? { queued: 0, done: 0 };
      lanes.set(name, {
        queued: sum.queued + lane.inCustody - lane.taken + lane.claimed,
        done: sum.done + lane.doneForName,
      });
    }
  }
  const shared = lanes.get(SHARED_LANE);
  // It answers for the values that have given up their lanes, so that the lanes add up to the whole.
  if (shared !== undefined)
    shared.done += Math.max(
      0,
      [...lanes.values()].reduce((rest, lane) => rest - lane.done, done),
    );
  return {
    accepted: claimed - voids + shed - returned,
    done,
    failed,
    dead: dead + stranded,
    dropped: dropped + shed,
    queued: claimed - taken + Math.max(0, moved - returned - stranded),
    inFlight: taken - voids - done - failed - dead - dropped - moved,
    refused: meter.count(RingCount.Refused),
    spilled: moved - (address === undefined ? 0 : site.arena.total(address.annex.id, Tally.Moved)),
    oldestMs: meter.oldestMs,
    lanes: Object.fromEntries(lanes),
    batches: {
      count: meter.count(RingCount.ByCount),
      bytes: meter.count(RingCount.ByBytes),
      time: meter.count(RingCount.ByTime),
      pressure: meter.count(RingCount.ByPressure),
      drain: meter.count(RingCount.ByDrain),
    },
  };
}
