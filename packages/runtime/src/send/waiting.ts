import { joinBacklog, type Link, type List, leaveBacklog, Patience, show, type Wait } from "@ringstage/base";
import type { Copy } from "@ringstage/queue/memory";
import type { Spot, Staged } from "@ringstage/queue/ring";
import { SeatCount } from "../mailbox/status.js";
import { Tally } from "../mailbox/tally.js";
import type { Lane } from "./lane.js";
import type { Outbox } from "./outbox.js";
import { Blocked } from "./owner.js";
import { costOfWaiting, lacksRoom, type Part } from "./parts.js";
import type { Route } from "./route.js";
import type { Sender } from "./sender.js";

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
  /** It has failed or given up. */
  refused?(reason: unknown): void;
}

/**
 * A call that waits its turn in one or more lanes. It goes when it is first in all of them. Calls join
 * their lanes in one step, so the lines agree on their order and the oldest call is never held up.
 */
export class Waiting extends Blocked {
  readonly #outbox: Outbox;
  readonly patience: Patience | undefined;

  /** The payloads of `parts` are copies, from `keep`. */
  constructor(
    { outbox, owner }: Sender,
    readonly call: WaitingCall,
    readonly parts: readonly Part[],
    readonly resolve: (() => void) | undefined = undefined,
    readonly reject?: (reason: unknown) => void,
    wait?: Wait,
  ) {
    super(owner, outbox.current);
    const { status, seat, clock } = outbox.site;
    const cost = costOfWaiting(parts);
    joinBacklog(cost);
    status.add(seat, SeatCount.WaitingBytes, cost);
    for (const cargo of parts[0].payload.cargo ?? []) cargo.wait();
    this.#outbox = outbox;
    for (const part of parts) part.link = this.#join(part.lane);
    this.patience = wait && new Patience(this, wait, clock);
    status.add(seat, SeatCount.Sends, 1);
    outbox.waiting.add(this);
    outbox.sweeper.start();
  }

  get waitingFor(): string {
    const names = this.parts.flatMap(({ lane, link }) => (link ? show(lane.route.name) : []));
    return `room at ${names.join(" and ")}`;
  }

  /** The lanes whose workers have to take a message before it can end. */
  waitsOn(): Lane[] {
    const lanes = this.parts.flatMap((part) => {
      if (part.link === undefined) return [];
      const first = this.#lineOf(part.lane).first as Waiting;
      // A publish ahead of us may be waiting for some other actor altogether.
      if (first !== this && !this.call.watches) return first.waitsOn();
      return part.place === undefined || lacksRoom(part) ? [part.lane] : [];
    });
    return [...new Set(lanes)];
  }

  /** Moves from a lane that a `scale` has retired. A call with no message has no new lane, and is let go. */
  follow(route: Route): void {
    const part = this.parts.find(({ lane, link }) => link && lane.route === route && lane.retired);
    if (part === undefined || this.call.watches) return;
    if (part.place === undefined) {
      if (this.leave()) this.resolve?.();
      return;
    }
    const lane = route.laneAt(part.place);
    // Join, then leave, so that a drain never finds it in neither.
    const link = this.#join(lane);
    this.#leaveLane(part);
    part.lane = lane;
    part.link = link;
  }

  /** True if it has left the line. */
  advance(): boolean {
    const { call, parts } = this;
    for (const part of parts) if (part.link && call.needs?.(part.lane) === false) this.#leaveLane(part);
    for (const { lane, link } of parts) if (link && this.#lineOf(lane).first !== this) return false;
    try {
      if (!call.attempt(parts)) return false;
    } catch (error) {
      this.giveUp(error);
      return true;
    }
    this.leave();
    this.resolve?.();
    return true;
  }

  giveUp(reason: unknown): void {
    if (!this.leave()) return;
    this.call.refused?.(reason);
    this.reject?.(reason);
  }

  /** False if it had left already. */
  leave(): boolean {
    const { waiting, site } = this.#outbox;
    if (!waiting.delete(this)) return false;
    const cost = costOfWaiting(this.parts);
    leaveBacklog(cost);
    site.status.add(site.seat, SeatCount.WaitingBytes, -cost);
    for (const cargo of this.parts[0].payload.cargo ?? []) cargo.endWait();
    this.patience?.end();
    for (const part of this.parts) {
      if (part.place !== undefined) (part.payload as Copy | Staged).release();
      if (part.link !== undefined) this.#leaveLane(part);
    }
    return true;
  }

  #join(lane: Lane): Link<Waiting> {
    const line = this.#lineOf(lane);
    if (line === lane.line && line.size === 0) this.#outbox.lines.add(lane);
    this.#count(lane, 1);
    this.#outbox.loop.wake(lane);
    return line.push(this);
  }

  #leaveLane(part: Part): void {
    const { lane } = part;
    const line = this.#lineOf(lane);
    line.remove(part.link as Link<Waiting>);
    part.link = undefined;
    this.#count(lane, -1);
    // Whoever is next there was waiting for us, and no signal will say that we have gone.
    if (line.size > 0) this.#outbox.loop.wake(lane);
    else if (line === lane.line) this.#outbox.lines.delete(lane);
  }

  #lineOf(lane: Lane): List<Waiting> {
    return this.call.watches ? lane.watchers : lane.line;
  }

  /** A drain and a stop wait for these. The count falls only after the message is in the ring. */
  #count(lane: Lane, change: number): void {
    const { arena, status, seat } = this.#outbox.site;
    if (this.call.watches) return;
    status.add(seat, SeatCount.Waiting, change);
    if (arena.isCurrent(lane.ring)) arena.add(lane.ring.id, Tally.Waiting, change);
  }
}
