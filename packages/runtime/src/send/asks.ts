import { deferred, Patience, RingstageError, show, type Wait, withMayHaveRun } from "@ringstage/base";
import { isPending, Miss, type Spot, State, seatOf, stateOf } from "@ringstage/queue/ring";
import { Asker, abandon, type Postmark } from "../mailbox/envelope.js";
import { Notice } from "../mailbox/post.js";
import { dropped } from "../settle/errors.js";
import { type Lane, SHED } from "./lane.js";
import { Blocked } from "./owner.js";
import { offerOne, type Part } from "./parts.js";
import type { Sender } from "./sender.js";
import type { Waiting, WaitingCall } from "./waiting.js";

const MAX_ASKS = 1 << 20;
const LONG_TABLE = 1 << 16;

/** An ask that has no answer yet. */
export class Ask extends Blocked implements Postmark, Spot, WaitingCall {
  readonly promise: Promise<unknown>;
  readonly origin: number;
  readonly ask: number;
  /** Where its message is, once that is accepted. */
  record = 0;
  serial = 0;
  waiting: Waiting | undefined = undefined;
  /** The sweeper times out an ask that set no timeout, so that it needs no timer. */
  readonly swept: boolean;
  /** When a sweep first saw it, and first saw that a handler had been given it. */
  sweptAt = 0;
  startedAt = 0;
  readonly resolve: (reply: unknown) => void;
  readonly #reject: (reason: unknown) => void;
  readonly patience: Patience | undefined;

  constructor(
    readonly sender: Sender,
    public lane: Lane,
    wait: Wait | undefined,
  ) {
    const { site, current, asks } = sender.outbox;
    super(sender.owner, current);
    const { promise, resolve, reject } = deferred();
    this.promise = promise;
    this.resolve = resolve;
    this.#reject = reject;
    this.origin = site.origin;
    this.swept = wait?.timeoutMs === undefined;
    this.ask = asks.add(this);
    lane.route.unanswered++;
    this.patience = wait && new Patience(this, wait, site.clock);
  }

  get waitingFor(): string {
    return `${show(this.lane.route.name)} to answer${this.owner ? ` ${show(this.owner.name)}` : ""}`;
  }

  /** Takes what a lane answered to the offer of its message. It throws if the mailbox is closed. */
  place(record: number): void {
    if (record === Miss.Closed) throw this.lane.route.closed();
    this.waiting = undefined;
    this.record = record;
    this.serial = this.lane.tail.serial;
    if (record === SHED) this.fail(dropped(this.lane.route.name));
  }

  attempt([part]: readonly Part[]): boolean {
    const record = offerOne(part, this);
    this.lane = part.lane;
    if (record !== Miss.Full) this.place(record);
    return record !== Miss.Full;
  }

  refused(reason: unknown): void {
    this.lane.route.countRefusal();
    this.fail(reason);
  }

  answer(reply: unknown): void {
    this.#end();
    this.resolve(reply);
  }

  fail(reason: unknown): void {
    this.#end();
    this.#reject(reason);
  }

  /** The caller no longer wants the answer: a message that has not started is skipped, and a handler is told. */
  giveUp(reason: unknown): void {
    const { site, post } = this.sender.outbox;
    if (this.waiting !== undefined) {
      this.waiting.giveUp(reason);
      return;
    }
    // Its answer is in our inbox already, and is better than this error.
    if (!isPending(site.arena, this)) return;
    const started = abandon(site.arena, this.record);
    const header = Atomics.load(site.arena.words, this.record);
    if (stateOf(header) === State.Running) post.send(seatOf(header), Notice.Cancel, this.record);
    this.fail(withMayHaveRun(reason, started, this.patience?.signal));
  }

  #end(): void {
    this.sender.outbox.asks.remove(this);
    this.patience?.end();
    this.lane.route.unanswered--;
  }
}

const emptyTable = (length: number): (Ask | undefined)[] => new Array(length).fill(undefined);

/** This thread's unanswered asks, by number. Numbers count up, so a late answer finds nobody. */
export class Asks implements Iterable<Ask> {
  size = 0;
  #table: (Ask | undefined)[] = emptyTable(64);
  #last = 0;

  add(ask: Ask): number {
    if (this.size * 2 >= this.#table.length) this.#grow();
    const table = this.#table;
    let number = this.#last;
    do number = (number + 1) & Asker.Number;
    while (number === 0 || table[number & (table.length - 1)] !== undefined);
    table[number & (table.length - 1)] = ask;
    this.size++;
    this.#last = number;
    return number;
  }

  find(number: number): Ask | undefined {
    const ask = this.#table[number & (this.#table.length - 1)];
    return ask?.ask === number ? ask : undefined;
  }

  remove(ask: Ask): void {
    if (this.find(ask.ask) !== ask) return;
    this.#table[ask.ask & (this.#table.length - 1)] = undefined;
    // A burst of asks must not leave every later sweep a long table to search.
    if (--this.size === 0 && this.#table.length > LONG_TABLE) this.#table = emptyTable(64);
  }

  *[Symbol.iterator](): Iterator<Ask> {
    const table = this.#table;
    for (let i = 0; i < table.length && this.size > 0; i++) {
      const ask = table[i];
      // The table may have grown since we began, and the old one hears of no answer.
      if (ask !== undefined && this.find(ask.ask) === ask) yield ask;
    }
  }

  /** Numbers that differ in their low bits still do with one bit more, so nothing collides. */
  #grow(): void {
    if (this.size >= MAX_ASKS) {
      throw new RingstageError(
        "ERR_OVERLOADED",
        `This thread has ${MAX_ASKS} unanswered asks; await some before asking more`,
      );
    }
    const table = emptyTable(this.#table.length * 2);
    for (const ask of this) table[ask.ask & (table.length - 1)] = ask;
    this.#table = table;
  }
}
