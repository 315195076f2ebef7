import { type ActorSettings, ORANGE, type Trigger, type WorkerSpec } from "#api";
import {
  ActorWord,
  fixedLanes,
  type Held,
  laneWeights,
  type MailboxAddress,
  membersOf,
  regroup,
  type Shared,
  State,
} from "#mailbox";
import { Phase } from "#policy";
import type { Task } from "#schedule";
import { Batcher, type BatcherDeps } from "./batcher.js";
import { Hand } from "./hand.js";
import { Intake, type IntakeDeps } from "./intake.js";
import { Job } from "./job.js";
import type { MessageReader } from "./reader.js";
import { Watermark } from "./watermark.js";

export interface FeedDeps extends IntakeDeps, BatcherDeps, Shared<"status"> {}

/** Decides which job a worker runs next: a pending one first, or else a new one. It gathers batches, and locks keys. */
export class Feed {
  readonly intake: Intake;
  readonly hand: Hand;

  readonly #spec: WorkerSpec;
  readonly #key: string | undefined;
  #batcher: Batcher | undefined;
  /** A `scale` has removed this worker, which is to finish what it holds. */
  #dismissed = false;

  constructor(
    readonly deps: FeedDeps,
    spec: WorkerSpec,
    task: Task,
    readonly reader: MessageReader,
    readonly running: () => Job[],
  ) {
    this.#spec = spec;
    this.#key = spec.settings.key;
    this.intake = new Intake(deps, task, spec.settings.mailbox);
    this.hand = new Hand(deps, this.intake, spec.settings.mailbox);
  }

  get empty(): boolean {
    return this.hand.size === 0 && this.#batcher?.empty !== false;
  }

  /** Follows the mailbox's layout, which a `scale` changes. */
  follow({ layout, previous, concurrency, lanes }: MailboxAddress): void {
    const { seats, partitions } = previous ?? layout;
    const { index } = this.#spec;
    const mine = index < seats.length ? partitions[this.#key === undefined ? 0 : index] : [];
    this.#dismissed = index >= seats.length;
    this.hand.inOrder = seats.length * concurrency === 1;
    const shared = lanes?.max ? mine[fixedLanes(lanes).length - 1] : undefined;
    this.intake.serve(
      mine.map(({ ring }) => ring),
      laneWeights(lanes),
      shared && new Watermark(this.deps.ringCounts, shared.ring.id, this.#held),
    );
  }

  /** Takes over what an earlier worker left. `batch` is given if the actor takes batches. */
  begin(batch: ActorSettings["batch"] | undefined, wake: () => void): void {
    const { settings, orphans } = this.#spec;
    if (batch !== undefined)
      this.#batcher = new Batcher(this.deps, this.intake, batch, settings.mailbox, wake);
    for (const orphan of regroup(this.deps.records, orphans)) {
      const job = new Job(orphan.ring, orphan.record, orphan.position);
      job.batch = orphan.batch;
      if (job.size === batch?.max) job.trigger = "count";
      if (this.#batcher !== undefined && job.batch === undefined) this.#batcher.adopt(job);
      else if (this.#lock(job)) this.hand.push(job);
    }
  }

  /** Takes the first pending job, and marks it as running. */
  shift(job: Job): Job {
    this.hand.shift();
    this.deps.records.renewAttempts(job.record);
    this.deps.records.hold(job.record, State.Running);
    return job;
  }

  /** A new job, marked as running; null if one was taken and has to wait for a key; undefined if there is none. */
  take(): Job | null | undefined {
    // The usual case costs one write: the take itself says that the message is in a handler.
    if (this.#key === undefined && this.#batcher === undefined) return this.intake.take(State.Running);

    const job = this.#batcher === undefined ? this.intake.take(State.Held) : this.#batcher.next(this.#hurry);
    if (job === undefined) return undefined;
    if (!this.#lock(job)) return null;
    this.deps.records.hold(job.record, State.Running);
    return job;
  }

  surrender(): Held[] {
    return [...this.hand.surrender().flatMap(membersOf), ...(this.#batcher?.surrender() ?? [])];
  }

  readonly #held = (): Held[] => [...this.running(), ...this.hand.jobs, ...(this.#batcher?.firsts ?? [])];

  /** Why no batch should wait for more messages, if there is a reason. */
  get #hurry(): Trigger | undefined {
    const { status } = this.deps;
    const { id } = this.#spec;
    if (status.draining || this.#dismissed || status.phase(id) !== Phase.Open) return "drain";
    return status.memory >= ORANGE || status.get(id.slot, ActorWord.Pressure) !== 0 ? "pressure" : undefined;
  }

  #lock(job: Job): boolean {
    const key = this.#key;
    if (key === undefined) return true;
    if (job.size === 1) return this.hand.lock(job, [this.reader.keyOf(job, 0, key)]);
    const keys = new Set();
    for (let i = 0; i < job.size; i++) keys.add(this.reader.keyOf(job, i, key));
    return this.hand.lock(job, keys);
  }
}
