import { duration, RingstageError, show } from "@ringstage/base";
import { MAIN, Miss, RingCount, type Shared, Tally } from "#mailbox";
import { ActorTarget } from "./actor-target.js";
import type { Caller } from "./caller.js";
import { type Part, partIn } from "./pending-send.js";
import type { Route } from "./route.js";

const MAX_DELAYED = 1_000_000;
const MAX_DELAYED_BYTES = 256 * 1024 * 1024;

export type DelayDeps = Shared<"clock" | "counters" | "ringCounts">;

export function assertRoomForDelay({ counters, ringCounts }: DelayDeps, { annex, name }: Route): void {
  const count = counters.get(MAIN, annex.ring.id, Tally.Waiting);
  const bytes = ringCounts.get(annex.ring.id, RingCount.HeldBytes);
  if (count < MAX_DELAYED && bytes < MAX_DELAYED_BYTES) return;
  const problem = `${show(name)} has ${count} delayed messages (${bytes} bytes) already; keep longer schedules in a database`;
  throw new RingstageError("ERR_OVERLOADED", problem);
}

/** Tells with a delay. The message is accepted into the actor's delay ring, from which the supervisor takes it. */
export class DelayedTarget extends ActorTarget {
  constructor(
    readonly deps: DelayDeps,
    route: Route,
    readonly delayMs: number,
  ) {
    super(route);
  }

  override offer(sender: Caller, message: unknown): "ok" | "closed" | Part[] {
    const { route, deps } = this;
    duration(this.delayMs, "options.delayMs");
    if (!route.admits(sender.owner)) return "closed";
    const lane = route.annex;
    assertRoomForDelay(deps, route);
    const place = route.placeOf(message);
    const payload = route.encode(message, sender.moving, { due: deps.clock.now() + this.delayMs, place });
    const record = lane.offer(payload);
    return record > 0 ? "ok" : record === Miss.Full ? [partIn(lane, place, payload)] : "closed";
  }
}
