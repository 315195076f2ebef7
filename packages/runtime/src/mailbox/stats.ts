import { sum } from "@ringstage/base";
import type { Stats } from "#api";
import { SHARED_LANE } from "./address.js";
import { Counter, RingCount } from "./counters.js";
import type { LaneMeter, Meter } from "./meter.js";

/** The meters of an actor's mailbox. */
export interface Meters {
  /** Of all its rings. */
  readonly whole: Meter;
  readonly delayRing: Meter;
  /** Of each lane that has a name. While a keyed actor scales, a name comes twice. */
  readonly lanes: readonly LaneMeter[];
  /** The actor has no `lanes` option. */
  readonly hasOneLane: boolean;
}

export function readStats(meters: Meters, now: number, restarts: number, workers: number): Stats {
  const { whole: meter } = meters;
  const { counters, counts, taken, claimed } = meter.read();
  const voids = counters[Counter.Void];
  const done = counters[Counter.Done];
  const failed = counters[Counter.Failed];
  const dead = counters[Counter.Dead];
  const dropped = counters[Counter.Dropped];
  const deferred = counters[Counter.Deferred];
  const shed = counts[RingCount.Shed];
  const returned = counts[RingCount.Returned];
  const deadLettered = counts[RingCount.DeadLettered];
  const queued = claimed - taken + Math.max(0, deferred - returned - deadLettered);
  return {
    accepted: claimed - voids + shed - returned,
    done,
    failed,
    dead: dead + deadLettered,
    dropped: dropped + shed,
    queued,
    inFlight: taken - voids - done - failed - dead - dropped - deferred,
    refused: counts[RingCount.Refused],
    spilled: deferred && Math.max(0, deferred - meters.delayRing.total(Counter.Deferred)),
    oldestMs: claimed === taken ? 0 : meter.oldestMs(now),
    lanes: meters.hasOneLane && queued === 0 ? { default: { queued, done } } : readLanes(meters, done),
    batches: {
      count: counts[RingCount.ByCount],
      bytes: counts[RingCount.ByBytes],
      time: counts[RingCount.ByTime],
      pressure: counts[RingCount.ByPressure],
      drain: counts[RingCount.ByDrain],
    },
    restarts,
    workers,
  };
}

function readLanes({ whole, lanes }: Meters, done: number): Stats["lanes"] {
  const rows = new Map<string, { queued: number; done: number }>();
  for (const [name, count] of whole.past?.doneByLane ?? []) rows.set(name, { queued: 0, done: count });
  for (const { name, meter } of lanes) {
    const row = rows.getOrInsert(name, { queued: 0, done: 0 });
    row.queued += meter.deferredCount - meter.taken + meter.claimed;
    row.done += meter.doneForName;
  }
  // The shared lane also counts for the values that have lost their lanes, so that the lanes add up to the whole.
  const unlisted = done - sum(rows.values(), (row) => row.done);
  const shared = rows.get(SHARED_LANE);
  if (shared !== undefined) shared.done += Math.max(0, unlisted);
  return Object.fromEntries(rows);
}
