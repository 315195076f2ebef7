import { duration, Miss, RingstageError, show } from "#queue";
import type { Id } from "../contract/control.js";
import type { Extras } from "../mailbox/envelope.js";
import { MAIN } from "../mailbox/site.js";
import { Tally } from "../mailbox/tally.js";
import { SHED } from "./lane.js";
import { offerAll, type Part } from "./parts.js";
import type { Route } from "./route.js";
import type { Sender } from "./sender.js";
import type { Target } from "./sink.js";

/** Tells to one actor. */
export class ActorTarget implements Target {
  constructor(readonly route: Route) {}

  get id(): Id {
    return this.route.id;
  }

  get name(): string {
    return show(this.route.name);
  }

  offer(sender: Sender, message: unknown): "ok" | "dropped" | "closed" | Part[] {
    const { route } = this;
    if (!route.admits(sender.owner)) return "closed";
    const place = route.placeOf(message);
    const lane = route.laneAt(place);
    const payload = route.outbox.annotate(route.format.encode(message, sender.moving));
    const record = lane.offer(payload, route.outbox.tellMark);
    if (record > 0) return "ok";
    if (record !== Miss.Full) return record === SHED ? "dropped" : "closed";
    return lane.retired || route.stale ? this.offer(sender, message) : [{ lane, place, payload }];
  }

  retry(parts: readonly Part[]): boolean {
    const records = offerAll(this.route.outbox, parts, this.route.outbox.tellMark);
    if (records?.[0] === Miss.Closed) throw this.closed();
    return records !== undefined;
  }

  needs(): boolean {
    return true;
  }

  admits(sender: Sender): boolean {
    return this.route.admits(sender.owner);
  }

  closed(): RingstageError {
    return this.route.closed();
  }

  countRefusal(): void {
    this.route.countRefusal();
  }

  routes(): Route[] {
    return [this.route];
  }
}

const MAX_DELAYED = 1_000_000;
const MAX_DELAYED_BYTES = 256 * 1024 * 1024;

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
    const { arena, clock } = route.outbox.site;
    duration(this.delayMs, "options.delayMs");
    if (!route.admits(sender.owner)) return "closed";
    const lane = route.annex;
    const held = (tally: Tally): number => arena.get(MAIN, lane.ring.id, tally);
    if (held(Tally.Waiting) >= MAX_DELAYED || held(Tally.HeldBytes) >= MAX_DELAYED_BYTES) {
      const problem = `${this.name} has ${held(Tally.Waiting)} delayed messages (${held(Tally.HeldBytes)} bytes) already; keep longer schedules in a database`;
      throw new RingstageError("ERR_OVERLOADED", problem);
    }
    const place = route.placeOf(message);
    const extras: Extras = { due: clock.now() + this.delayMs, place };
    const payload = route.outbox.annotate(route.format.encode(message, sender.moving), extras);
    const record = lane.offer(payload, route.outbox.tellMark);
    return record > 0 ? "ok" : record === Miss.Full ? [{ lane, place, payload }] : "closed";
  }
}
