import { DONE, List, type ListNode, RingstageError, show, slice } from "@ringstage/base";
import type { ActorSettings, Batch, Delivery, Id, SupervisorCalls, Tracer, WorkerSpec } from "#api";
import { DEFAULT_BATCH } from "#api";
import { OwnedBuffers } from "#buffers";
import type { MailboxAddress, Orphan, Records, Shared } from "#mailbox";
import { Flag, orphansOf, State, ThreadStat } from "#mailbox";
import { backoffMs, Health, Phase } from "#policy";
import { type Changes, isolate, Poll, type Task } from "#schedule";
import { type Callers, packThrown, type Sender, type WorkerActivity } from "#send";
import { Attempt, AttemptDelivery, type AttemptWorker, tracedOf } from "./attempt.js";
import { BatchView } from "./batch-view.js";
import { HandlerTimer, type HandlerTimerDeps } from "./handler-timer.js";
import type { Job } from "./job.js";
import { JobScheduler, type JobSchedulerDeps } from "./job-scheduler.js";
import { MessageReader } from "./message-reader.js";
import type { Failure, Verdict } from "./outcomes.js";
import type { Quarantine } from "./quarantine.js";
import { Sampler } from "./sampler.js";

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

export interface WorkerDeps
  extends JobSchedulerDeps,
    HandlerTimerDeps,
    Shared<"formatFor" | "timings" | "tracer" | "outcomeWriter"> {
  readonly callers: Callers;
  readonly changes: Changes;
  readonly quarantine: Quarantine;
  readonly signalled: Map<number, Attempt>;
  readonly supervisor: Pick<SupervisorCalls, "halt">;
  senderFor(worker: WorkerActivity): Sender;
}

/** One instance of an actor: it takes messages, runs the handler on them, and reports how each went. */
export class Worker implements Task, WorkerActivity, AttemptWorker {
  active = false;
  /** Until `begin`, the setup is the one handler in progress. */
  busy = 1;
  started = 0;
  readonly id: Id;
  readonly name: string;
  readonly parent: Id | undefined;
  readonly schema: ActorSettings["schema"];
  readonly records: Records;
  readonly signalled: Map<number, Attempt>;
  readonly sender: Sender;
  readonly reader: MessageReader;
  readonly #deps: WorkerDeps;
  readonly #settings: ActorSettings;
  readonly scheduler: JobScheduler;
  readonly #quarantine: Quarantine;
  readonly #sampler: Sampler;
  readonly #handlerTimer: HandlerTimer | undefined;
  /** The attempts that have returned a promise, oldest first. */
  readonly #running = new List<Attempt>();
  #behavior: Handlers | undefined;
  #setup: Handler | undefined;
  /** It has asked the supervisor to halt the actor, and starts nothing until that has been done. */
  #awaitsHalt = false;
  /** True while it retries a message that was in a handler when a thread died. It starts nothing else meanwhile. */
  #alone = false;
  #closed = false;

  constructor(deps: WorkerDeps, spec: WorkerSpec, address: MailboxAddress) {
    const { settings } = spec;
    const { handlerTimeoutMs } = settings;
    this.id = spec.id;
    this.name = spec.name;
    this.parent = spec.parent;
    this.schema = settings.schema;
    this.records = deps.records;
    this.signalled = deps.signalled;
    this.sender = deps.senderFor(this);
    this.reader = new MessageReader(deps, this.sender, settings.schema);
    this.#deps = deps;
    this.#quarantine = deps.quarantine;
    this.#settings = settings;
    this.#sampler = new Sampler(deps);
    this.scheduler = new JobScheduler(deps, spec, this, this.reader, () =>
      [...this.#running].map(({ job }) => job),
    );
    this.follow(address);
    if (handlerTimeoutMs !== undefined)
      this.#handlerTimer = new HandlerTimer(deps, this, handlerTimeoutMs, settings.killAfterMs);
  }

  get oldest(): number {
    return this.#running.first?.number ?? (this.busy > 0 ? this.started : Infinity);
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
    return this.#setup === undefined ? [...this.#running].filter(({ over }) => !over) : [this.#setup];
  }

  get empty(): boolean {
    return this.busy === 0 && this.scheduler.empty && !this.#deps.outcomeWriter.isCongested(this.wake);
  }

  follow(address: MailboxAddress): void {
    this.scheduler.follow(address);
    this.wake();
  }

  /** Waits for what the setup returned, as it does for a handler. */
  awaitSetup<T>(result: T | Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      // Do not pass `resolve` itself: deadlock tracing would follow it, and not `awaited`.
      const awaited = Promise.resolve(result).then((behavior) => resolve(behavior), reject);
      this.#setup = { job: undefined, awaited };
    });
  }

  /** Starts taking messages, after those that an earlier worker left. */
  begin(behavior: Handlers): void {
    this.#behavior = behavior;
    this.#setup = undefined;
    this.busy = 0;
    this.scheduler.begin(behavior.receiveBatch && (this.#settings.batch ?? DEFAULT_BATCH), this.wake);
    this.wake();
  }

  /** Gives up every job. Handlers in progress are told, and whatever they go on to return is ignored. */
  releaseJobs(): Orphan[] {
    const inProgress = [...this.#running].filter(({ over }) => !over);
    const postponed = this.#deps.outcomeWriter.releaseJobs(this.id.slot);
    this.#behavior = undefined;
    for (const attempt of inProgress) {
      this.#handlerTimer?.stop(attempt);
      attempt.end();
      attempt.abort(
        new RingstageError("ERR_CLOSED", `${show(this.name)} ran out of time to stop`, { mayHaveRun: true }),
      );
      attempt.endSpan?.({ thrown: attempt.abortedBy });
    }
    this.#handlerTimer?.show(undefined);
    this.#quarantine.leave(this);
    this.#quarantine.holder?.wake();
    this.busy = 0;
    const ran = [...postponed, ...inProgress.map(({ job }) => job)];
    const waited = this.scheduler.releaseJobs().flatMap((taken) => orphansOf(taken, State.Held));
    return [...ran.flatMap((taken) => orphansOf(taken, State.Running)), ...waited];
  }

  /** Gives back its buffers, once no handler that ran out of time can still be writing to them. */
  close(): void {
    this.#closed = true;
    OwnedBuffers.close(this.sender.buffers, this.#running.size === 0);
  }

  poll(): Poll {
    let count = 0;
    while (this.#mayStart()) {
      const job = this.#next();
      if (job === undefined && count === 0 && this.scheduler.pending.first === undefined) return Poll.Empty;
      if (job === undefined) break;
      if (job !== null) this.#run(job);
      if (++count === RUN || slice.step()) return Poll.Worked;
    }
    // It can take no more, so the rest is for other workers.
    if (count === 0) this.#deps.loop.handOver();
    return count > 0 ? Poll.Worked : Poll.Parked;
  }

  arm(): void {
    this.scheduler.laneReader.arm();
  }

  watch(): void {
    this.scheduler.laneReader.watch();
  }

  raised(signal: number): void {
    this.scheduler.laneReader.raised(signal);
  }

  readonly wake = (): void => this.#deps.loop.wake(this);

  #isHalted(): boolean {
    return this.#awaitsHalt || this.#deps.status.health(this.id) !== Health.Healthy;
  }

  #mayStart(): boolean {
    if (this.busy >= this.#settings.concurrency || this.#alone || this.#behavior === undefined) return false;
    if (this.#isHalted() || this.#deps.status.phase(this.id) >= Phase.Closed) {
      // The thread's other workers may be waiting for a suspect that now will not start.
      this.#quarantine.leave(this);
      return false;
    }
    if (this.#quarantine.holder !== undefined && !this.#quarantine.admits(this)) return false;
    return !this.#deps.outcomeWriter.isCongested(this.wake);
  }

  /** A job that is marked Running; null if one was taken and has to wait; undefined if there is nothing to do. */
  #next(): Job | null | undefined {
    const scheduler = this.scheduler;
    const job = scheduler.pending.first;
    if (job === undefined) return scheduler.take();
    const suspect = this.records.has(job.record, Flag.Suspect);
    if (suspect && (this.busy > 0 || !this.#quarantine.enter(this))) return undefined;
    this.#alone = suspect;
    if (suspect) this.#deps.status.setCount(this.#deps.threadSlot, ThreadStat.Suspect, job.record);
    return scheduler.shift(job);
  }

  #run(job: Job): void {
    const { records } = this;
    const { callers } = this.#deps;
    const isBatch = job.batch !== undefined;
    if (job.batch !== undefined) records.copyLeaderToAsks(job.batch, State.Running);
    else if (!records.start(job.record)) {
      this.#deps.outcomes.skip(job, this, job.failure);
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
    if (records.has(job.record, Flag.Extras)) job.id = records.idOf(job, this.id);
    const attempt = new Attempt(this, job, records.attempts(job.record) + 1, ++this.started);
    if (--this.#sampler.countdown === 0) this.#sampler.begin(attempt);
    if (this.#handlerTimer !== undefined) this.#startClock(this.#handlerTimer, attempt);
    const { laneReader } = this.scheduler;
    laneReader.beforeJob(job.ring);
    if (laneReader.jobTimes !== undefined) attempt.timedFrom = laneReader.jobTimes.begin();
    let result: unknown;
    let threw = false;
    let promised = false;
    this.busy++;
    callers.current = this;
    try {
      const call = this.#deps.tracer === undefined ? this.#call : this.#callTraced;
      result = isolate(call, this, attempt, message);
      // A handler that ends in a tell which was accepted at once has nothing to wait for.
      if (result === DONE) result = undefined;
      promised =
        typeof result === "object" && typeof (result as Promise<unknown> | null)?.then === "function";
    } catch (thrown) {
      result = thrown;
      threw = true;
    }
    callers.current = undefined;

    if (promised) this.#await(attempt, result as PromiseLike<unknown>);
    else this.#finish(attempt, threw, result);
  }

  #call(attempt: Attempt, message: unknown): unknown {
    const behavior = this.#behavior as Required<Handlers>;
    const delivery = new AttemptDelivery(attempt, this.records.tokenOf(attempt.job.record));
    // V8's middle tier inlines a plain call, and a handler's long loop then stays in that tier, at a third of its speed.
    return attempt.job.batch === undefined
      ? Reflect.apply(behavior.receive, behavior, [message, delivery])
      : Reflect.apply(behavior.receiveBatch, behavior, [new BatchView(attempt), delivery]);
  }

  #callTraced(attempt: Attempt, message: unknown): unknown {
    const began = (end: Attempt["endSpan"]): unknown => (attempt.endSpan = end);
    return (this.#deps.tracer as Tracer).run(tracedOf(attempt), () => this.#call(attempt, message), began);
  }

  #startClock(handlerTimer: HandlerTimer, attempt: Attempt): void {
    attempt.startedAt = this.#deps.clock.now();
    handlerTimer.show(this.#running.first ?? attempt);
    // An atomic write between the deadline and the doorbell, so that the supervisor sees the deadline or we see it asleep.
    this.records.hold(attempt.job.record, State.Running);
    this.#deps.status.watchdog.notify();
  }

  #await(attempt: Attempt, promise: PromiseLike<unknown>): void {
    const node = this.#running.push(attempt);
    this.#handlerTimer?.setTimer(attempt);
    attempt.awaited = Promise.resolve(promise).then(
      (result) => this.#resume(node, false, result),
      (thrown) => this.#resume(node, true, thrown),
    );
  }

  #resume(node: ListNode<Attempt>, threw: boolean, result: unknown): void {
    this.#running.remove(node);
    if (this.#closed) this.close();
    if (node.value.over) return;
    this.#finish(node.value, threw, result);
    this.#quarantine.holder?.wake();
    if (this.busy === 0) this.#deps.changes.notify();
    // Going straight on saves a turn of the loop for each message.
    if (!slice.spent) this.poll();
    this.wake();
  }

  #finish(attempt: Attempt, threw: boolean, result: unknown): void {
    const { job } = attempt;
    this.busy--;
    attempt.end();
    this.scheduler.laneReader.jobTimes?.end(attempt.timedFrom);
    if (attempt.weight > 0) this.#sampler.end(attempt);
    this.#handlerTimer?.stop(attempt);
    attempt.endSpan?.(attempt.abortedBy || threw ? { thrown: attempt.abortedBy ?? result } : undefined);
    this.#handlerTimer?.show(this.#running.first);
    if (!threw && (attempt.abortedBy !== undefined || job.batch !== undefined))
      this.#deps.outcomes.discard(job, result, this.sender);
    // A handler that returns after its timeout may have cut its work short, so that is no success.
    if (attempt.abortedBy !== undefined) this.#fail(job, { reason: "timeout", thrown: attempt.abortedBy });
    else if (threw) this.#fail(job, { reason: "threw", thrown: result });
    else {
      this.#deps.outcomes.done(job, this, job.batch === undefined ? result : undefined, this.sender);
      this.#apply(job, "ended");
    }
  }

  #fail(job: Job, failure: Failure): void {
    job.failure = failure;
    this.reader.revoke(job);
    this.#apply(job, this.#deps.outcomes.fail(job, this, failure, this.#settings.retry, this.sender));
  }

  #apply(job: Job, verdict: Verdict): void {
    if (this.#alone) this.#quarantine.leave(this);
    this.#alone = false;
    if (verdict !== "ended") this.#holdBack(job, verdict);
    else if (job.keys !== undefined) this.scheduler.pending.unlock(job.keys);
  }

  #holdBack(job: Job, verdict: Exclude<Verdict, "ended">): void {
    const { records } = this;
    records.hold(job.record);
    if (job.batch !== undefined) records.copyLeaderToAsks(job.batch, State.Held);
    if (verdict === "retry") {
      const pauseMs = backoffMs(
        this.#settings.retry,
        records.attempts(job.record),
        this.#deps.clock.random(),
      );
      this.scheduler.pending.pushLater(job, pauseMs, this.wake);
      return;
    }
    this.scheduler.pending.push(job);
    if (this.#isHalted()) return;
    this.#awaitsHalt = true;
    this.#deps.supervisor.halt(this.id, packThrown(verdict.halt)).finally(() => {
      this.#awaitsHalt = false;
      // The actor may have been resumed already.
      this.wake();
    });
  }
}
