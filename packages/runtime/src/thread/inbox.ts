import { slice, withMayHaveRun } from "@ringstage/base";
import type { Extension } from "@ringstage/queue/codec";
import { Pin, type View } from "@ringstage/queue/memory";
import { payloadStart, payloadView, RecordWord, SoleHead } from "@ringstage/queue/ring";
import { Envelope, Flag, hasFlag, messageOf } from "../mailbox/envelope.js";
import { Notice } from "../mailbox/post.js";
import type { Site } from "../mailbox/site.js";
import { filled, Tally } from "../mailbox/tally.js";
import { type Loop, Poll, type Task } from "../schedule/loop.js";
import type { Ask, Asks } from "../send/asks.js";
import type { LetterHead } from "../settle/letter.js";
import type { Outcomes } from "../settle/outcomes.js";

const RUN = 256;
/** Running dry after fewer answers than this means that we are on the heels of the thread that writes them. */
const CLOSE_BEHIND = 16;
/** An answer of more words is slow to decode. A shorter one is not worth a look at the clock. */
const LONG_ANSWER = 256;

const NO_REFS: Extension = { pack: () => undefined, unpack: () => undefined };

/** A notice other than an answer. Its payload is good only during the call. */
export interface Received {
  readonly notice: Notice;
  readonly subject: number;
  readonly origin: number;
  readonly view: View;
  readonly start: number;
  readonly length: number;
}

/** Reads a thread's inbox: it settles the thread's asks, and passes on the other notices. */
export class Inbox implements Task {
  active = false;
  readonly #site: Site;
  readonly #loop: Loop;
  readonly #asks: Asks;
  readonly #outcomes: Outcomes;
  readonly #head: SoleHead;
  readonly #onNotice: (received: Received) => void;

  constructor(
    site: Site,
    loop: Loop,
    asks: Asks,
    outcomes: Outcomes,
    onNotice: (received: Received) => void,
  ) {
    this.#outcomes = outcomes;
    this.#site = site;
    this.#loop = loop;
    this.#asks = asks;
    this.#onNotice = onNotice;
    this.#head = new SoleHead(site.arena, site.handle.inboxes[site.seat], Pin.Collect);
  }

  /** How many notices have been read. */
  get taken(): number {
    return this.#head.count;
  }

  poll(): Poll {
    if (this.#read() > 0) return Poll.Worked;
    if (this.#asks.size > 0) return Poll.Empty;
    // No answer is due, so there is nothing worth spinning for.
    this.arm();
    return this.#read() > 0 ? Poll.Worked : Poll.Parked;
  }

  arm(): void {
    this.#loop.arm(this, filled(this.#site.seat));
  }

  #read(): number {
    const { arena } = this.#site;
    let count = 0;
    let inBurst = false;
    while (count < RUN && !(count > 0 && slice.spent)) {
      const record = this.#head.next();
      if (record <= 0) {
        if (inBurst && count < CLOSE_BEHIND) this.#loop.caughtUp = true;
        break;
      }
      const flags = arena.words[record + Envelope.Flags];
      inBurst = (flags & Flag.Burst) !== 0;
      if (arena.words[record + RecordWord.Length] > LONG_ANSWER) slice.step();
      if (!this.#handle(record)) this.#outcomes.endUnread(this.#site.seat, record);
      else if ((flags & Flag.Laden) === 0) this.#head.settle(record, Tally.Done);
      else this.#site.settle(record, Tally.Done);
      count++;
    }
    return count;
  }

  /** False if it is an answer for an earlier thread in this seat. */
  #handle(record: number): boolean {
    const { arena, values, origin: self } = this.#site;
    const { words } = arena;
    const notice: Notice = words[record + Envelope.Stamp];
    const subject = words[record + Envelope.Ask];
    const origin = words[record + Envelope.Origin];
    const view = payloadView(arena, record);
    const start = payloadStart(arena, record);
    if (notice > Notice.Failure) {
      this.#onNotice({ notice, subject, origin, view, start, length: words[record + RecordWord.Length] });
      return true;
    }
    if (origin !== self) return false;
    const ask = this.#asks.find(subject);
    try {
      if (notice === Notice.Failure) this.#fail(ask, record);
      else ask?.answer(values.decode(view, start, ask.sender));
    } catch (error) {
      ask?.fail(withMayHaveRun(error, true));
    }
    return true;
  }

  /** With no ask, the caller gave up just as this was posted. */
  #fail(ask: Ask | undefined, record: number): void {
    const { arena, notes } = this.#site;
    const isLetter = hasFlag(arena, record, Flag.Extras);
    const start = payloadStart(arena, record) + (isLetter ? messageOf(arena, record).length : 0);
    const value = notes.decode(payloadView(arena, record), start, ask?.sender ?? NO_REFS);
    const thrown = isLetter ? (value as LetterHead).thrown : value;
    const ran = hasFlag(arena, record, Flag.Ran);
    // A handler may throw the error of a call of its own, whose flag speaks of another message.
    if (ask !== undefined) ask.fail(withMayHaveRun(thrown, ran));
    else if (ran) this.#outcomes.logUnheard(undefined, thrown);
  }
}
