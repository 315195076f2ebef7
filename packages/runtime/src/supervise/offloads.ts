import { deferred, type Link, List, RingstageError } from "@ringstage/base";
import type { OffloadRequest, SystemSettings, SystemStats } from "#api";
import type { Workload } from "#policy";
import type { Changes } from "#schedule";
import type { JobPool } from "./job-pool.js";

interface Job {
  readonly origin: number;
  readonly controller: AbortController;
  /** Its node in the queue, until it starts. */
  link: Link<Job> | undefined;
  start(): void;
}

/** The jobs that are running on the pool, or waiting for it. They wait here: piscina starts no thread in place of one that an abort ended. */
export class Offloads {
  readonly #jobs = new Map<string, Job>();
  readonly #queued = new List<Job>();
  #finished = 0;
  #closed = false;

  constructor(
    readonly pool: JobPool,
    readonly limits: SystemSettings["offload"],
    readonly changes: Changes,
  ) {}

  get size(): number {
    return this.#jobs.size;
  }

  get workload(): Workload {
    return { finished: this.#finished, unfinished: this.size };
  }

  get ids(): string[] {
    return [...this.#jobs.keys()];
  }

  close(): Promise<void> {
    this.#closed = true;
    this.killAll();
    return this.pool.close();
  }

  stats(): SystemStats["offload"] {
    return { running: this.size - this.#queued.size, queued: this.#queued.size };
  }

  async run(request: OffloadRequest): Promise<unknown> {
    const { origin, number } = request;
    const { maxThreads, maxQueue } = this.limits;
    if (this.#closed)
      throw new RingstageError("ERR_CLOSED", "The system has drained, and did not accept the job");
    if (this.size >= maxThreads + maxQueue) {
      throw new RingstageError(
        "ERR_OVERLOADED",
        `${maxQueue} jobs are waiting for the pool already; await some, or raise offload.maxQueue`,
      );
    }
    const turn = deferred<void>();
    const job: Job = { origin, controller: new AbortController(), link: undefined, start: turn.resolve };
    const { signal } = job.controller;
    this.#jobs.set(`${origin}/${number}`, job);
    job.link = this.#queued.push(job);
    this.#startNext();
    try {
      await turn.promise;
      signal.throwIfAborted();
      return await this.pool.run(request, signal);
    } catch (error) {
      throw signal.aborted ? signal.reason : error;
    } finally {
      this.#jobs.delete(`${origin}/${number}`);
      this.#finished++;
      this.changes.notify();
      if (job.link !== undefined) this.#queued.remove(job.link);
      this.#startNext();
    }
  }

  kill(origin: number, number: number): void {
    abort(this.#jobs.get(`${origin}/${number}`));
  }

  /** Kills the jobs of one thread or, with no sender id, all jobs. */
  killAll(origin?: number): void {
    for (const job of this.#jobs.values())
      if (origin === undefined || job.origin === origin)
        abort(job, new RingstageError("ERR_CLOSED", "The drain ran out of time, and killed the job"));
  }

  #startNext(): void {
    const next = this.#queued.first;
    if (next === undefined || this.stats().running >= this.limits.maxThreads) return;
    this.#queued.shift();
    next.link = undefined;
    next.start();
  }
}

function abort(job: Job | undefined, reason?: Error): void {
  job?.controller.abort(reason);
  job?.start();
}
