import { Deadline, RingstageError, show, type Wait, withMayHaveRun } from "@ringstage/base";
import { dropped } from "#api";
import { Asker, type EnvelopeFields, Miss, Notice, type RecordRef, SHED, type Shared, State } from "#mailbox";
import type { Blocked, Caller, Callers, WorkerActivity } from "./caller.js";
import type { LaneWriter } from "./lane-writer.js";
import type { PendingSend } from "./pending-send.js";
import type { SendWaiter, WaitingCall } from "./send-waiter.js";

const MAX_ASKS = 1 << 20;
const LONG_TABLE = 1 << 16;

export interface AskDeps extends Shared<"senderId" | "clock" | "records" | "inboxWriter"> {
  readonly callers: Callers;
  readonly asks: Asks;
}

/** An ask that has no answer yet. */
export class Ask implements Blocked, EnvelopeFields, RecordRef, WaitingCall {
  readonly promise: Promise<unknown>;
  resolve!: (reply: unknown) => void;
  readonly worker: WorkerActivity | undefined;
  readonly since: number;
  readonly senderId: number;
  readonly ask: number;
  /** Where its message is, once that is accepted. */
  record = 0;
  serial = 0;
  /** Set while its message waits for room. */
  waiting: SendWaiter | undefined = undefined;
  /** It was given no timeout, so the sweeper applies the default one. That way it needs no timer. */
  readonly swept: boolean;
  /** When a sweep first saw it, and first saw that a handler had been given it. */
  sweptAt = 0;
  startedAt = 0;
  /** When a check for deadlocks first saw it. Reading the clock for each ask would cost too much. */
  seenAt = 0;
  readonly deadline: Deadline | undefined;
  #reject!: (reason: unknown) => void;

  constructor(
    private readonly deps: AskDeps,
    readonly sender: Caller,
    public lane: LaneWriter,
    wait: Wait | undefined,
  ) {
    // V8 inlines this form, and not Promise.withResolvers.
    this.promise = new Promise((resolve, reject) => {
      this.resolve = resolve;
      this.#reject = reject;
    });
    this.worker = deps.callers.current ?? sender.worker;
    this.since = this.worker === undefined ? 0 : this.worker.started;
    this.senderId = deps.senderId;
    this.swept = wait?.timeoutMs === undefined;
    this.ask = deps.asks.add(this);
    lane.route.unanswered++;
    this.deadline = wait && new Deadline(this, wait, deps.clock);
  }

  get waitingFor(): string {
    return `${show(this.lane.route.name)} to answer${this.worker ? ` ${show(this.worker.name)}` : ""}`;
  }

  /** Takes the result of sending its message. It throws if the mailbox was closed. */
  sent(record: number): void {
    if (record === Miss.Closed) throw this.lane.route.closed();
    this.waiting = undefined;
    this.record = record;
    this.serial = this.lane.serial;
    if (record === SHED) this.fail(dropped(this.lane.route.name));
  }

  tryNow([send]: readonly PendingSend[]): boolean {
    const record = send.lane.send(send.payload, this);
    this.lane = send.lane;
    if (record !== Miss.Full) this.sent(record);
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
    const { records, inboxWriter } = this.deps;
    if (this.waiting !== undefined) {
      this.waiting.giveUp(reason);
      return;
    }
    // Its answer is in our inbox already, and is better than this error.
    if (!records.isPending(this)) return;
    const started = records.abandon(this.record);
    const { state, threadSlot } = records.holderOf(this.record);
    if (state === State.Running) inboxWriter.send(threadSlot, Notice.Cancel, this.record);
    this.fail(withMayHaveRun(reason, started, this.deadline?.signal));
  }

  #end(): void {
    this.deps.asks.remove(this);
    this.deadline?.end();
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
      // The table may have been replaced since we began, and answered asks are not removed from the old one.
      if (ask !== undefined && this.find(ask.ask) === ask) yield ask;
    }
  }

  /** Numbers that had different indexes still do in a table of twice the size, so nothing collides. */
  #grow(): void {
    if (this.size >= MAX_ASKS) {
      const problem = `This thread has ${MAX_ASKS} unanswered asks; await some before asking more`;
      throw new RingstageError("ERR_OVERLOADED", problem);
    }
    const table = emptyTable(this.#table.length * 2);
    for (const ask of this) table[ask.ask & (table.length - 1)] = ask;
    this.#table = table;
  }
}
