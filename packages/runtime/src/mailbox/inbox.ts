// Each thread has an inbox: a ring through which replies, and the runtime's own notices, reach it.

import { type Arena, type Payload, Pin, WordSlice } from "@ringstage/queue/memory";
import type { Selector } from "@ringstage/queue/park";
import { publish, type RingId, SoleHead, Tail } from "@ringstage/queue/ring";
import { Counter, filled } from "./counters.js";
import { Envelope, Flag, flagsFor } from "./envelope.js";
import type { Records } from "./records.js";

export const enum Notice {
  /** The subject is an ask's number, and the payload is its reply. */
  Reply,
  /** The same, with the error that fails the ask. */
  Failure,
  /** The same, for an asker whose thread may die before it reads this. The payload is a dead letter, with `thrown` set. */
  FailureWithLetter,
  /** The subject is a record whose asker has given up. */
  Cancel,
  /** To the supervisor: a dead letter. The subject is the sender id of the thread that has counted it. */
  Letter,
  /** To the supervisor: the letter of a FailureWithLetter that was never read. */
  UnreadLetter,
  /** To the supervisor: the subject is the slot of an actor that has come under pressure. */
  Pressure,
  /** From the supervisor: a handler on this thread is deadlocked. */
  Deadlock,
}

/** What a notice has in place of an envelope. Its last word is `Envelope.Flags`, as in a message. */
const enum NoticeWord {
  Kind = 2,
  Subject,
  /** The sender id of the one thread that may read it, or ANY_THREAD. */
  Reader,
}

export const ANY_THREAD = 0;
export const NOTHING: Payload = new WordSlice(new Int32Array(0), 0, 0);

export function kindOf({ words }: Arena, record: number): Notice {
  return words[record + NoticeWord.Kind];
}

/** Writes to other threads' inboxes. */
export class InboxWriter {
  /** Two for each thread slot: a tail that keeps to the inbox's quota, then one that ignores it. */
  readonly #tails: (Tail | undefined)[];

  constructor(
    private readonly arena: Arena,
    readonly selector: Selector,
    readonly inboxes: readonly RingId[],
  ) {
    this.#tails = inboxes.flatMap(() => [undefined, undefined]);
  }

  /** Returns a claim, or a negative number if there is no room now. An `urgent` notice may overfill the inbox. */
  claim(
    threadSlot: number,
    reader: number,
    notice: Notice,
    subject: number,
    payload: Payload,
    flags: number,
    urgent: boolean,
  ): number {
    const { words } = this.arena;
    const index = threadSlot * 2 + Number(urgent);
    this.#tails[index] ??= new Tail(this.arena, this.inboxes[threadSlot], Pin.Reply, urgent);
    const claim = this.#tails[index].claim(payload);
    if (claim > 0) {
      words[claim + NoticeWord.Kind] = notice;
      words[claim + NoticeWord.Subject] = subject;
      words[claim + NoticeWord.Reader] = reader;
      words[claim + Envelope.Flags] = flags | flagsFor(payload);
    }
    return claim;
  }

  /** Sends an urgent notice. False if shared memory is spent. */
  send(threadSlot: number, notice: Notice, subject: number, payload = NOTHING): boolean {
    const claim = this.claim(threadSlot, ANY_THREAD, notice, subject, payload, 0, true);
    if (claim < 0) return false;
    publish(this.arena, claim);
    this.selector.raise(filled(threadSlot));
    return true;
  }
}

/** Reads this thread's own inbox. */
export class InboxReader {
  private readonly head: SoleHead = new SoleHead(
    this.arena,
    this.deps.inboxes[this.arena.threadSlot],
    Pin.ReadReplies,
  );

  constructor(
    private readonly arena: Arena,
    private readonly deps: { inboxes: readonly RingId[]; senderId: number; records: Records },
  ) {}

  /** How many notices have been taken. */
  get count(): number {
    return this.head.count;
  }

  /** Takes the next notice. Returns its record, or a `Miss`. */
  next(): number {
    return this.head.next();
  }

  kindOf(record: number): Notice {
    return kindOf(this.arena, record);
  }

  subjectOf(record: number): number {
    return this.arena.words[record + NoticeWord.Subject];
  }

  /** False if it is an answer for an earlier thread in this thread slot. */
  isForUs(record: number): boolean {
    const reader = this.arena.words[record + NoticeWord.Reader];
    return reader === this.deps.senderId || reader === ANY_THREAD;
  }

  /** The caller must go on to call `next`. */
  settle(record: number): void {
    if (this.deps.records.has(record, Flag.HasBuffers)) this.deps.records.settle(record, Counter.Done);
    else this.head.settle(record, Counter.Done);
  }
}
