import { Miss, type RingstageError, show } from "#queue";
import type { Id } from "../contract/control.js";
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
    return lane.outdated ? this.offer(sender, message) : [{ lane, place, payload }];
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
