import { slice, withMayHaveRun } from "@ringstage/base";
import type { Extension } from "@ringstage/queue/codec";
import { consumed, Flag, filled, type LetterHead, Notice, type Shared } from "#mailbox";
import type { Outcomes } from "#receive";
import { type Loop, Poll, type Task } from "#schedule";
import type { Ask, Asks } from "#send";

const RUN = 256;

/** An answer of more words is slow to decode. A shorter one is not worth reading the clock for. */
const LONG_ANSWER = 256;
const NO_REFS: Extension = { pack: () => undefined, unpack: () => undefined };

type Deps = Shared<"threadSlot" | "inboxReader" | "records" | "outcomeWriter" | "selector"> &
  Shared<"status" | "values" | "metadata"> & { loop: Loop; asks: Asks; outcomes: Outcomes };

/** The task that reads a thread's inbox. It answers the thread's asks, and passes the other notices to `onNotice`. */
export class Inbox implements Task {
  active = false;

  constructor(
    readonly deps: Deps,
    readonly onNotice: (notice: Notice, subject: number, record: number) => void,
  ) {}

  poll(): Poll {
    if (this.#read() > 0) return Poll.Worked;
    if (this.deps.asks.size > 0) return Poll.Empty;
    // No answer is due, so there is nothing worth spinning for.
    this.arm();
    return this.#read() > 0 ? Poll.Worked : Poll.Parked;
  }

  arm(): void {
    this.deps.loop.watch(this, filled(this.deps.threadSlot));
  }

  #read(): number {
    const { inboxReader, records, outcomeWriter, threadSlot } = this.deps;
    let count = 0;

    for (; count < RUN && !(count > 0 && slice.spent); count++) {
      const record = inboxReader.next();
      if (record <= 0) break;
      if (records.lengthOf(record) > LONG_ANSWER) slice.step();
      if (inboxReader.isForUs(record)) {
        this.#handle(inboxReader.kindOf(record), inboxReader.subjectOf(record), record);
        inboxReader.settle(record);
      } else outcomeWriter.endUnread(threadSlot, record);
    }

    // Only a drain waits for the inboxes to be empty.
    if (count > 0 && this.deps.status.draining) this.deps.selector.raise(consumed(threadSlot));
    return count;
  }

  #handle(notice: Notice, subject: number, record: number): void {
    const { asks, records, values } = this.deps;
    if (notice > Notice.FailureWithLetter) {
      this.onNotice(notice, subject, record);
      return;
    }
    const ask = asks.find(subject);
    try {
      if (notice !== Notice.Reply) this.#fail(ask, record, notice === Notice.FailureWithLetter);
      else ask?.answer(values.decode(records.viewOf(record), records.startOf(record), ask.sender));
    } catch (error) {
      ask?.fail(withMayHaveRun(error, true));
    }
  }

  /** With no ask, the caller gave up just as this was sent. */
  #fail(ask: Ask | undefined, record: number, isLetter: boolean): void {
    const { records, metadata, outcomes } = this.deps;
    const start = records.startOf(record) + (isLetter ? records.messageOf(record).length : 0);
    const value = metadata.decode(records.viewOf(record), start, ask?.sender ?? NO_REFS);
    const thrown = isLetter ? (value as LetterHead).thrown : value;
    const ran = records.has(record, Flag.Ran);
    // A handler may throw the error of a call of its own, whose `mayHaveRun` is about another message.
    if (ask !== undefined) ask.fail(withMayHaveRun(thrown, ran));
    else if (ran) outcomes.logLateFailure(undefined, thrown);
  }
}
