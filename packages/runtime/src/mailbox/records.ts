import type { Format } from "@ringstage/queue/codec";
import { type Arena, Pair, Stretch, type View } from "@ringstage/queue/memory";
import type { Switchboard } from "@ringstage/queue/park";
import {
  costOf,
  isPending,
  mark,
  type Orphan,
  payloadStart,
  payloadView,
  RecordWord,
  ringOf,
  type Spot,
  State,
  seatOf,
  settle,
  settleMany,
  stateOf,
  Trail,
} from "@ringstage/queue/ring";
import type { Id } from "#api";
import type { Held, Members } from "./batch.js";
import { Asker, ageOf, Envelope, type Extras, FAILURES_SHIFT, Flag, PAYLOAD_FLAGS } from "./envelope.js";
import type { Status } from "./status.js";
import { FREED, Tally } from "./tally.js";

const FLAG_BITS = (1 << FAILURES_SHIFT) - 1;
const MAX_FAILURES = -1 >>> FAILURES_SHIFT;

/** The flags that a record's holder may set by themselves. */
type HolderFlag = Flag.Suspect | Flag.Halted | Flag.Stuck | Flag.Leader | Flag.Follower | Flag.Succeeded;

/**
 * Reads and changes records for the rest of the runtime. A record is an integer, so nothing on the usual path allocates.
 * The caller must hold the record, or have just found it with `isPending`.
 */
export class Records {
  private readonly words: Int32Array = this.arena.words;

  constructor(
    private readonly arena: Arena,
    private readonly deps: { status: Status; switchboard: Switchboard; notes: Format; systemId: string },
  ) {}

  /** Whether a record that this thread sent is still unsettled. If so, it is safe to read until the next such check. */
  isPending(spot: Spot): boolean {
    return isPending(this.arena, spot);
  }

  /** A log for the tells of one sender, which passes over all other records. */
  trailOf(origin: number): Trail {
    return new Trail(this.arena, (record) => this.senderOf(record) === origin && !this.isAsk(record));
  }

  ringOf(record: number): number {
    return ringOf(this.arena, record);
  }

  /** Its state, and the thread that has claimed or taken it, as they were at one moment. */
  holderOf(record: number): { state: State; seat: number } {
    const header = Atomics.load(this.words, record);
    return { state: stateOf(header), seat: seatOf(header) };
  }

  /** The bytes that it is charged against its lane's quota. */
  costOf(record: number): number {
    return costOf(this.words[record]);
  }

  senderOf(record: number): number {
    return this.words[record + Envelope.Origin];
  }

  isAsk(record: number): boolean {
    return this.words[record + Envelope.Ask] !== Asker.None;
  }

  /** Whether it is an ask whose caller is still waiting, on a thread that is alive. */
  hasAsker(record: number): boolean {
    return this.words[record + Envelope.Ask] > 0 && this.deps.status.isAlive(this.senderOf(record));
  }

  /** Whether its asker has given up, and so has had its outcome. */
  isAbandoned(record: number): boolean {
    return Atomics.load(this.words, record + Envelope.Ask) < 0;
  }

  /** How many attempts at it have failed. */
  attempts(record: number): number {
    return this.words[record + Envelope.Flags] >>> FAILURES_SHIFT;
  }

  /** Whether a handler has had it, in this ring or before it was replayed. */
  mayHaveRun(record: number): boolean {
    return this.has(record, Flag.Ran) || this.extrasOf(record)?.ran === true;
  }

  has(record: number, flag: Flag): boolean {
    return (this.words[record + Envelope.Flags] & flag) !== 0;
  }

  ageOf(record: number, now: number): number {
    return ageOf(this.arena, record, now);
  }

  /** Its `delivery.id`, which is the same whoever holds it. A spill and a replay keep it. */
  idOf(held: Held, actor: Id): string {
    return this.extrasOf(held.record)?.id ?? this.idByPosition(held, actor);
  }

  /** The id of a message that brought none with it. This does not read the record, which may have been settled. */
  idByPosition({ ring, position }: Held, actor: Id): string {
    return `${this.deps.systemId}-${actor.generation}-${ring}-${position}`;
  }

  /** With `startOf`, where its payload is. */
  viewOf(record: number): View {
    return payloadView(this.arena, record);
  }

  startOf(record: number): number {
    return payloadStart(this.arena, record);
  }

  /** Of its payload, in words. */
  lengthOf(record: number): number {
    return this.words[record + RecordWord.Length];
  }

  /** Its payload, with any extras. */
  payloadOf(record: number): Stretch {
    return new Stretch(this.viewOf(record).words, this.startOf(record), this.lengthOf(record));
  }

  /** Its payload, without any extras. */
  messageOf(record: number): Stretch {
    const payload = this.payloadOf(record);
    if (!this.has(record, Flag.Extras)) return payload;
    const { words, start, length } = payload;
    return new Stretch(words, start, Pair.split(this.viewOf(record), start, length));
  }

  extrasOf(record: number): Extras | undefined {
    if (!this.has(record, Flag.Extras)) return undefined;
    const { start, length } = this.messageOf(record);
    return this.deps.notes.decode(this.viewOf(record), start + length) as Extras;
  }

  /** Undefined unless a stream sent the message. A replay of a stream's message has extras, and no token. */
  tokenOf(record: number): number | undefined {
    if (this.senderOf(record) >= 0 || this.has(record, Flag.Extras)) return undefined;
    return this.viewOf(record).floats[(this.startOf(record) + this.lengthOf(record)) / 2 - 1];
  }

  /** The last step before a handler is given a message. False if its asker has given up, and it must not run. */
  start(record: number): boolean {
    const at = record + Envelope.Ask;
    return this.words[at] === Asker.None || Atomics.or(this.words, at, Asker.Started) > 0;
  }

  /** The asker's step as it gives up. Unless this returns true, no handler has had the message, or ever will. */
  abandon(record: number): boolean {
    return (Atomics.or(this.words, record + Envelope.Ask, Asker.Gone) & Asker.Started) !== 0;
  }

  /** Makes this thread, or the one in `seat`, the holder of a taken record. Running means that it is in a handler. */
  hold(record: number, state: Orphan["state"] = State.Held, seat = this.arena.seat): void {
    mark(this.arena, record, state, seat);
  }

  flag(record: number, flag: HolderFlag, on = true): void {
    const at = record + Envelope.Flags;
    this.words[at] = (this.words[at] & ~flag) | (on ? flag : 0);
  }

  /** Counts a failed attempt, and returns the new count. `ran` is false if no handler was called. */
  countFailure(record: number, ran = true): number {
    const attempts = this.attempts(record) + 1;
    this.#setAttempts(record, attempts, ran ? Flag.Ran : 0);
    return attempts;
  }

  /** Gives a message that halted its actor all its attempts again. */
  renewAttempts(record: number): void {
    if (this.has(record, Flag.Halted)) this.words[record + Envelope.Flags] &= FLAG_BITS & ~Flag.Halted;
  }

  /** Sets when a claim counts as having been sent. */
  backdate(claim: number, stamp: number): void {
    this.words[claim + Envelope.Stamp] = stamp;
  }

  /** The leader's record stands for a batch, but an asker sees only its own. So copy the state and attempts to each ask. */
  copyLeaderToAsks({ records, length }: Members, state: State.Running | State.Held): void {
    for (let i = 1; i < length; i++) {
      if (!this.isAsk(records[i])) continue;
      this.#setAttempts(records[i], this.attempts(records[0]), 0);
      this.hold(records[i], state);
    }
  }

  /** Makes the next member of a batch its leader, with the same flags and attempts. Returns a function that undoes this. */
  passLead(leader: number, next: number): () => void {
    const words = this.words;
    const before = words[next + Envelope.Flags];
    words[next + Envelope.Flags] =
      (words[leader + Envelope.Flags] & ~PAYLOAD_FLAGS) | (before & PAYLOAD_FLAGS);
    this.hold(next, State.Running);
    return () => {
      words[next + Envelope.Flags] = before;
      this.hold(next);
    };
  }

  /** Ends a record, counts it, and publishes `sequel` in the same step. The caller owes the ring a `consumed` signal. */
  settle(record: number, tally: Tally, sequel = 0): void {
    const hasBuffers = this.has(record, Flag.Laden);
    settle(this.arena, record, tally, sequel);
    if (hasBuffers) this.deps.switchboard.raise(FREED);
  }

  /** The same for a run of a batch's members, which must be tells without buffers. */
  settleMany({ records }: Members, from: number, to: number): void {
    settleMany(this.arena, records, from, to, Tally.Done);
  }

  #setAttempts(record: number, attempts: number, flags: number): void {
    const at = record + Envelope.Flags;
    this.words[at] =
      ((this.words[at] | flags) & FLAG_BITS) | (Math.min(attempts, MAX_FAILURES) << FAILURES_SHIFT);
  }
}
