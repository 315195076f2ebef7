import { List, type ListNode, RingstageError } from "@ringstage/base";
import type { OffloadRequest, SystemSettings, SystemStats } from "#api";
import type { Workload } from "#policy";
import type { Changes } from "#schedule";
import type { JobPool } from "./job-pool.js";

interface Job {
  readonly senderId: number;
  readonly controller: AbortController;
  /** Its node in the queue, until it starts. */
  node: ListNode<Job> | undefined;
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
    const { senderId, number } = request;
    const { maxThreads, maxQueue } = this.limits;
    if (this.#closed)
      throw new RingstageError("ERR_CLOSED", "The system has drained, and did not accept the job");
    if (this.size >= maxThreads + maxQueue) {
      const problem = `${maxQueue} jobs are waiting for the pool already; await some, or raise offload.maxQueue`;
      throw new RingstageError("ERR_OVERLOADED", problem);
    }
    const turn = Promise.withResolvers<void>();
    const job: Job = { senderId, controller: new AbortController(), node: undefined, start: turn.resolve };
    const { signal } = job.controller;
    this.#jobs.set(`${senderId}/${number}`, job);
    job.node = this.#queued.push(job);
    this.#startNext();
    try {
      await turn.promise;
      signal.throwIfAborted();
      return await this.pool.run(request, signal);
    } catch (error) {
      throw signal.aborted ? signal.reason : error;
    } finally {
      this.#jobs.delete(`${senderId}/${number}`);
      this.#finished++;
      this.changes.notify();
      if (job.node !== undefined) this.#queued.remove(job.node);
      this.#startNext();
    }
  }

  kill(senderId: number, number: number): void {
    abort(this.#jobs.get(`${senderId}/${number}`));
  }

  /** Kills the jobs of one thread or, with no sender id, all jobs. */
  killAll(senderId?: number): void {
    for (const job of this.#jobs.values())
      if (senderId === undefined || job.senderId === senderId)
        abort(job, new RingstageError("ERR_CLOSED", "The drain ran out of time, and killed the job"));
  }

  #startNext(): void {
    const next = this.#queued.first;
    if (next === undefined || this.stats().running >= this.limits.maxThreads) return;
    this.#queued.shift();
    next.node = undefined;
    next.start();
  }
}

function abort(job: Job | undefined, reason?: Error): void {
  job?.controller.abort(reason);
  job?.start();
}
