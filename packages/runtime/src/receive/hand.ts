import { clearTimeout, setTimeout } from "node:timers";
import { type Arena, costOf, List, type Quota } from "#queue";
import type { Intake } from "./intake.js";
import type { Job } from "./job.js";

const MAX_HELD = 1024;

interface Entry {
  readonly messages: number;
  readonly bytes: number;
  readonly holdsLane: boolean;
  readonly timer: NodeJS.Timeout | undefined;
}

/** The jobs that a worker holds outside its handlers: those that wait for their keys, a retry, or a resume. */
export class Hand {
  /** With one handler in all, each lane's order is total: nothing may pass a job that waits here. */
  inOrder = false;
  /** Jobs whose retry is still to come. */
  retrying = 0;
  readonly #arena: Arena;
  readonly #intake: Intake;
  readonly #quota: Quota;
  readonly #ready = new List<Job>();
  /** A key is here while some job holds it, with the jobs that wait for it. */
  readonly #keys = new Map<unknown, List<Job> | undefined>();
  readonly #jobs = new Map<Job, Entry>();
  #messages = 0;
  #bytes = 0;

  constructor(arena: Arena, intake: Intake, quota: Quota) {
    this.#arena = arena;
    this.#intake = intake;
    this.#quota = quota;
  }

  get size(): number {
    return this.#jobs.size;
  }

  /** Looking past blocked jobs for one that can run must not turn the hand into a second, unbounded mailbox. */
  get full(): boolean {
    return (
      !this.inOrder &&
      (this.#jobs.size >= MAX_HELD ||
        this.#messages >= this.#quota.messages ||
        this.#bytes >= this.#quota.bytes)
    );
  }

  /** The job that should run next. */
  get first(): Job | undefined {
    return this.#ready.first;
  }

  shift(): void {
    const job = this.#ready.shift() as Job;
    const { messages, bytes, holdsLane } = this.#jobs.get(job) as Entry;
    this.#jobs.delete(job);
    this.#messages -= messages;
    this.#bytes -= bytes;
    if (holdsLane) this.#intake.hold(job.ring, -1);
  }

  /** True if the job now holds all its keys. If not, it waits here until they are released to it. */
  lock(job: Job, keys: Iterable<unknown>): boolean {
    job.keys = keys;
    for (const key of keys) {
      const waiting = this.#keys.has(key) ? (this.#keys.get(key) ?? new List<Job>()) : undefined;
      this.#keys.set(key, waiting);
      if (waiting?.push(job)) job.locksAwaited++;
    }
    if (job.locksAwaited > 0) this.#hold(job);
    return job.locksAwaited === 0;
  }

  unlock(keys: Iterable<unknown>): void {
    for (const key of keys) {
      const next = this.#keys.get(key)?.shift();
      if (next === undefined) this.#keys.delete(key);
      else if (--next.locksAwaited === 0) this.#ready.push(next);
    }
  }

  /** For a job that holds its keys. */
  push(job: Job): void {
    this.#hold(job);
    this.#ready.push(job);
  }

  pushLater(job: Job, delayMs: number, wake: () => void): void {
    const due = (): void => {
      this.retrying--;
      this.#ready.push(job);
      wake();
    };
    this.retrying++;
    this.#hold(job, setTimeout(due, delayMs));
  }

  /** Empties the hand. */
  surrender(): Job[] {
    const jobs = [...this.#jobs.keys()];
    for (const { timer } of this.#jobs.values()) clearTimeout(timer);
    while (this.#ready.shift());
    this.#jobs.clear();
    this.#keys.clear();
    this.#messages = this.#bytes = this.retrying = 0;
    return jobs;
  }

  #hold(job: Job, timer?: NodeJS.Timeout): void {
    const { members } = job;
    const bytes = members.reduce((sum, { record }) => sum + costOf(this.#arena.words[record]), 0);
    this.#jobs.set(job, { messages: members.length, bytes, holdsLane: this.inOrder, timer });
    this.#messages += members.length;
    this.#bytes += bytes;
    if (this.inOrder) this.#intake.hold(job.ring, 1);
  }
}
