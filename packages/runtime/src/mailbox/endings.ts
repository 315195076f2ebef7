import { setTimeout } from "@ringstage/base";
import type { Format } from "@ringstage/queue/codec";
import { type Arena, Copy, type Payload, Pin } from "@ringstage/queue/memory";
import type { Switchboard } from "@ringstage/queue/park";
import { dropped } from "#api";
import type { Held } from "./batch.js";
import { Consumer } from "./consumer.js";
import { Asker, Envelope, Flag, seatOfOrigin } from "./envelope.js";
import { ANY_THREAD, kindOf, Notice, type Post } from "./inbox.js";
import type { Records } from "./records.js";
import { MAIN, RingFact, type Status } from "./status.js";
import { filled, moved, Tally } from "./tally.js";

interface Postponed {
  readonly held: Held;
  readonly tally: Tally;
  readonly notice: Notice;
  readonly payload: Payload;
  readonly urgent: boolean;
}

const CONGESTED_RETRY_MS = 2;

/** Settles a message and publishes the notice of its outcome in one step, so that no death can part the two. */
export class Endings {
  readonly records: Records = this.deps.records;
  /** Outcomes whose notice found no room. Their records stay held meanwhile. */
  #postponed: Postponed[] = [];
  #timer: NodeJS.Timeout | undefined;
  #onRelief = new Set<() => void>();

  constructor(
    private readonly arena: Arena,
    private readonly deps: {
      records: Records;
      post: Post;
      status: Status;
      switchboard: Switchboard;
      notes: Format;
      origin: number;
    },
  ) {}

  /** Ends a message that needs no notice. */
  settle(held: Held, tally: Tally): void {
    this.records.settle(held.record, tally);
    this.deps.switchboard.raise(moved(held.ring));
  }

  /**
   * Ends a message with an answer to its asker, or a letter to the supervisor. An `urgent` notice does not wait for room
   * in the inbox: it is for records that no worker holds, and so none could give up at a stop.
   */
  end(held: Held, tally: Tally, notice: Notice, payload: Payload, urgent = false): void {
    if (this.#tryEnd(held, tally, notice, payload, urgent)) return;
    for (const cargo of payload.cargo ?? []) cargo.wait();
    this.#postponed.push({ held, tally, notice, payload: new Copy(payload), urgent });
    this.#timer ??= setTimeout(this.#retry, CONGESTED_RETRY_MS);
  }

  /** Ends a message that the "drop-oldest" policy has taken from the mailbox of the actor with that name. */
  drop(held: Held, name: string): void {
    if (!this.records.hasAsker(held.record)) this.settle(held, Tally.Dropped);
    else this.end(held, Tally.Dropped, Notice.Failure, this.deps.notes.encode(dropped(name)), true);
  }

  /** Ends a notice that was for a thread which has died. A dead letter in it goes on to the supervisor. */
  endUnread(seat: number, record: number): void {
    const held = { ring: seat, record, position: 0 };
    if (kindOf(this.arena, record) !== Notice.FailureWithLetter) this.settle(held, Tally.Done);
    else this.end(held, Tally.Done, Notice.Unheard, this.records.payloadOf(record), true);
  }

  /** The same for every notice in the inbox of a thread slot that has no thread. */
  endAllUnread(seat: number): void {
    const inbox = new Consumer(this.arena, this.deps.switchboard, this.deps.post.inboxes[seat], Pin.Visit);
    for (let record = inbox.takeNext(); record > 0; record = inbox.takeNext()) this.endUnread(seat, record);
    inbox.endRun();
  }

  /** Whether an outcome is waiting for room in an inbox. Workers start nothing meanwhile, and `relieved` runs when they may. */
  isCongested(relieved: () => void): boolean {
    if (this.#postponed.length === 0) return false;
    this.#onRelief.add(relieved);
    return true;
  }

  /** Forgets the postponed outcomes of the actor in `slot`, and returns their records for the caller to end. */
  surrender(slot: number): Held[] {
    const isOurs = ({ held }: Postponed): boolean =>
      this.deps.status.fact(held.ring, RingFact.Owner) === slot;
    const given = this.#postponed.filter(isOurs);
    this.#postponed = this.#postponed.filter((outcome) => !isOurs(outcome));
    for (const { notice, payload } of given) {
      for (const cargo of payload.cargo ?? []) cargo.discard();
      if (notice === Notice.Letter) this.deps.status.addLetters(this.arena.seat, -1, -payload.length * 4);
    }
    return given.map(({ held: { ring, record, position } }) => ({ ring, record, position }));
  }

  #tryEnd({ ring, record }: Held, tally: Tally, notice: Notice, payload: Payload, urgent: boolean): boolean {
    const { words } = this.arena;
    const isAnswer = notice <= Notice.FailureWithLetter;
    // An answer is for one thread. If that thread dies, the next in its slot must not take the answer for its own.
    const recipient = isAnswer ? words[record + Envelope.Origin] : ANY_THREAD;
    const seat = isAnswer ? seatOfOrigin(recipient) : MAIN;
    const subject = isAnswer ? words[record + Envelope.Ask] & Asker.Number : this.deps.origin;
    const flags = words[record + Envelope.Flags] & (Flag.Burst | Flag.Ran);
    const claim = this.deps.post.claim(seat, recipient, notice, subject, payload, flags, urgent);
    if (claim < 0) return false;
    this.records.settle(record, tally, claim);
    this.deps.switchboard.raise(filled(seat));
    this.deps.switchboard.raise(moved(ring));
    return true;
  }

  readonly #retry = (): void => {
    this.#postponed = this.#postponed.filter(({ held, tally, notice, payload, urgent }) => {
      if (notice !== Notice.Reply || this.records.hasAsker(held.record))
        return !this.#tryEnd(held, tally, notice, payload, urgent);
      for (const cargo of payload.cargo ?? []) cargo.discard();
      this.settle(held, tally);
      return false;
    });
    this.#timer = this.#postponed.length > 0 ? setTimeout(this.#retry, CONGESTED_RETRY_MS) : undefined;
    if (this.#timer !== undefined) return;
    const relieved = this.#onRelief;
    this.#onRelief = new Set();
    for (const resume of relieved) resume();
  };
}
