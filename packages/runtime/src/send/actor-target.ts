import { type RingstageError, show } from "@ringstage/base";
import { Miss } from "@ringstage/queue/ring";
import type { Id } from "../api/control.js";
import { SHED } from "./lane.js";
import { offerOne, type Part, partIn } from "./parts.js";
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
    const payload = route.outbox.annotate(route.format.encode(message, sender.moving));
    const lane = route.laneAt(place);
    const record = lane.offer(payload, route.outbox.tellMark);
    if (record > 0) return "ok";
    if (record !== Miss.Full) return record === SHED ? "dropped" : "closed";
    return lane.outdated ? this.offer(sender, message) : [partIn(lane, place, payload)];
  }

  attempt([part]: readonly Part[]): boolean {
    const record = offerOne(part, this.route.outbox.tellMark);
    if (record === Miss.Closed) throw this.closed();
    return record !== Miss.Full;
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

  refused(): void {
    this.route.countRefusal();
  }

  routes(): Route[] {
    return [this.route];
  }
}
