import { duration, RingstageError, show } from "@ringstage/base";
import { Counter, MAIN, Miss, RingCount, type Shared } from "#mailbox";
import { ActorTarget } from "./actor-target.js";
import type { Caller } from "./caller.js";
import { type PendingSend, pendingSend } from "./pending-send.js";
import type { Route } from "./route.js";

const MAX_DELAYED = 1_000_000;
const MAX_DELAYED_BYTES = 256 * 1024 * 1024;

export type DelayDeps = Shared<"clock" | "counters" | "ringCounts">;

export function assertRoomForDelay({ counters, ringCounts }: DelayDeps, { delayRing, name }: Route): void {
  const count = counters.get(MAIN, delayRing.ring.id, Counter.Incoming);
  const bytes = ringCounts.get(delayRing.ring.id, RingCount.DelayedBytes);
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

  override offer(sender: Caller, message: unknown): "ok" | "closed" | PendingSend[] {
    const { route, deps } = this;
    duration(this.delayMs, "options.delayMs");
    if (!route.admits(sender.worker)) return "closed";
    const lane = route.delayRing;
    assertRoomForDelay(deps, route);
    const routingKey = route.routingKeyOf(message);
    const payload = route.encode(message, sender.withBuffers, {
      due: deps.clock.now() + this.delayMs,
      routingKey,
    });
    const record = lane.offer(payload);
    return record > 0 ? "ok" : record === Miss.Full ? [pendingSend(lane, routingKey, payload)] : "closed";
  }
}
