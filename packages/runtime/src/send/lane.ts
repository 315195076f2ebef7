import { List, slice } from "@ringstage/base";
import type { RawRecord } from "@ringstage/queue/codec";
import type { Arena, Payload } from "@ringstage/queue/memory";
import { Miss, publish, RecordWord, type RingId, type Spot, State, Tail, Trail } from "@ringstage/queue/ring";
import { ORANGE } from "../api/memory.js";
import type { Overflow } from "../api/options.js";
import type { LaneRings, MailboxAddress } from "../mailbox/address.js";
import { Asker, ENVELOPE_WORDS, Envelope, Flag, flagsFor, type Postmark } from "../mailbox/envelope.js";
import type { Site } from "../mailbox/site.js";
import { SeatCount } from "../mailbox/status.js";
import { filled, moved, RingCount } from "../mailbox/tally.js";
import { Poll, type Task } from "../schedule/loop.js";
import { outOfMemory } from "../settle/errors.js";
import type { Outbox } from "./outbox.js";
import { Rest } from "./rest.js";
import type { Route } from "./route.js";
import type { Waiting } from "./waiting.js";

/** In place of a record: the "drop-incoming" policy takes this message. */
export const SHED = -100;

/** After this many sends in a row, the receiver is told to expect more. */
const BURST = 16;
/** With this many ahead of it, a waiting call gains nothing by polling closely. */
const BACKLOG = 16;
/** From memory level orange, a lane that spills holds only this share of its quota. */
const SQUEEZED = 1 / 8;

/** The tells of one thread, among all the records that it passes. */
export function trailOf({ arena }: Site, origin: number): Trail {
  const { words } = arena;
  return new Trail(
    arena,
    (at) => words[at + Envelope.Origin] === origin && words[at + Envelope.Ask] === Asker.None,
  );
}

/** One thread's end of one lane of a mailbox, with the calls that are waiting at it. */
export class Lane implements Task {
  active = false;
  /** A `scale` has replaced it. */
  retired = false;
  readonly ring: RingId;
  readonly tail: Tail;
  /** Sends that wait for room, in call order. No later send from this thread may pass them. */
  readonly line = new List<Waiting>();
  /** How many have gone from the front of the line. */
  cleared = 0;
  readonly watchers = new List<Waiting>();
  readonly #outbox: Outbox;
  readonly #arena: Arena;
  readonly #trail: Trail;
  readonly #spill: { tail: Tail; trail: Trail } | undefined;
  readonly #highWatermark: number;
  readonly #squeezable: boolean;
  #rest: Rest | undefined;
  /** How many records the ring, and the spill ring, had after this thread's last claim there. */
  #sentUpTo = 0;
  #spilledUpTo = 0;
  /** The ring of the last claim. */
  into: Tail;

  constructor(
    readonly route: Route,
    { ring, spill }: LaneRings,
    readonly partition: number,
    readonly overflow: Overflow,
  ) {
    const { site } = route.outbox;
    this.ring = ring;
    this.#outbox = route.outbox;
    this.#arena = site.arena;
    this.tail = this.into = new Tail(site.arena, ring);
    const address = route.address as MailboxAddress;
    // The annex has no partition, and is no part of the mailbox's quota.
    this.#highWatermark = partition < 0 ? Infinity : address.highWatermark;
    this.#squeezable = partition >= 0 && address.overflow === "spill";
    this.#trail = trailOf(site, site.origin);
    this.#spill = spill && { tail: new Tail(site.arena, spill), trail: trailOf(site, site.origin) };
  }

  /** A `scale` has replaced it, or may have. */
  get outdated(): boolean {
    return this.retired || this.route.stale;
  }

  /** The signals that can mean room. */
  get signals(): number[] {
    const more = this.#spill
      ? [moved(this.#spill.tail.ring)]
      : this.overflow === "drop-oldest"
        ? [filled(this.ring.id)]
        : [];
    return [moved(this.ring.id), ...more];
  }

  /** Stands after all that this thread has told here so far. */
  mark(): number[] {
    return [this.#trail.mark(), this.#spill?.trail.mark() ?? 0];
  }

  isSettledUpTo([mark, spillMark]: number[]): boolean {
    return this.#trail.isSettledUpTo(mark) && this.#spill?.trail.isSettledUpTo(spillMark) !== false;
  }

  /** Whether all that this thread has sent here lies before the position up to which the lane is known to be settled. */
  get isKnownSettled(): boolean {
    const { ringCounts } = this.#outbox.site;
    return (
      this.line.size === 0 &&
      this.#sentUpTo <= ringCounts.get(this.ring.id, RingCount.SettledTo) &&
      (this.#spill === undefined ||
        this.#spilledUpTo <= ringCounts.get(this.#spill.tail.ring, RingCount.SettledTo))
    );
  }

  /** The oldest tell from this thread that was unsettled at the last look. */
  get oldestTold(): Spot | undefined {
    return this.#trail.oldest;
  }

  /** Returns the accepted message's record, or SHED, Miss.Full or Miss.Closed. */
  offer(payload: Payload, postmark: Postmark, overflows = true): number {
    if (this.line.size > 0 && (!this.clear() || this.retired)) return Miss.Full;
    const claim = this.claim(payload, postmark, overflows);
    if (claim > 0) publish(this.#arena, claim);
    this.endSend(claim);
    return claim;
  }

  /** The first half of a send. With `overflows`, a full ring applies the mailbox's policy. */
  claim(payload: Payload, postmark: Postmark, overflows: boolean): number {
    const { site } = this.#outbox;
    let claim: number;
    this.into = this.tail;
    try {
      claim = this.#squeezable && this.#isShut() ? Miss.Full : this.tail.claim(payload);
      if (claim < 0)
        claim = this.#overflow(
          claim,
          payload,
          overflows && (this.#spill === undefined || postmark.ask === Asker.None),
        );
    } catch (error) {
      site.switchboard.raise(filled(this.into.ring));
      throw error;
    }
    if (claim < 0) return claim;
    this.#countSend();
    if (this.into === this.tail) this.#sentUpTo = this.tail.count;
    else this.#spilledUpTo = this.into.count;
    this.#address(claim, postmark, flagsFor(payload));
    if (postmark.ask === Asker.None)
      (this.into === this.tail ? this.#trail : this.#spill?.trail)?.add(this.into.serial, claim);
    return claim;
  }

  /** Tells some of the `count` records that begin at `raw` at one stroke, and returns how many. It may well be none. */
  offerRun(raw: RawRecord, count: number): number {
    if (
      this.line.size > 0 ||
      this.#outbox.site.tracer?.capture() !== undefined ||
      (this.#squeezable && this.#isShut())
    )
      return 0;
    const { tellMark } = this.#outbox;
    const { at, byteLength } = raw;
    slice.step();
    const run = this.tail.pushRun(raw.length, count, (record, index) => {
      this.#address(record, tellMark, 0);
      raw.at = at + index * byteLength;
      raw.copyTo(this.#arena.view, record + RecordWord.Envelope + ENVELOPE_WORDS);
    });
    raw.at = at;
    if (run === undefined) return 0;
    this.#countSend();
    this.#trail.add(run.serial, run.first);
    this.#trail.add(run.serial, run.last);
    this.into = this.tail;
    this.endSend(run.first);
    return run.count;
  }

  /** After the claim, or a drain could note the new count beside a ring that still looked quiet. */
  #countSend(): void {
    const { site, loop } = this.#outbox;
    site.status.add(site.seat, SeatCount.Sends, 1);
    slice.step();
    if (loop.sends <= BURST) loop.sends++;
  }

  #address(record: number, postmark: Postmark, flags: number): void {
    const { words } = this.#arena;
    words[record + Envelope.Origin] = postmark.origin;
    words[record + Envelope.Ask] = postmark.ask;
    words[record + Envelope.Stamp] = this.#outbox.site.clock.stamp;
    words[record + Envelope.Flags] = flags | (this.#outbox.loop.sends > BURST ? Flag.Burst : 0);
  }

  /** The last step of a send, once its claim is published or void. */
  endSend(claim: number): void {
    if (claim > 0) this.#outbox.site.switchboard.raise(filled(this.into.ring));
    else if (claim === SHED) this.#outbox.site.ringCounts.add(this.ring.id, RingCount.Shed, 1);
    if (this.tail.seemsAbove(this.#highWatermark)) this.#reportPressure();
  }

  #reportPressure(): void {
    if (!this.route.underPressure && this.tail.isAbove(this.#highWatermark)) this.route.reportPressure();
  }

  #isShut(): boolean {
    if (this.#spill !== undefined && this.#isSpilling(this.#spill.tail)) return true;
    return this.#outbox.site.status.memory >= ORANGE && this.tail.find() && this.tail.isAbove(SQUEEZED);
  }

  /** Until all that has spilled is back in the lane, a message that went straight in would pass it. */
  #isSpilling(spill: Tail): boolean {
    if (!spill.find()) return this.outdated;
    return spill.count > 0 && spill.count > this.#outbox.site.ringCounts.get(spill.ring, RingCount.Through);
  }

  #overflow(miss: number, payload: Payload, overflows: boolean): number {
    const { overflow } = this;
    let claim = miss;
    if (claim === Miss.Full && overflows && this.#spill !== undefined) {
      this.route.detoured = true;
      this.into = this.#spill.tail;
      claim = this.into.claim(payload);
    } else if (claim === Miss.Full && overflows && overflow === "drop-incoming") {
      for (const cargo of payload.cargo ?? []) cargo.discard();
      return SHED;
    }
    while (claim === Miss.Full && overflows && overflow === "drop-oldest") {
      const { head } = this.tail;
      const record = head.take(State.Dropping);
      if (record > 0)
        this.#outbox.outcomes.drop({ ring: this.ring.id, record, position: head.count - 1 }, this.route.name);
      claim = this.tail.claim(payload);
      // The oldest is a claim that another thread has yet to publish.
      if (record <= 0) break;
    }
    if (claim === Miss.NoMemory) throw outOfMemory();
    // A ring that a scale has closed refuses nothing: the send waits, and finds its new lane.
    return claim === Miss.Closed && this.outdated ? Miss.Full : claim;
  }

  /** Lets through the waiting sends that can go now. True if none is left. */
  clear(): boolean {
    if (this.line.size > 0) this.route.refresh();
    while (this.line.first?.advance()) this.cleared++;
    return this.line.size === 0;
  }

  poll(): Poll {
    const before = this.line.size + this.watchers.size;
    if (before === 0) return Poll.Parked;
    if (this.clear()) this.#rest?.reset();
    while (this.watchers.first?.advance());
    // Looking at the head slows the worker that is moving it.
    if (this.tail.count - this.tail.head.count > BACKLOG) this.#outbox.loop.caughtUp = true;
    if (this.line.size + this.watchers.size < before) return Poll.Worked;
    if (this.watchers.size > 0) return Poll.Empty;
    this.#rest ??= new Rest(this.tail, this.#outbox.site.clock, () => this.#outbox.loop.wake(this));
    return this.#rest.take() ? Poll.Parked : Poll.Empty;
  }

  arm(): void {
    for (const signal of this.signals) this.#outbox.loop.arm(this, signal);
  }
}
