import { clearTimeout, setTimeout } from "node:timers";
import { type Arena, costOf, List, type Quota } from "#queue";
import type { Job } from "./job.js";

const MAX_HELD = 1024;

/** The jobs that a worker holds outside its handlers: those that wait for their key, a retry, or a resume. */
export class Hand {
  readonly #arena: Arena;
  readonly #quota: Quota;
  readonly #ready = new List<Job>();
  /** A key is here while some job holds it, with the jobs that wait for it. */
  readonly #keys = new Map<unknown, List<Job> | undefined>();
  /** Every job in the hand, and its timer if it waits for a retry. */
  readonly #jobs = new Map<Job, NodeJS.Timeout | undefined>();
  #bytes = 0;
  /** Jobs whose retry is still to come. */
  retrying = 0;

  constructor(arena: Arena, quota: Quota) {
    this.#arena = arena;
    this.#quota = quota;
  }

  get size(): number {
    return this.#jobs.size;
  }

  /** Looking past blocked jobs for one that can run must not turn the hand into a second, unbounded mailbox. */
  get full(): boolean {
    return this.#jobs.size >= Math.min(MAX_HELD, this.#quota.messages) || this.#bytes >= this.#quota.bytes;
  }

  /** The job that should run next. */
  get first(): Job | undefined {
    return this.#ready.first;
  }

  shift(): Job {
    const job = this.#ready.shift() as Job;
    this.#jobs.delete(job);
    this.#bytes -= costOf(this.#arena.words[job.record]);
    return job;
  }

  /** True if the job now holds its key. If not, it waits here until the key is released to it. */
  lock(job: Job): boolean {
    if (!this.#keys.has(job.key)) {
      this.#keys.set(job.key, undefined);
      return true;
    }
    const waiting = this.#keys.get(job.key) ?? new List<Job>();
    this.#keys.set(job.key, waiting);
    waiting.push(job);
    this.#hold(job);
    return false;
  }

  unlock(job: Job): void {
    const next = this.#keys.get(job.key)?.shift();
    if (next === undefined) this.#keys.delete(job.key);
    else this.#ready.push(next);
  }

  /** For a job that holds its key. */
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
    for (const timer of this.#jobs.values()) clearTimeout(timer);
    while (this.#ready.shift());
    this.#jobs.clear();
    this.#keys.clear();
    this.#bytes = this.retrying = 0;
    return jobs;
  }

  #hold(job: Job, timer?: NodeJS.Timeout): void {
    this.#jobs.set(job, timer);
    this.#bytes += costOf(this.#arena.words[job.record]);
  }
}
