import { slice } from "@ringstage/base";
import type { RawRecord } from "@ringstage/queue/codec";
import { type Arena, Copy, type Payload } from "@ringstage/queue/memory";
import { Order } from "@ringstage/queue/park";
import type { RecordRef, RingId, SentLog } from "@ringstage/queue/ring";
import { Miss, mark, publish, publishAll, RecordWord, Staged, State, Tail } from "@ringstage/queue/ring";
import { ORANGE, type Overflow, outOfMemory } from "#api";
import type { LaneRings, MailboxAddress } from "./address.js";
import { consumed, filled, RingCount } from "./counters.js";
import { Asker, ENVELOPE_WORDS, Envelope, type EnvelopeFields, flagsFor } from "./envelope.js";
import type { Mailbox } from "./mailbox.js";
import type { Shared } from "./shared-state.js";
import { ThreadStat } from "./status.js";

/** Returned in place of a record when the "drop-incoming" policy takes the message. */
export const SHED = -100;

/** From memory level orange, a lane that spills holds only this share of its quota. */
const ORANGE_SHARE = 1 / 8;

export type ProducerDeps = Shared<"threadSlot" | "senderId" | "clock" | "status" | "selector"> &
  Shared<"rings" | "ringCounts" | "records" | "outcomeWriter">;

/** One thread's writing end of a lane. It writes envelopes, applies the overflow policy, and remembers where its tells are. */
export class Producer {
  /** A `scale` has replaced the lane. */
  replaced = false;
  readonly ring: RingId;
  /** The envelope of a tell from this thread. */
  readonly tellFields: EnvelopeFields;
  readonly #deps: ProducerDeps;
  readonly #arena: Arena;
  readonly #mailbox: Mailbox;
  readonly #tail: Tail;
  readonly #sentLog: SentLog;
  readonly #spill: { tail: Tail; sentLog: SentLog } | undefined;
  readonly #highWatermark: number;
  readonly #spills: boolean;
  /** The ring of the last claim: the lane's own, or its spill ring. */
  #into: Tail;
  /** How many records the ring, and the spill ring, had after this thread's last claim there. */
  #sentUpTo = 0;
  #spilledUpTo = 0;

  /** The delay ring has partition -1, and is no part of the mailbox's quota. */
  constructor(
    deps: ProducerDeps,
    mailbox: Mailbox,
    { ring, spill }: LaneRings,
    readonly partition: number,
    readonly overflow: Overflow,
  ) {
    const { records, rings, senderId } = deps;
    const address = mailbox.address as MailboxAddress;
    this.ring = ring;
    this.tellFields = { senderId, ask: Asker.None };
    this.#deps = deps;
    this.#arena = rings.arena;
    this.#mailbox = mailbox;
    this.#tail = this.#into = new Tail(rings.arena, ring);
    this.#sentLog = records.sentLogOf(senderId);
    this.#spill = spill && { tail: new Tail(rings.arena, spill), sentLog: records.sentLogOf(senderId) };
    this.#highWatermark = partition < 0 ? Infinity : address.highWatermark;
    this.#spills = partition >= 0 && address.overflow === "spill";
  }

  /** A `scale` has replaced the lane, or may have. */
  get outdated(): boolean {
    return this.replaced || this.#mailbox.stale;
  }

  /** The signals that can mean room. */
  get signals(): number[] {
    if (this.#spill !== undefined) return [consumed(this.ring.id), consumed(this.#spill.tail.ring)];
    return this.overflow === "drop-oldest"
      ? [consumed(this.ring.id), filled(this.ring.id)]
      : [consumed(this.ring.id)];
  }

  /** With the last claim's record, this makes a RecordRef. */
  get serial(): number {
    return this.#into.serial;
  }

  /** These three are as this thread last saw them, and read no shared memory. `look` brings them up to date. */
  get taken(): number {
    return this.#tail.head.count;
  }

  get queued(): number {
    return this.#tail.count - this.#tail.head.count;
  }

  get queuedBytes(): number {
    return this.#tail.bytes - this.#tail.head.bytes;
  }

  /** Reads both ends of the ring. False if it is closed. */
  look(): boolean {
    const isOpen = this.#tail.find();
    this.#tail.head.front();
    return isOpen;
  }

  /** Whether that many records have been taken, or no more ever will be. */
  hasTaken(count: number): boolean {
    return this.#tail.head.front() === State.End || this.taken >= count;
  }

  /** Whether a payload of `length` words would have been accepted just now. */
  room(length: number): true | Miss.Full | Miss.Closed {
    return this.#tail.room(length);
  }

  /** Whether a send of that payload would have to wait. */
  lacksRoom({ length }: Payload): boolean {
    return this.overflow === "wait" && this.room(length) === Miss.Full;
  }

  /** The same, but it reads shared memory only if the lane seemed full already. */
  isSeenFull(payload: Payload): boolean {
    return !this.#tail.seemsToFit(payload.length) && this.lacksRoom(payload);
  }

  /** A copy of a payload that has to wait. A large one goes straight to the memory that its record will use. */
  copy(payload: Payload): Payload {
    return Staged.of(this.#arena, payload) ?? new Copy(payload);
  }

  /** A point after all that this thread has told here so far. */
  checkpoint(): number[] {
    return [this.#sentLog.checkpoint(), this.#spill?.sentLog.checkpoint() ?? 0];
  }

  isSettledUpTo([checkpoint, spillCheckpoint]: number[]): boolean {
    return (
      this.#sentLog.isSettledUpTo(checkpoint) && this.#spill?.sentLog.isSettledUpTo(spillCheckpoint) !== false
    );
  }

  /** The tell at which `isSettledUpTo` last stopped. */
  get oldestTold(): RecordRef | undefined {
    return this.#sentLog.oldest;
  }

  /** Whether all that this thread has sent here lies before the lane's `SettledTo` position. */
  get isKnownSettled(): boolean {
    const { ringCounts } = this.#deps;
    if (this.#sentUpTo > ringCounts.get(this.ring.id, RingCount.SettledTo)) return false;
    return !this.#spill || this.#spilledUpTo <= ringCounts.get(this.#spill.tail.ring, RingCount.SettledTo);
  }

  /** Returns the accepted message's record, or SHED, Miss.Full or Miss.Closed. With `overflows`, a full ring applies the policy. */
  send(payload: Payload, fields = this.tellFields, overflows = true): number {
    const claim = this.claim(payload, fields, overflows);
    this.publish(claim);
    return claim;
  }

  /** The first half of `send`. Consumers cannot pass a claim, so publish it at once. */
  claim(payload: Payload, fields: EnvelopeFields, overflows: boolean): number {
    const isTell = fields.ask === Asker.None;
    let claim: number;
    this.#into = this.#tail;
    try {
      claim = this.#spills && this.#isForcedFull() ? Miss.Full : this.#tail.claim(payload);
      if (claim < 0)
        claim = this.#overflow(claim, payload, overflows && (this.#spill === undefined || isTell));
    } catch (error) {
      // The claim is void now, and a consumer may be asleep behind it.
      this.#deps.selector.offer(filled(this.#into.ring), Order.Lowest);
      throw error;
    }
    if (claim < 0) return claim;
    this.#countSend();
    if (isTell) slice.step();
    else slice.touch();
    if (this.#into === this.#tail) this.#sentUpTo = this.#tail.count;
    else this.#spilledUpTo = this.#into.count;
    this.#writeEnvelope(claim, fields, flagsFor(payload));
    if (isTell)
      (this.#into === this.#tail ? this.#sentLog : this.#spill?.sentLog)?.add(this.#into.serial, claim);
    return claim;
  }

  /** The second half of `send`. It takes whatever `claim` returned. */
  publish(claim: number): void {
    if (claim > 0) publish(this.#arena, claim);
    this.#endSend(claim);
  }

  /** Tells a message in every one of the lanes or in none, even if this thread dies. It never waits. */
  static sendToAll(sends: readonly { lane: Producer; payload: Payload }[]): true | Miss.Full | Miss.Closed {
    // Looking first keeps void claims, and messages that are dropped for nothing, to the rare race.
    if (sends.length > 1 && sends.some(({ lane, payload }) => lane.isSeenFull(payload))) return Miss.Full;
    const claims: number[] = [];
    let complete = false;
    try {
      for (const { lane, payload } of sends) {
        const claim = lane.claim(payload, lane.tellFields, true);
        if (claim === Miss.Full || claim === Miss.Closed) return claim;
        claims.push(claim);
      }
      complete = true;
      if (sends.length > 0) publishAll(sends[0].lane.#arena, claims);
      return true;
    } finally {
      for (let i = 0; i < claims.length; i++) {
        const { lane } = sends[i];
        if (!complete && claims[i] > 0) mark(lane.#arena, claims[i], State.Void);
        if (complete || claims[i] !== SHED) lane.#endSend(claims[i]);
      }
    }
  }

  /** Tells up to `count` of the records that begin at `raw` in one step, and returns how many. That may be none. */
  sendRun(raw: RawRecord, count: number): number {
    if (this.#spills && this.#isForcedFull()) return 0;
    const { at, byteLength } = raw;
    slice.step();
    const run = this.#tail.pushRun(raw.length, count, (record, index) => {
      this.#writeEnvelope(record, this.tellFields, 0);
      raw.at = at + index * byteLength;
      raw.copyTo(this.#arena.view, record + RecordWord.Envelope + ENVELOPE_WORDS);
    });
    raw.at = at;
    if (run === undefined) return 0;
    this.#countSend();
    this.#sentLog.add(run.serial, run.first);
    this.#sentLog.add(run.serial, run.last);
    this.#into = this.#tail;
    this.#endSend(run.first);
    return run.count;
  }

  #writeEnvelope(record: number, fields: EnvelopeFields, flags: number): void {
    const { words } = this.#arena;
    words[record + Envelope.SenderId] = fields.senderId;
    words[record + Envelope.Ask] = fields.ask;
    words[record + Envelope.Stamp] = this.#deps.clock.stamp;
    words[record + Envelope.Flags] = flags;
  }

  /** This comes after the claim, or a drain could see the new count beside a ring that still looked empty. */
  #countSend(): void {
    const { status, threadSlot } = this.#deps;
    status.add(threadSlot, ThreadStat.Sends, 1);
  }

  /** The last step of a send, once its claim is published or void. */
  #endSend(claim: number): void {
    if (claim > 0) this.#deps.selector.offer(filled(this.#into.ring), Order.Lowest, this.#into.head);
    else if (claim === SHED) this.#deps.ringCounts.add(this.ring.id, RingCount.Shed, 1);
    if (this.#tail.seemsAbove(this.#highWatermark)) this.#reportPressure();
  }

  #reportPressure(): void {
    if (!this.#mailbox.underPressure && this.#tail.isAbove(this.#highWatermark))
      this.#mailbox.reportPressure();
  }

  /** Whether a lane that spills counts as full, whatever its quota says. */
  #isForcedFull(): boolean {
    if (this.#spill !== undefined && this.#isSpilling(this.#spill.tail)) return true;
    return this.#deps.status.memory >= ORANGE && this.#tail.find() && this.#tail.isAbove(ORANGE_SHARE);
  }

  /** Until all that has spilled is back in the lane, a message that went straight in would pass it. */
  #isSpilling(spill: Tail): boolean {
    if (!spill.find()) return this.outdated;
    return spill.count > 0 && spill.count > this.#deps.ringCounts.get(spill.ring, RingCount.ReturnedTo);
  }

  #overflow(miss: number, payload: Payload, overflows: boolean): number {
    let claim = miss;
    if (claim === Miss.Full && overflows && this.#spill !== undefined) {
      this.#mailbox.usedSupervisor = true;
      this.#into = this.#spill.tail;
      claim = this.#into.claim(payload);
    } else if (claim === Miss.Full && overflows && this.overflow === "drop-incoming") {
      for (const each of payload.transferables ?? []) each.discard();
      return SHED;
    }
    while (claim === Miss.Full && overflows && this.overflow === "drop-oldest") {
      const { head } = this.#tail;
      const record = head.take(State.Dropping);
      const oldest = { ring: this.ring.id, record, position: head.count - 1 };
      if (record > 0) this.#deps.outcomeWriter.drop(oldest, this.#mailbox.name);
      claim = this.#tail.claim(payload);
      // The oldest record is a claim that another thread has yet to publish.
      if (record <= 0) break;
    }
    if (claim === Miss.NoMemory) throw outOfMemory();
    // A ring that a scale has closed refuses nothing: the send waits, and finds its new lane.
    return claim === Miss.Closed && this.outdated ? Miss.Full : claim;
  }
}
