import {
  type Format,
  type Link,
  List,
  mark,
  now,
  type Orphan,
  payloadStart,
  payloadView,
  RingstageError,
  State,
  show,
  slice,
} from "#queue";
import type { Behavior } from "../contract/behavior.js";
import type { Id, WorkerSpec } from "../contract/control.js";
import type { ActorSettings } from "../contract/settings.js";
import type { MailboxAddress } from "../mailbox/address.js";
import { Asker, Envelope, Flag, failuresOf, forgetFailures, hasFlag } from "../mailbox/envelope.js";
import type { Site } from "../mailbox/site.js";
import { ActorWord, Phase } from "../mailbox/status.js";
import { backoffMs } from "../policy/backoff.js";
import { Poll, type Task } from "../schedule/loop.js";
import type { Outbox } from "../send/outbox.js";
import { groupOf, type Owner } from "../send/owner.js";
import { packThrown } from "../send/parcel.js";
import { Sender } from "../send/sender.js";
import { handlerTimedOut } from "../settle/errors.js";
import type { Addressee, Failure } from "../settle/letter.js";
import type { Verdict } from "../settle/outcomes.js";
import { Attempt, AttemptDelivery, type Handler } from "./attempt.js";
import { Hand } from "./hand.js";
import { Intake } from "./intake.js";
import { Job, UNREAD } from "./job.js";
import type { Quarantine } from "./quarantine.js";
import { Timekeeper } from "./timekeeper.js";

/** The most messages that a worker handles before the thread's other tasks get a turn. */
const RUN = 256;

/** One instance of an actor: it takes messages, runs the handler on them, and reports how each went. */
export class Worker implements Task, Owner, Handler, Addressee {
  active = false;
  /** Until `begin`, the setup is the one handler in progress. */
  busy = 1;
  started = 0;
  detached = false;
  readonly id: Id;
  readonly name: string;
  readonly parent: Id | undefined;
  readonly schema: ActorSettings["schema"];
  readonly group: string;
  readonly groupSize: number;
  readonly site: Site;
  readonly sender: Sender;
  readonly #outbox: Outbox;
  readonly #settings: ActorSettings;
  readonly #format: Format;
  readonly #intake: Intake;
  readonly #hand: Hand;
  readonly #quarantine: Quarantine;
  readonly #timekeeper: Timekeeper | undefined;
  /** The attempts that have returned a promise, oldest first. */
  readonly #pending = new List<Attempt>();
  /** With one handler in all, order is total: nothing may pass a message that waits for its retry. */
  readonly #inOrder: boolean;
  #behavior: Behavior<unknown, unknown> | undefined;
  /** Set at once by a failure here; the shared flag follows when the supervisor hears of it. */
  #halted = false;
  /** A suspect is running, and if the thread dies again there must be no doubt why. */
  #alone = false;

  constructor(
    outbox: Outbox,
    spec: WorkerSpec,
    address: MailboxAddress,
    readonly listening: Map<number, Attempt>,
    quarantine: Quarantine,
  ) {
    const { site, loop } = outbox;
    const { settings, name } = spec;
    const { key, workers, handlerTimeoutMs } = settings;
    const partition = key === undefined ? 0 : spec.index;
    const ring = address.rings[partition];
    this.id = spec.id;
    this.name = name;
    this.parent = spec.parent;
    this.schema = settings.schema;
    this.group = groupOf(spec.id, partition);
    this.groupSize = key === undefined ? workers : 1;
    this.site = site;
    this.sender = new Sender(outbox, this);
    this.#outbox = outbox;
    this.#quarantine = quarantine;
    this.#settings = settings;
    this.#format = site.formatFor(settings.schema);
    this.#intake = new Intake(site, loop, ring);
    this.#hand = new Hand(site.arena, settings.mailbox);
    this.#inOrder = workers * settings.concurrency === 1;
    if (handlerTimeoutMs !== undefined) {
      const timedOut = (): Error => handlerTimedOut(name, handlerTimeoutMs);
      this.#timekeeper = new Timekeeper(
        site,
        address.rings[0].id,
        handlerTimeoutMs,
        settings.killAfterMs,
        timedOut,
      );
    }
  }

  get oldest(): number {
    return this.#pending.first?.number ?? (this.busy > 0 ? this.started : Infinity);
  }

  get hopeful(): boolean {
    return (
      this.busy < this.#settings.concurrency &&
      this.#behavior !== undefined &&
      (this.#hand.size === 0 || this.#hand.retrying > 0)
    );
  }

  idOf(job: Job): string {
    return job.id ?? this.#outbox.outcomes.placeOf(job, this);
  }

  /** Starts taking messages, after those that an earlier worker left. */
  begin(behavior: Behavior<unknown, unknown>, orphans: readonly Orphan[]): void {
    this.#behavior = behavior;
    this.busy = 0;
    for (const { ring, record, position } of orphans) {
      const job = new Job(ring, record, position);
      if (this.#lock(job)) this.#hand.push(job);
    }
    this.#wake();
  }

  resume(): void {
    this.#halted = false;
    this.#wake();
  }

  /** Gives up every job. Handlers in progress are told, and whatever they go on to return is ignored. */
  surrender(): Orphan[] {
    const running = [...this.#pending].filter(({ over }) => !over);
    const postponed = this.#outbox.outcomes.surrender(this.#intake.rings);
    this.#behavior = undefined;
    for (const attempt of running) {
      this.#timekeeper?.stop(attempt);
      attempt.end();
      attempt.abort(new RingstageError("ERR_CLOSED", `${show(this.name)} ran out of time to stop`));
    }
    this.#timekeeper?.show(undefined);
    this.busy = 0;
    const orphan =
      (state: Orphan["state"]) =>
      ({ ring, record, position }: Omit<Orphan, "state">): Orphan => ({ ring, record, position, state });
    return [
      ...[...postponed, ...running.map(({ job }) => job)].map(orphan(State.Running)),
      ...this.#hand.surrender().map(orphan(State.Held)),
    ];
  }

  poll(): Poll {
    let count = 0;
    while (this.#mayStart()) {
      const job = this.#next();
      if (job === undefined) return count > 0 ? Poll.Worked : this.#mayTake() ? Poll.Empty : Poll.Parked;
      if (job !== null) this.#run(job);
      if (++count === RUN || slice.step()) break;
    }
    return count > 0 ? Poll.Worked : Poll.Parked;
  }

  arm(): void {
    this.#intake.arm(this);
  }

  readonly #wake = (): void => this.#outbox.loop.wake(this);

  #mayStart(): boolean {
    const { status } = this.site;
    if (
      this.busy >= this.#settings.concurrency ||
      this.#alone ||
      this.#halted ||
      this.#behavior === undefined
    )
      return false;
    if (status.get(this.id.slot, ActorWord.Halted) !== 0 || status.phase(this.id) >= Phase.Closed)
      return false;
    return !this.#outbox.outcomes.isCongested(this.#wake);
  }

  #mayTake(): boolean {
    const hand = this.#hand;
    return hand.size === 0 || !(this.#inOrder || hand.full || hand.first !== undefined);
  }

  /** A job that is marked Running; null if one was taken and has to wait; undefined if there is nothing to do. */
  #next(): Job | null | undefined {
    const { arena } = this.site;
    let job = this.#hand.first;
    if (job !== undefined) {
      const suspect = hasFlag(arena, job.record, Flag.Suspect);
      if (suspect && (this.busy > 0 || !this.#quarantine.enter(this, this.#wake))) return undefined;
      if (hasFlag(arena, job.record, Flag.Halted)) forgetFailures(arena, job.record);
      this.#hand.shift();
      this.#alone = suspect;
    } else {
      if (!this.#mayTake()) return undefined;
      // The usual case costs one write: the take itself says that the message is in a handler.
      if (this.#settings.key === undefined) return this.#intake.take(State.Running);
      job = this.#intake.take(State.Held);
      if (job === undefined) return undefined;
      if (!this.#lock(job)) return null;
    }
    mark(arena, job.record, State.Running);
    return job;
  }

  #lock(job: Job): boolean {
    const { key } = this.#settings;
    if (key === undefined) return true;
    try {
      job.message = this.#decode(job);
      job.key = (job.message as Record<string, unknown>)[key];
    } catch {
      // It fails again when it is run, and is then dead-lettered.
      job.key = job;
    }
    return this.#hand.lock(job);
  }

  #decode({ record }: Job): unknown {
    const { arena } = this.site;
    return this.#format.decode(payloadView(arena, record), payloadStart(arena, record), this.sender);
  }

  #run(job: Job): void {
    const { arena } = this.site;
    const { current } = this.#outbox;
    if (arena.words[job.record + Envelope.Ask] === Asker.Gone && this.#abandon(job)) return;
    let { message } = job;
    // Each attempt gets a fresh copy, since the last may have changed its own.
    job.message = UNREAD;
    try {
      if (message === UNREAD) message = this.#decode(job);
    } catch (thrown) {
      this.#fail(job, { reason: "undecodable", thrown });
      return;
    }

    // The handler may read its id after the record has gone.
    if (hasFlag(arena, job.record, Flag.Extras)) job.id = this.#outbox.outcomes.idOf(job, this);
    const attempt = new Attempt(this, job, failuresOf(arena, job.record) + 1, ++this.started);
    if (this.#timekeeper !== undefined) this.#startClock(this.#timekeeper, attempt);
    let result: unknown;
    let threw = false;
    let promised = false;
    this.busy++;
    current.owner = this;
    current.record = job.record;
    try {
      result = (this.#behavior as Behavior<unknown, unknown>).receive(message, new AttemptDelivery(attempt));
      promised =
        typeof result === "object" && typeof (result as Promise<unknown> | null)?.then === "function";
    } catch (thrown) {
      result = thrown;
      threw = true;
    }
    current.owner = undefined;
    current.record = 0;
    if (promised) this.#await(attempt, result as PromiseLike<unknown>);
    else this.#finish(attempt, threw, result);
  }

  #startClock(timekeeper: Timekeeper, attempt: Attempt): void {
    attempt.startedAt = now();
    timekeeper.show(this.#pending.first ?? attempt);
    // An atomic write between the deadline and the bell, so that the supervisor sees one or we see it asleep.
    mark(this.site.arena, attempt.job.record, State.Running);
    this.site.status.watchdog.ring();
  }

  #await(attempt: Attempt, promise: PromiseLike<unknown>): void {
    const link = this.#pending.push(attempt);
    this.#timekeeper?.setTimer(attempt);
    Promise.resolve(promise).then(
      (result) => this.#resume(link, false, result),
      (thrown) => this.#resume(link, true, thrown),
    );
  }

  #resume(link: Link<Attempt>, threw: boolean, result: unknown): void {
    this.#pending.remove(link);
    if (link.value.over) return;
    this.#finish(link.value, threw, result);
    // Going straight on saves a turn of the loop for each message.
    if (!slice.spent) this.poll();
    this.#wake();
  }

  #finish(attempt: Attempt, threw: boolean, result: unknown): void {
    const { job } = attempt;
    this.busy--;
    attempt.end();
    this.#timekeeper?.stop(attempt);
    this.#timekeeper?.show(this.#pending.first);
    // A handler that returns after its timeout may have cut its work short, so that is no success.
    if (attempt.abortedBy !== undefined) this.#fail(job, { reason: "timeout", thrown: attempt.abortedBy });
    else if (threw) this.#fail(job, { reason: "threw", thrown: result });
    else {
      this.#outbox.outcomes.done(job, result, this.sender);
      this.#apply(job, "ended");
    }
  }

  /** The asker has gone. True if that ends the job. */
  #abandon(job: Job): boolean {
    const { outcomes } = this.#outbox;
    if (outcomes.skipIfAbandoned(job)) this.#apply(job, "ended");
    else if (job.failure === undefined) return false;
    else this.#apply(job, outcomes.giveUp(job, this, job.failure, this.sender));
    return true;
  }

  #fail(job: Job, failure: Failure): void {
    job.failure = failure;
    this.#apply(job, this.#outbox.outcomes.fail(job, this, failure, this.#settings.retry, this.sender));
  }

  #apply(job: Job, verdict: Verdict): void {
    if (this.#alone) this.#quarantine.leave(this);
    this.#alone = false;
    if (verdict !== "ended") this.#keep(job, verdict);
    else if (this.#settings.key !== undefined) this.#hand.unlock(job);
  }

  #keep(job: Job, verdict: Exclude<Verdict, "ended">): void {
    const { arena } = this.site;
    mark(arena, job.record, State.Held);
    if (verdict === "retry") {
      this.#hand.pushLater(job, backoffMs(this.#settings.retry, failuresOf(arena, job.record)), this.#wake);
      return;
    }
    this.#hand.push(job);
    if (!this.#halted) this.#outbox.supervisor.halt(this.id, packThrown(verdict.halt));
    this.#halted = true;
  }
}
