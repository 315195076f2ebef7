import {
  type Arena,
  List,
  Miss,
  type Payload,
  publish,
  type RingId,
  State,
  slice,
  Tail,
  Trail,
} from "#queue";
import { Asker, Envelope, Flag, type Postmark } from "../mailbox/envelope.js";
import { SeatCount } from "../mailbox/status.js";
import { filled, moved, Tally } from "../mailbox/tally.js";
import { Poll, type Task } from "../schedule/loop.js";
import { outOfMemory } from "../settle/errors.js";
import type { Outbox } from "./outbox.js";
import type { Route } from "./route.js";
import type { Waiting } from "./waiting.js";

/** In place of a record: the "drop-incoming" policy takes this message. */
export const SHED = -100;

/** After this many sends in a row, the receiver is told to expect more. */
const BURST = 16;

/** One thread's end of one ring of a mailbox, with the calls that are waiting at it. */
export class Lane implements Task {
  active = false;
  readonly tail: Tail;
  readonly trail: Trail;
  /** Sends that wait for room, in call order. No later send from this thread may pass them. */
  readonly line = new List<Waiting>();
  readonly flushes = new List<Waiting>();
  readonly #outbox: Outbox;
  readonly #arena: Arena;

  constructor(
    readonly route: Route,
    readonly ring: RingId,
    readonly partition: number,
  ) {
    const { arena, origin } = route.outbox.site;
    const { words } = arena;
    this.#outbox = route.outbox;
    this.#arena = arena;
    this.tail = new Tail(arena, ring);
    this.trail = new Trail(
      arena,
      (at) => words[at + Envelope.Origin] === origin && words[at + Envelope.Ask] === Asker.None,
    );
  }

  /** Returns the accepted message's record, or SHED, Miss.Full or Miss.Closed. */
  offer(payload: Payload, postmark: Postmark): number {
    if (this.line.size > 0 && !this.clear()) return Miss.Full;
    const claim = this.claim(payload, postmark, true);
    if (claim > 0) publish(this.#arena, claim);
    this.announce(claim);
    return claim;
  }

  /** The first half of a send. With `mayDrop`, a full ring applies the mailbox's overflow policy. */
  claim(payload: Payload, postmark: Postmark, mayDrop: boolean): number {
    const { site, loop } = this.#outbox;
    let claim: number;
    try {
      claim = this.tail.claim(payload);
      if (claim < 0) claim = this.#overflow(claim, payload, mayDrop);
    } catch (error) {
      site.switchboard.raise(filled(this.ring.id));
      throw error;
    }
    if (claim < 0) return claim;
    // After the claim, or a drain could note the new count beside a ring that still looked quiet.
    site.status.add(site.seat, SeatCount.Sends, 1);
    const { words } = this.#arena;
    slice.step();
    words[claim + Envelope.Origin] = postmark.origin;
    words[claim + Envelope.Ask] = postmark.ask;
    words[claim + Envelope.Stamp] = slice.stamp;
    words[claim + Envelope.Flags] = postmark.flags | (loop.sends < BURST ? 0 : Flag.Burst);
    words[claim + Envelope.Cause] = postmark.cause;
    words[claim + Envelope.CauseSerial] = postmark.causeSerial;
    if (loop.sends < BURST) loop.sends++;
    if (postmark.ask === Asker.None) this.trail.add(this.tail, claim);
    return claim;
  }

  /** The last step of a send, once its claim is published or void. */
  announce(claim: number): void {
    if (claim > 0) this.#outbox.site.switchboard.raise(filled(this.ring.id));
    else if (claim === SHED) this.#arena.add(this.ring.id, Tally.Shed, 1);
  }

  #overflow(miss: number, payload: Payload, mayDrop: boolean): number {
    const { overflow } = this.route;
    let claim = miss;
    while (claim === Miss.Full && mayDrop && overflow !== "wait") {
      if (overflow === "drop-incoming") return SHED;
      const { head } = this.tail;
      const record = head.take(State.Dropping);
      if (record > 0)
        this.#outbox.outcomes.drop({ ring: this.ring.id, record, position: head.count - 1 }, this.route.name);
      claim = this.tail.claim(payload);
      // The oldest is a claim that another thread has yet to publish.
      if (record <= 0) break;
    }
    if (claim === Miss.NoMemory) throw outOfMemory();
    return claim;
  }

  /** Lets through the waiting sends that can go now. True if none is left. */
  clear(): boolean {
    while (this.line.first?.advance());
    return this.line.size === 0;
  }

  poll(): Poll {
    const before = this.line.size + this.flushes.size;
    if (before === 0) return Poll.Parked;
    this.clear();
    while (this.flushes.first?.advance());
    // Looking at the head slows the worker that is moving it.
    if (this.tail.count - this.tail.head.count > BURST) this.#outbox.loop.caughtUp = true;
    return this.line.size + this.flushes.size < before ? Poll.Worked : Poll.Empty;
  }

  arm(): void {
    this.#outbox.loop.arm(this, moved(this.ring.id));
    if (this.route.overflow === "drop-oldest") this.#outbox.loop.arm(this, filled(this.ring.id));
  }
}
