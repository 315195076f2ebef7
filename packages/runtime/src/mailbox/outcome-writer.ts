import { setTimeout } from "@ringstage/base";
import { type Arena, Copy, type Payload, Pin } from "@ringstage/queue/memory";
import { dropped } from "#api";
import type { Taken } from "./batch.js";
import { Consumer } from "./consumer.js";
import { Counter, consumed, filled } from "./counters.js";
import { Asker, Envelope, Flag, threadSlotOfSender } from "./envelope.js";
import { ANY_THREAD, kindOf, Notice } from "./inbox.js";
import type { Records } from "./records.js";
import type { Shared } from "./shared-state.js";
import { MAIN, RingFact } from "./status.js";

interface Postponed {
  readonly taken: Taken;
  readonly counter: Counter;
  readonly notice: Notice;
  readonly payload: Payload;
  readonly urgent: boolean;
}

const CONGESTED_RETRY_MS = 2;

/** Settles a message and publishes the notice of its outcome in one step, so that no death leaves one without the other. */
export class OutcomeWriter {
  readonly records: Records = this.deps.records;
  /** Outcomes whose notice found no room. Their records stay held meanwhile. */
  #postponed: Postponed[] = [];
  #timer: NodeJS.Timeout | undefined;
  #onRelief = new Set<() => void>();

  constructor(
    private readonly arena: Arena,
    private readonly deps: Shared<
      "records" | "inboxWriter" | "status" | "selector" | "metadata" | "senderId"
    >,
  ) {}

  /** Ends a message that needs no notice. */
  settle(taken: Taken, counter: Counter): void {
    this.records.settle(taken.record, counter);
    this.deps.selector.raise(consumed(taken.ring));
  }

  /**
   * Ends a message with an answer to its asker, or a letter to the supervisor. An `urgent` notice does not wait for room
   * in the inbox: it is for records that no worker holds, and so none could give up at a stop.
   */
  end(taken: Taken, counter: Counter, notice: Notice, payload: Payload, urgent = false): void {
    if (this.#tryEnd(taken, counter, notice, payload, urgent)) return;
    for (const each of payload.transferables ?? []) each.wait();
    this.#postponed.push({ taken, counter, notice, payload: new Copy(payload), urgent });
    this.#timer ??= setTimeout(this.#retry, CONGESTED_RETRY_MS);
  }

  /** Ends a message that the "drop-oldest" policy has taken from the mailbox of the actor with that name. */
  drop(taken: Taken, name: string): void {
    if (!this.records.hasAsker(taken.record)) this.settle(taken, Counter.Dropped);
    else this.end(taken, Counter.Dropped, Notice.Failure, this.deps.metadata.encode(dropped(name)), true);
  }

  /** Ends a notice that was for a thread which has died. A dead letter in it goes on to the supervisor. */
  endUnread(threadSlot: number, record: number): void {
    const taken = { ring: threadSlot, record, position: 0 };
    if (kindOf(this.arena, record) !== Notice.FailureWithLetter) this.settle(taken, Counter.Done);
    else this.end(taken, Counter.Done, Notice.UnreadLetter, this.records.payloadOf(record), true);
  }

  /** The same for every notice in the inbox of a thread slot that has no thread. */
  endAllUnread(threadSlot: number): void {
    const { selector, inboxWriter } = this.deps;
    const inbox = new Consumer(this.arena, selector, inboxWriter.inboxes[threadSlot], Pin.Visit);
    for (let record = inbox.takeNext(); record > 0; record = inbox.takeNext())
      this.endUnread(threadSlot, record);
    inbox.endRun();
  }

  /** Whether an outcome is waiting for room in an inbox. Workers start nothing meanwhile, and `relieved` runs when they may. */
  isCongested(relieved: () => void): boolean {
    if (this.#postponed.length === 0) return false;
    this.#onRelief.add(relieved);
    return true;
  }

  /** Forgets the postponed outcomes of the actor in `slot`, and returns their records for the caller to end. */
  releaseJobs(slot: number): Taken[] {
    const isOurs = ({ taken }: Postponed): boolean =>
      this.deps.status.fact(taken.ring, RingFact.Actor) === slot;
    const given = this.#postponed.filter(isOurs);
    this.#postponed = this.#postponed.filter((outcome) => !isOurs(outcome));
    for (const { notice, payload } of given) {
      for (const each of payload.transferables ?? []) each.discard();
      if (notice === Notice.Letter)
        this.deps.status.addLetters(this.arena.threadSlot, -1, -payload.length * 4);
    }
    return given.map(({ taken: { ring, record, position } }) => ({ ring, record, position }));
  }

  #tryEnd(taken: Taken, counter: Counter, notice: Notice, payload: Payload, urgent: boolean): boolean {
    const { ring, record } = taken;
    const { words } = this.arena;
    const isAnswer = notice <= Notice.FailureWithLetter;
    // An answer is for one thread. If that thread dies, the next in its slot must not take the answer for its own.
    const reader = isAnswer ? words[record + Envelope.SenderId] : ANY_THREAD;
    const threadSlot = isAnswer ? threadSlotOfSender(reader) : MAIN;
    const subject = isAnswer ? words[record + Envelope.Ask] & Asker.Number : this.deps.senderId;
    const flags = words[record + Envelope.Flags] & Flag.Ran;
    const claim = this.deps.inboxWriter.claim(threadSlot, reader, notice, subject, payload, flags, urgent);
    if (claim < 0) return false;
    this.records.settle(record, counter, claim);
    this.deps.selector.raise(filled(threadSlot));
    this.deps.selector.raise(consumed(ring));
    return true;
  }

  readonly #retry = (): void => {
    this.#postponed = this.#postponed.filter(({ taken, counter, notice, payload, urgent }) => {
      if (notice !== Notice.Reply || this.records.hasAsker(taken.record))
        return !this.#tryEnd(taken, counter, notice, payload, urgent);
      for (const each of payload.transferables ?? []) each.discard();
      this.settle(taken, counter);
      return false;
    });
    this.#timer = this.#postponed.length > 0 ? setTimeout(this.#retry, CONGESTED_RETRY_MS) : undefined;
    if (this.#timer !== undefined) return;
    const relieved = this.#onRelief;
    this.#onRelief = new Set();
    for (const resume of relieved) resume();
  };
}
