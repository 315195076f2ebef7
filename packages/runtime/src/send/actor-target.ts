import { type RingstageError, show } from "@ringstage/base";
import type { Id } from "#api";
import { Miss, SHED } from "#mailbox";
import type { Caller } from "./caller.js";
import { type PendingSend, pendingSend } from "./pending-send.js";
import type { Route } from "./route.js";
import type { Target } from "./target.js";

/** Tells to one actor. */
export class ActorTarget implements Target {
  constructor(readonly route: Route) {}

  get id(): Id {
    return this.route.id;
  }

  get name(): string {
    return show(this.route.name);
  }

  offer(sender: Caller, message: unknown): "ok" | "dropped" | "closed" | PendingSend[] {
    const { route } = this;
    if (!route.admits(sender.worker)) return "closed";
    const routingKey = route.routingKeyOf(message);
    const payload = route.encode(message, sender.withBuffers);
    const lane = route.laneAt(routingKey);
    const record = lane.offer(payload);
    if (record > 0) return "ok";
    if (record !== Miss.Full) return record === SHED ? "dropped" : "closed";
    return lane.outdated ? this.offer(sender, message) : [pendingSend(lane, routingKey, payload)];
  }

  tryNow([send]: readonly PendingSend[]): boolean {
    const record = send.lane.send(send.payload);
    if (record === Miss.Closed) throw this.closed();
    return record !== Miss.Full;
  }

  admits(sender: Caller): boolean {
    return this.route.admits(sender.worker);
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
