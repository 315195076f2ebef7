import { sum } from "@ringstage/base";
import type { Stats } from "#api";
import { layoutsOf, type MailboxAddress, SHARED_LANE } from "./address.js";
import { Counter, RingCount } from "./counters.js";
import { END_COUNTERS, type Meter } from "./meter.js";
import type { Rings } from "./rings.js";

/** An actor's stats, from the meter of all its rings. */
export function readStats(
  rings: Rings,
  meter: Meter,
  address: MailboxAddress | undefined,
  now: number,
): Omit<Stats, "restarts" | "workers"> {
  // Read in the reverse of a message's path, so that no difference comes out negative.
  const [voids, done, failed, dead, dropped, deferred] = END_COUNTERS.map((counter) => meter.total(counter));
  const [shed, returned, deadLettered] = [RingCount.Shed, RingCount.Returned, RingCount.DeadLettered].map(
    (count) => meter.count(count),
  );
  const { taken, claimed } = meter;
  return {
    accepted: claimed - voids + shed - returned,
    done,
    failed,
    dead: dead + deadLettered,
    dropped: dropped + shed,
    queued: claimed - taken + Math.max(0, deferred - returned - deadLettered),
    inFlight: taken - voids - done - failed - dead - dropped - deferred,
    refused: meter.count(RingCount.Refused),
    spilled:
      deferred - (address === undefined ? 0 : rings.arena.total(address.delayRing.id, Counter.Deferred)),
    oldestMs: meter.oldestMs(now),
    lanes: address === undefined ? {} : readLanes(rings, address, done),
    batches: {
      count: meter.count(RingCount.ByCount),
      bytes: meter.count(RingCount.ByBytes),
      time: meter.count(RingCount.ByTime),
      pressure: meter.count(RingCount.ByPressure),
      drain: meter.count(RingCount.ByDrain),
    },
  };
}

function readLanes(rings: Rings, address: MailboxAddress, done: number): Stats["lanes"] {
  const lanes = new Map(
    [...(address.past?.doneByLane ?? [])].map(([name, count]) => [name, { queued: 0, done: count }]),
  );
  for (const [name, lane] of layoutsOf(address).flatMap((layout) => rings.laneMeters(address, layout))) {
    const row = lanes.getOrInsert(name, { queued: 0, done: 0 });
    row.queued += lane.deferredCount - lane.taken + lane.claimed;
    row.done += lane.doneForName;
  }
  // The shared lane also counts for the values that have lost their lanes, so that the lanes add up to the whole.
  const unlisted = done - sum(lanes.values(), (lane) => lane.done);
  const shared = lanes.get(SHARED_LANE);
  if (shared !== undefined) shared.done += Math.max(0, unlisted);
  return Object.fromEntries(lanes);
}
