import { type Extension, type Format, mark, payloadStart, payloadView, State } from "#queue";
import type { WorkerSpec } from "../contract/control.js";
import type { ActorSettings } from "../contract/settings.js";
import type { MailboxAddress } from "../mailbox/address.js";
import { Flag, forgetFailures, hasFlag } from "../mailbox/envelope.js";
import { laneWeights } from "../mailbox/lane-names.js";
import type { Site } from "../mailbox/site.js";
import { Phase } from "../mailbox/status.js";
import type { Task } from "../schedule/loop.js";
import type { Outbox } from "../send/outbox.js";
import { regroup } from "../settle/batch.js";
import type { Held } from "../settle/letter.js";
import { Batcher } from "./batcher.js";
import { Hand } from "./hand.js";
import { Intake } from "./intake.js";
import { Job, UNREAD } from "./job.js";

/** Decides which job a worker runs next: by its hand, then its lanes, with batches gathered and keys held. */
export class Feed {
  readonly intake: Intake;
  readonly hand: Hand;
  readonly #site: Site;
  readonly #spec: WorkerSpec;
  readonly #key: string | undefined;
  readonly #format: Format;
  #batcher: Batcher | undefined;
  /** A scale has done away with this worker, which is to finish what it holds. */
  #dismissed = false;

  constructor(
    readonly outbox: Outbox,
    spec: WorkerSpec,
    task: Task,
    readonly refs: Extension,
  ) {
    const { site, loop } = outbox;
    this.#site = site;
    this.#spec = spec;
    this.#key = spec.settings.key;
    this.#format = site.formatFor(spec.settings.schema);
    this.intake = new Intake(site, loop, task);
    this.hand = new Hand(site.arena, this.intake, spec.settings.mailbox);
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
    this.intake.serve(
      mine.map(({ ring }) => ring),
      laneWeights(lanes),
    );
  }

  /** Takes over what an earlier worker left. `batch` is given if the actor takes batches. */
  begin(batch: ActorSettings["batch"] | undefined, wake: () => void): void {
    const { settings, orphans } = this.#spec;
    const jobOf = ({ ring, record, position }: Held): Job => new Job(ring, record, position);
    if (batch !== undefined)
      this.#batcher = new Batcher(
        this.#site,
        this.intake,
        this.outbox.outcomes,
        batch,
        settings.mailbox,
        wake,
      );
    for (const orphan of regroup(this.#site.arena, orphans)) {
      const job = jobOf(orphan);
      job.followers = orphan.followers?.map(jobOf);
      if (job.members.length === batch?.max) job.trigger = "count";
      if (this.#batcher !== undefined && job.followers === undefined) this.#batcher.adopt(job);
      else if (this.#lock(job)) this.hand.push(job);
    }
  }

  /** Marks the hand's first job as running. */
  shift(job: Job): Job {
    const { arena } = this.#site;
    this.hand.shift();
    if (hasFlag(arena, job.record, Flag.Halted)) forgetFailures(arena, job.record);
    mark(arena, job.record, State.Running);
    return job;
  }

  /** A new job, marked as running; null if one was taken and has to wait for a key; undefined if there is none. */
  take(): Job | null | undefined {
    // The usual case costs one write: the take itself says that the message is in a handler.
    if (this.#key === undefined && this.#batcher === undefined) return this.intake.take(State.Running);
    const { arena, status } = this.#site;
    const job =
      this.#batcher === undefined
        ? this.intake.take(State.Held)
        : this.#batcher.next(
            status.draining || this.#dismissed || status.phase(this.#spec.id) !== Phase.Open,
          );
    if (job === undefined) return undefined;
    if (!this.#lock(job)) return null;
    mark(arena, job.record, State.Running);
    return job;
  }

  /** A copy of its own for each caller, since a handler may change the one that it is given. */
  read(job: Job): unknown {
    const { arena } = this.#site;
    const { message, record } = job;
    job.message = UNREAD;
    return message === UNREAD
      ? this.#format.decode(payloadView(arena, record), payloadStart(arena, record), this.refs)
      : message;
  }

  surrender(): Job[] {
    return [...this.hand.surrender(), ...(this.#batcher?.surrender() ?? [])];
  }

  #lock(job: Job): boolean {
    if (this.#key === undefined) return true;
    const keys = job.members.map((member) => this.#keyOf(member));
    return this.hand.lock(job, keys.length === 1 ? keys : new Set(keys));
  }

  #keyOf(job: Job): unknown {
    try {
      job.message = this.read(job);
      return (job.message as Record<string, unknown>)[this.#key as string];
    } catch {
      // It fails again when it is run, and is then dead-lettered.
      return job;
    }
  }
}
