import { type Link, NOT_YET, Patience, show, type Wait, Waiter, type WaitQueue } from "@ringstage/base";
import type { Copy } from "@ringstage/queue/memory";
import { SeatCount, type Shared, type Spot, type Staged, Tally, UNBLOCKED } from "#mailbox";
import type { Loop } from "#schedule";
import type { Blocked, Callers, Owner } from "./caller.js";
import type { Lane } from "./lane.js";
import { costOfWaiting, type Part } from "./pending-send.js";
import type { Route } from "./route.js";

/** What a call does when its turn comes. A million may wait, so all the tells to one target share one of these. */
export interface WaitingCall {
  /** It only watches the lane, as a flush does, and holds up no send. */
  readonly watches?: boolean;
  /** True once it has succeeded. It may throw. */
  attempt(parts: readonly Part[]): boolean;
  /** Whether it still needs the lane. */
  needs?(lane: Lane): boolean;
  /** The record whose end it is watching for. */
  watched?(): Spot | undefined;
  /** Runs if it fails or gives up. */
  refused?(reason: unknown): void;
}

export interface WaitingDeps
  extends Shared<"seat" | "clock" | "status" | "switchboard" | "rings" | "counters"> {
  readonly loop: Loop;
  readonly callers: Callers;
  readonly waiting: { readonly all: Set<Waiting>; readonly lanes: Set<Lane> };
  readonly sweeper: { start(): void };
}

/**
 * A call that waits its turn in one or more lanes. It goes when it is first in all of them. A call joins all its lanes
 * in one step, so their queues agree on the order, and the oldest call is never held up.
 */
export class Waiting extends Waiter implements Blocked {
  readonly owner: Owner | undefined;
  readonly since: number;
  readonly #deps: WaitingDeps;

  /** The payloads are copies, from `WaitingSends.keep`. An ask has its own promise, and gives no `resolve`. */
  constructor(
    deps: WaitingDeps,
    owner: Owner | undefined,
    readonly call: WaitingCall,
    readonly parts: readonly Part[],
    resolve?: () => void,
    reject?: (reason: unknown) => void,
    wait?: Wait,
  ) {
    const cost = costOfWaiting(parts);
    super(cost, resolve, reject);
    const { status, seat, clock, callers, waiting, sweeper } = deps;
    this.owner = callers.current ?? owner;
    this.since = this.owner?.started ?? 0;
    this.#deps = deps;
    status.add(seat, SeatCount.WaitingBytes, cost);
    for (const cargo of parts[0].payload.cargo ?? []) cargo.wait();
    for (const part of parts) part.link = this.#join(part.lane);
    this.patience = wait && new Patience(this, wait, clock);
    status.add(seat, SeatCount.Sends, 1);
    waiting.all.add(this);
    sweeper.start();
  }

  get waitingFor(): string {
    const names = this.parts.flatMap(({ lane, link }) => (link ? show(lane.route.name) : []));
    return `room at ${names.join(" and ")}`;
  }

  /** The lanes whose workers have to take a message before this call can end. */
  waitsOn(): Lane[] {
    const lanes = this.parts.flatMap(({ lane, link, place, payload }) => {
      if (link === undefined) return [];
      const first = this.#queueOf(lane).first as Waiting;
      // A publish ahead of us may be waiting for some other actor altogether.
      if (first !== this && !this.call.watches) return first.waitsOn();
      return place === undefined || lane.lacksRoom(payload) ? [lane] : [];
    });
    return [...new Set(lanes)];
  }

  /** Moves out of a lane that a `scale` has replaced. A call with no message has no new lane, and is resolved. */
  follow(route: Route): void {
    const part = this.parts.find(({ lane, link }) => link && lane.route === route && lane.retired);
    if (part === undefined || this.call.watches) return;
    if (part.place === undefined) {
      if (this.leave()) this.resolve?.(undefined as never);
      return;
    }
    const lane = route.laneAt(part.place);
    // Join, then leave, so that a drain never finds it in neither.
    const link = this.#join(lane);
    this.#leaveLane(part);
    part.lane = lane;
    part.link = link;
  }

  override giveUp(reason: unknown): void {
    if (!this.leave()) return;
    this.call.refused?.(reason);
    this.reject?.(reason);
  }

  protected tryNow(): undefined | typeof NOT_YET {
    const { call, parts } = this;
    for (const part of parts) if (part.link && call.needs?.(part.lane) === false) this.#leaveLane(part);
    for (const { lane, link } of parts) if (link && this.#queueOf(lane).first !== this) return NOT_YET;
    return call.attempt(parts) ? undefined : NOT_YET;
  }

  protected unlink(): void {
    const { waiting, status, seat, switchboard } = this.#deps;
    waiting.all.delete(this);
    status.add(seat, SeatCount.WaitingBytes, -(this.cost as number));
    for (const cargo of this.parts[0].payload.cargo ?? []) cargo.endWait();
    for (const part of this.parts) {
      if (part.place !== undefined) (part.payload as Copy | Staged).release();
      if (part.link !== undefined) this.#leaveLane(part);
    }
    switchboard.raise(UNBLOCKED);
  }

  #join(lane: Lane): Link<Waiter> {
    const queue = this.#queueOf(lane);
    if (queue === lane.line && queue.size === 0) this.#deps.waiting.lanes.add(lane);
    this.#count(lane, 1);
    this.#deps.loop.wake(lane);
    return queue.push(this);
  }

  #leaveLane(part: Part): void {
    const { lane } = part;
    const queue = this.#queueOf(lane);
    queue.remove(part.link as Link<Waiter>);
    part.link = undefined;
    this.#count(lane, -1);
    // The next call there was waiting for this one, and no ring will signal that it has gone.
    if (queue.size > 0) this.#deps.loop.wake(lane);
    else if (queue === lane.line) this.#deps.waiting.lanes.delete(lane);
  }

  #queueOf(lane: Lane): WaitQueue {
    return this.call.watches ? lane.watchers : lane.line;
  }

  /** A drain and a stop wait for these counts. They fall only after the message is in the ring. */
  #count(lane: Lane, change: number): void {
    const { rings, counters, status, seat } = this.#deps;
    if (this.call.watches) return;
    status.add(seat, SeatCount.Waiting, change);
    if (rings.isCurrent(lane.ring)) counters.add(lane.ring.id, Tally.Waiting, change);
  }
}
