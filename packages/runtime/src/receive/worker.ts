import { DONE, type Heap, type Link, List, RingstageError, show, slice } from "@ringstage/base";
import { mark, type Orphan, State } from "@ringstage/queue/ring";
import type { Batch, Delivery } from "../api/behavior.js";
import type { Id, WorkerSpec } from "../api/control.js";
import { type ActorSettings, DEFAULT_BATCH } from "../api/settings.js";
import type { Tracer } from "../api/tracing.js";
import { Holdings } from "../buffers/holdings.js";
import type { MailboxAddress } from "../mailbox/address.js";
import { Flag, failuresOf, hasFlag, isAsk, setFailures, tokenOf, tryStart } from "../mailbox/envelope.js";
import type { Site } from "../mailbox/site.js";
import { ActorWord, Phase, SeatCount } from "../mailbox/status.js";
import { backoffMs } from "../policy/backoff.js";
import { isolate } from "../schedule/isolate.js";
import { Poll, type Task } from "../schedule/loop.js";
import type { Outbox } from "../send/outbox.js";
import type { Owner } from "../send/owner.js";
import { packThrown } from "../send/parcel.js";
import { Sender } from "../send/sender.js";
import { membersOf } from "../settle/batch.js";
import { handlerTimedOut } from "../settle/errors.js";
import type { Failure, Held } from "../settle/letter.js";
import type { Verdict } from "../settle/outcomes.js";
import { Attempt, AttemptDelivery, type AttemptOwner, tracedOf } from "./attempt.js";
import { BatchView } from "./batch.js";
import { Feed } from "./feed.js";
import type { Job } from "./job.js";
import type { Quarantine } from "./quarantine.js";
import { MessageReader } from "./reader.js";
import { Sampler } from "./sampler.js";
import { Timekeeper } from "./timekeeper.js";

/** The most messages that a worker handles before the thread's other tasks get a turn. */
const RUN = 256;

/** A Behavior that has been checked to have exactly one of its two handlers. */
export interface Handlers {
  receive?(message: unknown, delivery: Delivery): unknown;
  receiveBatch?(batch: Batch<unknown>, delivery: Delivery): unknown;
  stop?(): unknown;
}

/** An attempt or a setup that is in progress. `awaited` is the end of the chain that waits for its promise. */
export interface Handler {
  readonly job: Job | undefined;
  readonly awaited: Promise<unknown> | undefined;
}

/** One instance of an actor: it takes messages, runs the handler on them, and reports how each went. */
export class Worker implements Task, Owner, AttemptOwner {
  active = false;
  /** Until `begin`, the setup is the one handler in progress. */
  busy = 1;
  started = 0;
  readonly id: Id;
  readonly name: string;
  readonly parent: Id | undefined;
  readonly schema: ActorSettings["schema"];
  readonly site: Site;
  readonly sender: Sender;
  readonly reader: MessageReader;
  readonly #settings: ActorSettings;
  readonly #feed: Feed;
  readonly #quarantine: Quarantine;
  readonly #sampler: Sampler;
  readonly #timekeeper: Timekeeper | undefined;
  /** The attempts that have returned a promise, oldest first. */
  readonly #pending = new List<Attempt>();
  #behavior: Handlers | undefined;
  #setup: Handler | undefined;
  /** Set at once by a failure here; the shared flag follows when the supervisor hears of it. */
  #halted = false;
  /** A suspect is running, and if the thread dies again there must be no doubt why. */
  #alone = false;
  #closed = false;

  constructor(
    readonly outbox: Outbox,
    spec: WorkerSpec,
    address: MailboxAddress,
    readonly listening: Map<number, Attempt>,
    quarantine: Quarantine,
    timekeepers: Heap<Timekeeper>,
  ) {
    const { site } = outbox;
    const { settings, name } = spec;
    const { handlerTimeoutMs } = settings;
    this.id = spec.id;
    this.name = name;
    this.parent = spec.parent;
    this.schema = settings.schema;
    this.site = site;
    this.sender = new Sender(outbox, this);
    this.reader = new MessageReader(this.sender, settings.schema);
    this.#quarantine = quarantine;
    this.#settings = settings;
    this.#sampler = new Sampler(site);
    this.#feed = new Feed(outbox, spec, this, this.reader, () => [...this.#pending].map(({ job }) => job));
    this.follow(address);
    if (handlerTimeoutMs !== undefined) {
      const timedOut = (): Error => handlerTimedOut(name, handlerTimeoutMs);
      this.#timekeeper = new Timekeeper(
        site,
        timekeepers,
        spec.id.slot,
        handlerTimeoutMs,
        settings.killAfterMs,
        timedOut,
      );
    }
  }

  get oldest(): number {
    return this.#pending.first?.number ?? (this.busy > 0 ? this.started : Infinity);
  }

  /** Whether a message is in one of its handlers. */
  get isHandling(): boolean {
    return this.busy > 0 && this.#behavior !== undefined;
  }

  /** Whether it can start nothing until one of its handlers ends. */
  get isFull(): boolean {
    return this.#setup !== undefined || this.#alone || this.busy >= this.#settings.concurrency;
  }

  /** The handlers that are waiting for something, or the setup. */
  get handlers(): Handler[] {
    return this.#setup === undefined ? [...this.#pending].filter(({ over }) => !over) : [this.#setup];
  }

  get feed(): Feed {
    return this.#feed;
  }

  get empty(): boolean {
    return this.busy === 0 && this.#feed.empty && !this.outbox.outcomes.endings.isCongested(this.wake);
  }

  follow(address: MailboxAddress): void {
    this.#feed.follow(address);
    this.wake();
  }

  /** Waits for what the setup returned, as it does for a handler. */
  awaitSetup<T>(result: T | Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      // Not `resolve` itself, which a trace of the waits would follow in place of `awaited`.
      const awaited = Promise.resolve(result).then((behavior) => resolve(behavior), reject);
      this.#setup = { job: undefined, awaited };
    });
  }

  /** Starts taking messages, after those that an earlier worker left. */
  begin(behavior: Handlers): void {
    this.#behavior = behavior;
    this.#setup = undefined;
    this.busy = 0;
    this.#feed.begin(behavior.receiveBatch && (this.#settings.batch ?? DEFAULT_BATCH), this.wake);
    this.wake();
  }

  resume(): void {
    this.#halted = false;
    this.wake();
  }

  /** Gives up every job. Handlers in progress are told, and whatever they go on to return is ignored. */
  surrender(): Orphan[] {
    const running = [...this.#pending].filter(({ over }) => !over);
    const postponed = this.outbox.outcomes.endings.surrender(this.id.slot);
    this.#behavior = undefined;
    for (const attempt of running) {
      this.#timekeeper?.stop(attempt);
      attempt.end();
      attempt.abort(
        new RingstageError("ERR_CLOSED", `${show(this.name)} ran out of time to stop`, { mayHaveRun: true }),
      );
      attempt.endSpan?.({ thrown: attempt.abortedBy });
    }
    this.#timekeeper?.show(undefined);
    this.#quarantine.leave(this);
    this.#quarantine.holder?.wake();
    this.busy = 0;
    const orphan = ({ ring, record, position }: Held, state: Orphan["state"]): Orphan => ({
      ring,
      record,
      position,
      state,
    });
    const orphans = (job: Job, state: Orphan["state"]): Orphan[] =>
      membersOf(job).map((member, i) => orphan(member, i === 0 ? state : State.Held));
    return [
      ...postponed.map((held) => orphan(held, State.Running)),
      ...running.flatMap(({ job }) => orphans(job, State.Running)),
      ...this.#feed.surrender().map((held) => orphan(held, State.Held)),
    ];
  }

  /** Gives back its buffers, once no handler that ran out of time can still be writing to them. */
  close(): void {
    this.#closed = true;
    Holdings.close(this.sender.buffers, this.#pending.size === 0);
  }

  poll(): Poll {
    let count = 0;
    while (this.#mayStart()) {
      const job = this.#next();
      if (job === undefined)
        return count > 0 ? Poll.Worked : this.#feed.hand.first === undefined ? Poll.Empty : Poll.Parked;
      if (job !== null) this.#run(job);
      if (++count === RUN || slice.step()) break;
    }
    return count > 0 ? Poll.Worked : Poll.Parked;
  }

  arm(): void {
    this.#feed.intake.arm();
  }

  raised(signal: number): void {
    this.#feed.intake.raised(signal);
  }

  readonly wake = (): void => this.outbox.loop.wake(this);

  #mayStart(): boolean {
    const { status } = this.site;
    if (this.busy >= this.#settings.concurrency || this.#alone || this.#behavior === undefined) return false;
    if (
      this.#halted ||
      status.get(this.id.slot, ActorWord.Halted) !== 0 ||
      status.phase(this.id) >= Phase.Closed
    ) {
      // Its neighbours may be standing back for a suspect that now will not start.
      this.#quarantine.leave(this);
      return false;
    }
    if (this.#quarantine.holder !== undefined && !this.#quarantine.admits(this)) return false;
    return !this.outbox.outcomes.endings.isCongested(this.wake);
  }

  /** A job that is marked Running; null if one was taken and has to wait; undefined if there is nothing to do. */
  #next(): Job | null | undefined {
    const feed = this.#feed;
    const job = feed.hand.first;
    if (job === undefined) return feed.take();
    const suspect = hasFlag(this.site.arena, job.record, Flag.Suspect);
    if (suspect && (this.busy > 0 || !this.#quarantine.enter(this))) return undefined;
    this.#alone = suspect;
    if (suspect) this.site.status.setCount(this.site.seat, SeatCount.Suspect, job.record);
    return feed.shift(job);
  }

  #run(job: Job): void {
    const { arena } = this.site;
    const { current } = this.outbox;
    const isBatch = job.batch !== undefined;
    if (isBatch) this.#markAsks(job, State.Running);
    else if (!tryStart(arena, job.record)) {
      this.outbox.outcomes.skip(job, this, job.failure);
      this.#apply(job, "ended");
      return;
    }
    let message: unknown;
    try {
      if (!isBatch) message = this.reader.read(job, 0);
    } catch (thrown) {
      this.#fail(job, { reason: "undecodable", thrown });
      return;
    }

    // The handler may read its id after the record has gone.
    if (hasFlag(arena, job.record, Flag.Extras)) job.id = this.outbox.outcomes.idOf(job, this);
    const attempt = new Attempt(this, job, failuresOf(arena, job.record) + 1, ++this.started);
    if (--this.#sampler.countdown === 0) this.#sampler.begin(attempt);
    if (this.#timekeeper !== undefined) this.#startClock(this.#timekeeper, attempt);
    let result: unknown;
    let threw = false;
    let promised = false;
    this.busy++;
    current.owner = this;
    try {
      result = isolate(
        this.site.tracer === undefined ? this.#call : this.#callTraced,
        this,
        attempt,
        message,
      );
      // A handler that ends in a tell which was accepted at once has nothing to wait for.
      if (result === DONE) result = undefined;
      promised =
        typeof result === "object" && typeof (result as Promise<unknown> | null)?.then === "function";
    } catch (thrown) {
      result = thrown;
      threw = true;
    }
    current.owner = undefined;
    if (promised) this.#await(attempt, result as PromiseLike<unknown>);
    else this.#finish(attempt, threw, result);
  }

  #call(attempt: Attempt, message: unknown): unknown {
    const behavior = this.#behavior as Required<Handlers>;
    const delivery = new AttemptDelivery(attempt, tokenOf(this.site.arena, attempt.job.record));
    // Node 24's middle tier inlines a plain call, and a handler's long loop then stays in that tier, at a third of its speed.
    return attempt.job.batch === undefined
      ? Reflect.apply(behavior.receive, behavior, [message, delivery])
      : Reflect.apply(behavior.receiveBatch, behavior, [new BatchView(attempt), delivery]);
  }

  #callTraced(attempt: Attempt, message: unknown): unknown {
    return (this.site.tracer as Tracer).run(
      tracedOf(attempt),
      () => this.#call(attempt, message),
      (end) => {
        attempt.endSpan = end;
      },
    );
  }

  #startClock(timekeeper: Timekeeper, attempt: Attempt): void {
    attempt.startedAt = this.site.clock.now();
    timekeeper.show(this.#pending.first ?? attempt);
    // An atomic write between the deadline and the bell, so that the supervisor sees one or we see it asleep.
    mark(this.site.arena, attempt.job.record, State.Running);
    this.site.status.watchdog.ring();
  }

  #await(attempt: Attempt, promise: PromiseLike<unknown>): void {
    const link = this.#pending.push(attempt);
    this.#timekeeper?.setTimer(attempt);
    attempt.awaited = Promise.resolve(promise).then(
      (result) => this.#resume(link, false, result),
      (thrown) => this.#resume(link, true, thrown),
    );
  }

  #resume(link: Link<Attempt>, threw: boolean, result: unknown): void {
    this.#pending.remove(link);
    if (this.#closed) this.close();
    if (link.value.over) return;
    this.#finish(link.value, threw, result);
    this.#quarantine.holder?.wake();
    // Going straight on saves a turn of the loop for each message.
    if (!slice.spent) this.poll();
    this.wake();
  }

  #finish(attempt: Attempt, threw: boolean, result: unknown): void {
    const { job } = attempt;
    this.busy--;
    attempt.end();
    if (attempt.weight > 0) this.#sampler.end(attempt);
    this.#timekeeper?.stop(attempt);
    attempt.endSpan?.(attempt.abortedBy || threw ? { thrown: attempt.abortedBy ?? result } : undefined);
    this.#timekeeper?.show(this.#pending.first);
    if (!threw && (attempt.abortedBy !== undefined || job.batch !== undefined))
      this.outbox.outcomes.discard(job, result, this.sender);
    // A handler that returns after its timeout may have cut its work short, so that is no success.
    if (attempt.abortedBy !== undefined) this.#fail(job, { reason: "timeout", thrown: attempt.abortedBy });
    else if (threw) this.#fail(job, { reason: "threw", thrown: result });
    else {
      this.outbox.outcomes.done(job, this, job.batch === undefined ? result : undefined, this.sender);
      this.#apply(job, "ended");
    }
  }

  /** The first member's state speaks for a batch, but an asker can see only its own message. */
  #markAsks({ batch }: Job, state: State.Running | State.Held): void {
    const { arena } = this.site;
    if (batch === undefined) return;
    for (let i = 1; i < batch.length; i++) {
      if (!isAsk(arena, batch.records[i])) continue;
      setFailures(arena, batch.records[i], failuresOf(arena, batch.records[0]), 0);
      mark(arena, batch.records[i], state);
    }
  }

  #fail(job: Job, failure: Failure): void {
    job.failure = failure;
    this.reader.revoke(job);
    this.#apply(job, this.outbox.outcomes.fail(job, this, failure, this.#settings.retry, this.sender));
  }

  #apply(job: Job, verdict: Verdict): void {
    if (this.#alone) this.#quarantine.leave(this);
    this.#alone = false;
    if (verdict !== "ended") this.#keep(job, verdict);
    else if (job.keys !== undefined) this.#feed.hand.unlock(job.keys);
  }

  #keep(job: Job, verdict: Exclude<Verdict, "ended">): void {
    const { arena } = this.site;
    mark(arena, job.record, State.Held);
    this.#markAsks(job, State.Held);
    if (verdict === "retry") {
      this.#feed.hand.pushLater(
        job,
        backoffMs(this.#settings.retry, failuresOf(arena, job.record), this.site.clock.random()),
        this.wake,
      );
      return;
    }
    this.#feed.hand.push(job);
    if (!this.#halted) this.outbox.supervisor.halt(this.id, packThrown(verdict.halt));
    this.#halted = true;
  }
}
