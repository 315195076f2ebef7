import { duration, RingstageError, show } from "@ringstage/base";
import { Miss } from "@ringstage/queue/ring";
import type { Extras } from "../mailbox/envelope.js";
import { MAIN } from "../mailbox/site.js";
import { RingCount, Tally } from "../mailbox/tally.js";
import { ActorTarget } from "./actor-target.js";
import { type Part, partIn } from "./parts.js";
import type { Route } from "./route.js";
import type { Sender } from "./sender.js";

const MAX_DELAYED = 1_000_000;
const MAX_DELAYED_BYTES = 256 * 1024 * 1024;

export function assertRoomForDelay({ outbox, annex, name }: Route): void {
  const { arena, ringCounts } = outbox.site;
  const held = arena.get(MAIN, annex.ring.id, Tally.Waiting);
  const bytes = ringCounts.get(annex.ring.id, RingCount.HeldBytes);
  if (held < MAX_DELAYED && bytes < MAX_DELAYED_BYTES) return;
  const problem = `${show(name)} has ${held} delayed messages (${bytes} bytes) already; keep longer schedules in a database`;
  throw new RingstageError("ERR_OVERLOADED", problem);
}

/** A delayed message is accepted into the actor's annex, and the supervisor keeps it from there. */
export class DelayedTarget extends ActorTarget {
  constructor(
    route: Route,
    readonly delayMs: number,
  ) {
    super(route);
  }

  override offer(sender: Sender, message: unknown): "ok" | "closed" | Part[] {
    const { route } = this;
    const { clock } = route.outbox.site;
    duration(this.delayMs, "options.delayMs");
    if (!route.admits(sender.owner)) return "closed";
    const lane = route.annex;
    assertRoomForDelay(route);
    const place = route.placeOf(message);
    const extras: Extras = { due: clock.now() + this.delayMs, place };
    const payload = route.outbox.annotate(route.format.encode(message, sender.moving), extras);
    const record = lane.offer(payload, route.outbox.tellMark);
    return record > 0 ? "ok" : record === Miss.Full ? [partIn(lane, place, payload)] : "closed";
  }
}
