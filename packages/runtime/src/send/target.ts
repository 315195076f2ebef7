import { duration, RingstageError, show } from "@ringstage/base";
import type { Id } from "#api";
import { Counter, MAIN, Miss, RingCount, SHED, type Shared } from "#mailbox";
import type { Caller } from "./caller.js";
import { type PendingSend, pendingSend } from "./pending-send.js";
import type { Route } from "./route.js";
import type { WaitingCall } from "./send-waiter.js";

/** What differs between sending to an actor and to a topic. */
export interface Target extends WaitingCall {
  readonly id: Id;
  readonly name: string;
  /** Undefined for a topic. */
  readonly route?: Route;
  /** If there is no room, it returns the sends that would have to wait. Their payloads are valid until the next send. */
  offer(sender: Caller, message: unknown): "ok" | "dropped" | "closed" | PendingSend[];
  admits(sender: Caller): boolean;
  closed(): RingstageError;
  refused(): void;
  /** The actors that a send would go to or, with `flushing`, those that a flush must cover. */
  routes(flushing: boolean): readonly Route[];
}

/** Tells to one actor. */
export class ActorTarget implements Target {
  readonly id: Id = this.route.id;

  constructor(readonly route: Route) {}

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
    const due = deps.clock.now() + this.delayMs;
    const payload = route.encode(message, sender.withBuffers, { due, routingKey });
    const record = lane.offer(payload);
    return record > 0 ? "ok" : record === Miss.Full ? [pendingSend(lane, routingKey, payload)] : "closed";
  }
}
