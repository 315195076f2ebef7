import {
  deferred,
  isPending,
  Patience,
  RingstageError,
  type Spot,
  State,
  seatOf,
  serialOf,
  show,
  stateOf,
  type Wait,
} from "#queue";
import { Asker, Envelope, type Postmark } from "../mailbox/envelope.js";
import { Notice } from "../mailbox/post.js";
import type { Lane } from "./lane.js";
import { Blocked } from "./owner.js";
import type { Sender } from "./sender.js";
import type { Waiting } from "./waiting.js";

export const DEFAULT_ASK_TIMEOUT_MS = 30_000;
const MAX_ASKS = 1 << 20;

/** An ask that has no answer yet. */
export class Ask extends Blocked implements Postmark, Spot {
  readonly promise: Promise<unknown>;
  readonly origin: number;
  readonly ask: number;
  readonly cause: number;
  readonly causeSerial: number;
  /** Where its message is, once that is accepted. */
  record = 0;
  serial = 0;
  waiting: Waiting | undefined = undefined;
  /** The sweeper times out an ask that set no timeout, so that it needs no timer. */
  readonly swept: boolean;
  readonly #resolve: (reply: unknown) => void;
  readonly #reject: (reason: unknown) => void;
  readonly #patience: Patience | undefined;

  constructor(
    readonly sender: Sender,
    public lane: Lane,
    wait: Wait | undefined,
  ) {
    const { site, current, asks } = sender.outbox;
    super(sender.owner, current);
    const { promise, resolve, reject } = deferred();
    this.promise = promise;
    this.#resolve = resolve;
    this.#reject = reject;
    this.origin = site.origin;
    this.cause = current.record;
    this.causeSerial = current.record === 0 ? 0 : serialOf(site.arena, current.record);
    this.swept = wait?.timeoutMs === undefined;
    this.ask = asks.add(this);
    this.#patience = wait && new Patience(this, wait, site.clock);
  }

  waitsOn(): Lane[] {
    return this.waiting?.waitsOn() ?? [this.lane];
  }

  get waitingFor(): string {
    return `${show(this.lane.route.name)} to answer${this.owner ? ` ${show(this.owner.name)}` : ""}`;
  }

  /** Whether its message is in a handler, or has ended and has an answer on its way. */
  get underWay(): boolean {
    const { arena } = this.sender.outbox.site;
    return (
      this.record > 0 && (!isPending(arena, this) || stateOf(arena.words[this.record]) === State.Running)
    );
  }

  answer(reply: unknown): void {
    this.#end();
    this.#resolve(reply);
  }

  fail(reason: unknown): void {
    this.#end();
    this.#reject(reason);
  }

  /** The caller no longer wants the answer: a message that has not started is skipped, and a handler is told. */
  giveUp(reason: unknown): void {
    const { site, post } = this.sender.outbox;
    const { words } = site.arena;
    // A waiting send rejects through `fail`.
    if (this.waiting !== undefined) {
      this.waiting.giveUp(reason);
      return;
    }
    if (this.record > 0) {
      // Its answer is in our inbox already, and a failure there would otherwise go unheard.
      if (!isPending(site.arena, this)) return;
      // The worker takes, then reads this word; we write it, then read the header. One sees the other.
      Atomics.store(words, this.record + Envelope.Ask, Asker.Gone);
      const header = Atomics.load(words, this.record);
      if (stateOf(header) === State.Running) post.send(seatOf(header), Notice.Cancel, this.record);
    }
    this.fail(reason);
  }

  #end(): void {
    this.sender.outbox.asks.remove(this);
    this.#patience?.end();
    this.noteEnd();
  }
}

/** This thread's unanswered asks, by number. Numbers count up, so a late answer finds nobody. */
export class Asks implements Iterable<Ask> {
  size = 0;
  #table: (Ask | undefined)[] = Array.from({ length: 64 }, () => undefined);
  #last = 0;

  add(ask: Ask): number {
    if (this.size * 2 >= this.#table.length) this.#grow();
    const table = this.#table;
    let number = this.#last;
    do number = (number + 1) & 0x3fffffff;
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
    this.size--;
  }

  *[Symbol.iterator](): Iterator<Ask> {
    if (this.size > 0) for (const ask of this.#table) if (ask !== undefined) yield ask;
  }

  /** Numbers that differ in their low bits still do with one bit more, so nothing collides. */
  #grow(): void {
    if (this.size >= MAX_ASKS) {
      throw new RingstageError(
        "ERR_OVERLOADED",
        `This thread has ${MAX_ASKS} unanswered asks; await some before asking more`,
      );
    }
    const table = new Array<Ask | undefined>(this.#table.length * 2).fill(undefined);
    for (const ask of this) table[ask.ask & (table.length - 1)] = ask;
    this.#table = table;
  }
}
