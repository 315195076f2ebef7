import { BACKLOG_SHARE } from "@ringstage/base";
import { Copy, Pair, type Payload } from "@ringstage/queue/memory";
import type { Id, SupervisorCalls } from "../api/control.js";
import { Renters } from "../buffers/renters.js";
import { Asker, type Extras, type Postmark } from "../mailbox/envelope.js";
import type { Post } from "../mailbox/post.js";
import type { Site } from "../mailbox/site.js";
import { SeatCount } from "../mailbox/status.js";
import type { Loop, Task } from "../schedule/loop.js";
import type { Outcomes } from "../settle/outcomes.js";
import type { Asks } from "./asks.js";
import type { Lane } from "./lane.js";
import { Current, type Owner } from "./owner.js";
import { Route } from "./route.js";
import { type StallWatch, Sweeper } from "./sweeper.js";
import type { Waiting } from "./waiting.js";

interface Remembered {
  readonly id: Id;
  /** It was on the bulletin when this thread looked. */
  readonly found: boolean;
}

/** All that one thread needs in order to send. */
export class Outbox {
  readonly current = new Current();
  readonly waiting = new Set<Waiting>();
  /** The lanes in which some of those wait for room. */
  readonly lines = new Set<Lane>();
  /** The workers on this thread. */
  readonly owners = new Set<Owner>();
  readonly sweeper: Sweeper;
  readonly renters: Renters;
  readonly tellMark: Postmark;
  /** Its thread has crashed in a test, where what was running cannot be stopped. */
  dead = false;
  /** Routes and topics by slot, so that each is forgotten when its slot is reused. */
  readonly #known = new Map<number, Remembered>();

  constructor(
    readonly site: Site,
    readonly loop: Loop,
    readonly post: Post,
    readonly outcomes: Outcomes,
    readonly asks: Asks,
    readonly inbox: Task,
    readonly supervisor: SupervisorCalls,
    stalls: StallWatch,
  ) {
    this.sweeper = new Sweeper(this, stalls);
    this.renters = new Renters(site, loop, this.spareBacklog, () => this.sweeper.start());
    this.tellMark = { origin: site.origin, ask: Asker.None };
  }

  /** What is left of the memory that all threads' waiting sends may take. */
  readonly spareBacklog = (): number =>
    this.site.settings.memory.limitBytes * BACKLOG_SHARE - this.site.status.total(SeatCount.WaitingBytes);

  /** Adds the sender's trace context, if it has one, and any other extras. */
  annotate(payload: Payload, extras?: Extras): Payload {
    const trace = this.site.tracer?.capture();
    if (trace === undefined && extras === undefined) return payload;
    // A copy, since making room for the message may have other notes to encode.
    return new Pair(payload, new Copy(this.site.notes.encode({ ...extras, trace })));
  }

  routeTo(id: Id, name?: string): Route {
    return this.recall(id, () => new Route(this, { slot: id.slot, generation: id.generation }, name));
  }

  recall<T extends Remembered>(id: Id, make: () => T): T {
    const known = this.#known.get(id.slot);
    if (known?.id.generation === id.generation) return known as T;
    const made = make();
    // A stale ref must not displace the live route, which holds this thread's place in line.
    if (made.found) this.#known.set(id.slot, made);
    return made;
  }

  /** A draining system takes messages from its actors alone. */
  admits(owner: Owner | undefined): boolean {
    return (
      !this.dead && (owner !== undefined || !this.site.status.draining || this.current.owner !== undefined)
    );
  }
}
