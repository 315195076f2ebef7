import type { Format } from "@ringstage/queue/codec";
import { type Arena, Pair, type View, WordSlice } from "@ringstage/queue/memory";
import type { Selector } from "@ringstage/queue/park";
import type { Orphan, RecordRef } from "@ringstage/queue/ring";
import {
  costOf,
  isPending,
  mark,
  payloadStart,
  payloadView,
  RecordWord,
  ringOf,
  SentLog,
  State,
  settle,
  settleMany,
  stateOf,
  threadSlotOf,
} from "@ringstage/queue/ring";
import type { Id } from "#api";
import type { BatchMembers, Taken } from "./batch.js";
import { Counter, FREED } from "./counters.js";
import { Asker, ageOf, Envelope, type Extras, FAILURES_SHIFT, Flag, PAYLOAD_FLAGS } from "./envelope.js";
import type { Status } from "./status.js";

const FLAG_BITS = (1 << FAILURES_SHIFT) - 1;
const MAX_FAILURES = -1 >>> FAILURES_SHIFT;

export type RecordHolder = { readonly state: State; readonly threadSlot: number };

/** The flags that a record's holder may set by themselves. */
type HolderFlag = Flag.Suspect | Flag.Exhausted | Flag.Stuck | Flag.Leader | Flag.Follower | Flag.Succeeded;

/**
 * Reads and changes records for the rest of the runtime. A record is an integer, so nothing on the usual path allocates.
 * The caller must hold the record, or have just found it with `isPending`.
 */
export class Records {
  private readonly words: Int32Array = this.arena.words;

  constructor(
    private readonly arena: Arena,
    private readonly deps: { status: Status; selector: Selector; metadata: Format; systemId: string },
  ) {}

  /** Whether a record that this thread sent is still unsettled. If so, it is safe to read until the next such check. */
  isPending(recordRef: RecordRef): boolean {
    return isPending(this.arena, recordRef);
  }

  /** A log for the tells of one sender, which passes over all other records. */
  sentLogOf(senderId: number): SentLog {
    return new SentLog(this.arena, (record) => this.senderOf(record) === senderId && !this.isAsk(record));
  }

  ringOf(record: number): number {
    return ringOf(this.arena, record);
  }

  /** Its state, and the thread that has claimed or taken it, as they were at one moment. */
  holderOf(record: number): RecordHolder {
    const header = Atomics.load(this.words, record);
    return { state: stateOf(header), threadSlot: threadSlotOf(header) };
  }

  /** The bytes that it is charged against its lane's quota. */
  costOf(record: number): number {
    return costOf(this.words[record]);
  }

  senderOf(record: number): number {
    return this.words[record + Envelope.SenderId];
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
  idOf(taken: Taken, actor: Id): string {
    return this.extrasOf(taken.record)?.id ?? this.idByPosition(taken, actor);
  }

  /** The id of a message that brought none with it. This does not read the record, which may have been settled. */
  idByPosition({ ring, position }: Taken, actor: Id): string {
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
  payloadOf(record: number): WordSlice {
    return new WordSlice(this.viewOf(record).words, this.startOf(record), this.lengthOf(record));
  }

  /** Its payload, without any extras. */
  messageOf(record: number): WordSlice {
    const payload = this.payloadOf(record);
    if (!this.has(record, Flag.Extras)) return payload;
    const { words, start, length } = payload;
    return new WordSlice(words, start, Pair.second(this.viewOf(record), start, length) - start);
  }

  extrasOf(record: number): Extras | undefined {
    if (!this.has(record, Flag.Extras)) return undefined;
    const { start, length } = this.messageOf(record);
    return this.deps.metadata.decode(this.viewOf(record), start + length) as Extras;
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

  /** The asker's step as it gives up. True if a handler has already started on the message. If false, none ever will. */
  abandon(record: number): boolean {
    return (Atomics.or(this.words, record + Envelope.Ask, Asker.Gone) & Asker.Started) !== 0;
  }

  /** Makes this thread, or the one in `threadSlot`, the holder of a taken record. Running means that it is in a handler. */
  hold(record: number, state: Orphan["state"] = State.Held, threadSlot = this.arena.threadSlot): void {
    mark(this.arena, record, state, threadSlot);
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
    if (this.has(record, Flag.Exhausted)) this.words[record + Envelope.Flags] &= FLAG_BITS & ~Flag.Exhausted;
  }

  /** Sets when a claim counts as having been sent. */
  backdate(claim: number, stamp: number): void {
    this.words[claim + Envelope.Stamp] = stamp;
  }

  /** The leader's record stands for a batch, but an asker sees only its own. So copy the state and attempts to each ask. */
  copyLeaderToAsks({ records, length }: BatchMembers, state: State.Running | State.Held): void {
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

  /** Ends a record, counts it, and publishes `replyClaim` in the same step. The caller owes the ring a `consumed` signal. */
  settle(record: number, counter: Counter, replyClaim = 0): void {
    const hasBuffers = this.has(record, Flag.HasBuffers);
    settle(this.arena, record, counter, replyClaim);
    if (hasBuffers) this.deps.selector.raise(FREED);
  }

  /** The same for a run of a batch's members, which must be tells without buffers. */
  settleMany({ records }: BatchMembers, from: number, to: number): void {
    settleMany(this.arena, records, from, to, Counter.Done);
  }

  #setAttempts(record: number, attempts: number, flags: number): void {
    const at = record + Envelope.Flags;
    this.words[at] =
      ((this.words[at] | flags) & FLAG_BITS) | (Math.min(attempts, MAX_FAILURES) << FAILURES_SHIFT);
  }
}
