import { JobTimes } from "@ringstage/queue/park";
import { type ActorSettings, ORANGE, type Trigger, type WorkerSpec } from "#api";
import type { MailboxAddress, Shared, Taken } from "#mailbox";
import { ActorWord, fixedLanes, laneWeights, membersOf, regroup, State } from "#mailbox";
import { Phase } from "#policy";
import type { Task } from "#schedule";
import { Batcher, type BatcherDeps } from "./batcher.js";
import { Job } from "./job.js";
import { LaneReader, type LaneReaderDeps } from "./lane-reader.js";
import type { MessageReader } from "./message-reader.js";
import { PendingJobs } from "./pending-jobs.js";
import { SettledPosition } from "./settled-position.js";

export interface JobSchedulerDeps extends LaneReaderDeps, BatcherDeps, Shared<"status"> {}

/** Decides which job a worker runs next: a pending one first, or else a new one. It gathers batches, and locks keys. */
export class JobScheduler {
  readonly laneReader: LaneReader;
  readonly pending: PendingJobs;

  readonly #key: string | undefined;
  #batcher: Batcher | undefined;
  /** A `scale` has removed this worker, which is to finish what it holds. */
  #removed = false;

  constructor(
    readonly deps: JobSchedulerDeps,
    private readonly spec: WorkerSpec,
    task: Task,
    readonly reader: MessageReader,
    readonly running: () => Job[],
  ) {
    this.#key = spec.settings.key;
    this.laneReader = new LaneReader(deps, task);
    this.pending = new PendingJobs(deps, this.laneReader, spec.settings.mailbox);
  }

  get empty(): boolean {
    return this.pending.size === 0 && this.#batcher?.empty !== false;
  }

  /** Follows the mailbox's layout, which a `scale` changes. */
  follow({ layout, previous, concurrency, lanes }: MailboxAddress): void {
    const { threadSlots, partitions } = previous ?? layout;
    const { index } = this.spec;
    const mine = index < threadSlots.length ? partitions[this.#key === undefined ? 0 : index] : [];
    this.#removed = index >= threadSlots.length;
    this.pending.inOrder = threadSlots.length * concurrency === 1;
    const shared = lanes?.max ? mine[fixedLanes(lanes).length - 1] : undefined;
    const rings = mine.map(({ ring }) => ring);
    const settled = shared && new SettledPosition(this.deps.ringCounts, shared.ring.id, () => this.#taken);
    const competes = this.#key === undefined && threadSlots.length > 1;
    this.laneReader.jobTimes = competes ? new JobTimes() : undefined;
    this.laneReader.serve(rings, laneWeights(lanes), settled);
  }

  /** Takes over what an earlier worker left. `batch` is given if the actor takes batches. */
  begin(batch: ActorSettings["batch"] | undefined, wake: () => void): void {
    const { settings, orphans } = this.spec;
    if (batch !== undefined)
      this.#batcher = new Batcher(this.deps, this.laneReader, batch, settings.mailbox, wake);
    for (const orphan of regroup(this.deps.records, orphans)) {
      const job = new Job(orphan.ring, orphan.record, orphan.position);
      job.batch = orphan.batch;
      if (job.size === batch?.max) job.trigger = "count";
      if (this.#batcher !== undefined && job.batch === undefined) this.#batcher.adopt(job);
      else if (this.#lock(job)) this.pending.push(job);
    }
  }

  /** Takes the first pending job, and marks it as running. */
  shift(job: Job): Job {
    this.pending.shift();
    this.deps.records.renewAttempts(job.record);
    this.deps.records.hold(job.record, State.Running);
    return job;
  }

  /** A new job, marked as running; null if one was taken and has to wait for a key; undefined if there is none. */
  take(): Job | null | undefined {
    // The usual case costs one write: the take itself says that the message is in a handler.
    if (this.#key === undefined && this.#batcher === undefined) return this.laneReader.take(State.Running);

    const job =
      this.#batcher === undefined ? this.laneReader.take(State.Held) : this.#batcher.next(this.#closeNow);
    if (job === undefined) return undefined;
    if (!this.#lock(job)) return null;
    this.deps.records.hold(job.record, State.Running);
    return job;
  }

  releaseJobs(): Taken[] {
    return [...this.pending.releaseJobs().flatMap(membersOf), ...(this.#batcher?.releaseJobs() ?? [])];
  }

  get #taken(): Taken[] {
    return [...this.running(), ...this.pending.jobs, ...(this.#batcher?.firsts ?? [])];
  }

  /** Why no batch should wait for more messages, if there is a reason. */
  get #closeNow(): Trigger | undefined {
    const { status } = this.deps;
    const { id } = this.spec;
    if (status.draining || this.#removed || status.phase(id) !== Phase.Open) return "drain";
    return status.memory >= ORANGE || status.get(id.slot, ActorWord.Pressure) !== 0 ? "pressure" : undefined;
  }

  #lock(job: Job): boolean {
    const key = this.#key;
    if (key === undefined) return true;
    if (job.size === 1) return this.pending.lock(job, [this.reader.keyOf(job, 0, key)]);
    const keys = new Set();
    for (let i = 0; i < job.size; i++) keys.add(this.reader.keyOf(job, i, key));
    return this.pending.lock(job, keys);
  }
}
