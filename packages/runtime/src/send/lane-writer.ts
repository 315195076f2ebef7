import { WaitQueue } from "@ringstage/base";
import type { RawRecord } from "@ringstage/queue/codec";
import type { Payload } from "@ringstage/queue/memory";
import type { Overflow } from "#api";
import { type LaneRings, Miss, Producer, type ProducerDeps, type Shared } from "#mailbox";
import { type Loop, Poll, type Task } from "#schedule";
import { SendBackoff } from "./backoff.js";
import type { Route } from "./route.js";

/** With this many messages ahead of it, a waiting call gains nothing by polling closely. */
const BACKLOG = 16;

export type LaneDeps = ProducerDeps & Shared<"tracer"> & { loop: Loop };

/** A Producer, with this thread's calls that wait at its lane. */
export class LaneWriter extends Producer implements Task {
  active = false;
  /** Sends that wait for room. No later send from this thread may pass them. */
  readonly senders = new WaitQueue();
  /** Calls that only watch the lane, as a flush does. */
  readonly watchers = new WaitQueue();
  readonly #deps: LaneDeps;
  #backoff: SendBackoff | undefined;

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
    const { loop, clock } = this.#deps;
    const before = this.senders.size + this.watchers.size;
    if (before === 0) return Poll.Parked;
    if (this.clear()) this.#backoff?.reset();
    this.watchers.serve();
    // Reading the head slows the worker that is moving it.
    if (this.queued > BACKLOG) loop.caughtUp = true;
    if (this.senders.size + this.watchers.size < before) return Poll.Worked;
    if (this.watchers.size > 0) return Poll.Empty;
    this.#backoff ??= new SendBackoff(this, clock, () => loop.wake(this));
    return this.#backoff.take() ? Poll.Parked : Poll.Empty;
  }

  arm(): void {
    for (const signal of this.signals) this.#deps.loop.arm(this, signal);
  }
}
