import { WaitQueue } from "@ringstage/base";
import type { RawRecord } from "@ringstage/queue/codec";
import type { Payload } from "@ringstage/queue/memory";
import { Order, outlastsNap, ROOM_NAP_MS } from "@ringstage/queue/park";
import type { Overflow } from "#api";
import { consumed, type LaneRings, Miss, Producer, type ProducerDeps, type Shared } from "#mailbox";
import { type Competitor, type Loop, Poll, type Task } from "#schedule";
import type { Route } from "./route.js";

export type LaneDeps = ProducerDeps & Shared<"tracer"> & { loop: Loop };

/** A Producer, with this thread's calls that wait at its lane. */
export class LaneWriter extends Producer implements Task, Competitor {
  active = false;
  /** Sends that wait for room. No later send from this thread may pass them. */
  readonly senders = new WaitQueue();
  /** Calls that only watch the lane, as a flush does. */
  readonly watchers = new WaitQueue();
  readonly #deps: LaneDeps;
  /** It naps once for each time that the lane fills up. */
  #nap: "due" | "on" | "over" = "due";

  constructor(
    deps: LaneDeps,
    readonly route: Route,
    rings: LaneRings,
    partition: number,
    overflow: Overflow,
  ) {
    super(deps, route, rings, partition, overflow);
    this.#deps = deps;
  }

  override get isKnownSettled(): boolean {
    return this.senders.size === 0 && super.isKnownSettled;
  }

  /** As `send`, but the lane counts as full while earlier sends are waiting. */
  offer(payload: Payload, fields = this.tellFields, overflows = true): number {
    if (this.senders.size > 0 && (!this.clear() || this.replaced)) return Miss.Full;
    return this.send(payload, fields, overflows);
  }

  /** The same for `sendRun`, whose records cannot carry a trace. */
  offerRun(raw: RawRecord, count: number): number {
    return this.senders.size > 0 || this.#deps.tracer?.capture() !== undefined ? 0 : this.sendRun(raw, count);
  }

  /** Lets through the waiting sends that can go now. True if none is left. */
  clear(): boolean {
    if (this.senders.size > 0) this.route.refresh();
    return this.senders.serve();
  }

  poll(): Poll {
    const before = this.senders.size + this.watchers.size;
    if (before === 0) return Poll.Parked;
    this.clear();
    this.watchers.serve();
    if (this.senders.size + this.watchers.size < before) {
      if (this.#nap === "over") this.#nap = "due";
      return Poll.Worked;
    }
    return this.watchers.size === 0 && this.#naps() ? Poll.Parked : Poll.Empty;
  }

  arm(): void {
    const { loop } = this.#deps;
    // Only sends that need nothing but room in this one ring can leave that room to another thread.
    const wantsRoom = this.watchers.size === 0 && this.overflow === "wait";
    if (wantsRoom) loop.compete(this, consumed(this.ring.id), this);
    else for (const signal of this.signals) loop.watch(this, signal);
  }

  mayHaveWork(): boolean {
    return this.room(0) !== Miss.Full;
  }

  passOn(): void {
    this.#deps.selector.offer(consumed(this.ring.id), Order.InTurn);
  }

  /** If this is true, a timer will wake it. */
  #naps(): boolean {
    if (this.#nap !== "due" || !outlastsNap(this.queued, this.queuedBytes)) return this.#nap === "on";
    this.#nap = "on";
    this.#deps.clock.soon(ROOM_NAP_MS, () => {
      this.#nap = "over";
      this.#deps.loop.wake(this);
    });
    return true;
  }
}
