import { List, type Timer } from "@ringstage/base";
import { STANDSTILL_MS } from "#api";
import { Flag, type Quota, type Shared } from "#mailbox";
import type { Job } from "./job.js";
import type { LaneReader } from "./lane-reader.js";

const MAX_PENDING = 1024;

const KEY_CHECK_MS = 1000;

/** The jobs that wait for a key, and when the key was last released. */
class KeyQueue extends List<Job> {
  constructor(public releasedAt: number) {
    super();
  }
}

interface Load {
  jobs: number;
  messages: number;
  bytes: number;
}

/** The jobs that a worker holds outside its handlers: those that wait for their keys, a retry, or a resume. */
export class PendingJobs {
  /** True if the actor has one worker with a concurrency of 1. No message may then pass a pending job in its lane. */
  inOrder = false;
  readonly #ready = new List<Job>();
  /** A key is here while some job holds it, with the jobs that wait for it. */
  readonly #keys = new Map<unknown, KeyQueue | undefined>();
  /** Every pending job, and its timer if it waits for a retry. */
  readonly #jobs = new Map<Job, Timer | undefined>();
  #keyCheck: Timer | undefined;
  /** By ring. */
  readonly #loads = new Map<number, Load>();

  constructor(
    private readonly deps: Shared<"clock" | "records">,
    private readonly laneReader: LaneReader,
    private readonly quota: Quota,
  ) {}

  get size(): number {
    return this.#jobs.size;
  }

  get jobs(): Iterable<Job> {
    return this.#jobs.keys();
  }

  /** The job that should run next. */
  get first(): Job | undefined {
    return this.#ready.first;
  }

  shift(): void {
    const job = this.#ready.shift() as Job;
    this.#jobs.delete(job);
    this.#weigh(job, -1);
  }

  /** True if the job now holds all its keys. If not, it waits here until they are released to it. */
  lock(job: Job, keys: Iterable<unknown>): boolean {
    job.keys = keys;
    for (const key of keys) {
      const waiting = this.#keys.has(key)
        ? (this.#keys.get(key) ?? new KeyQueue(this.deps.clock.recent))
        : undefined;
      this.#keys.set(key, waiting);
      if (waiting?.push(job)) job.locksAwaited++;
    }
    if (job.locksAwaited === 0) return true;
    this.#add(job);
    this.#keyCheck ??= this.deps.clock.after(KEY_CHECK_MS, this.#checkKeys).unref();
    return false;
  }

  unlock(keys: Iterable<unknown>): void {
    for (const key of keys) {
      const queue = this.#keys.get(key);
      const next = queue?.shift();
      if (queue !== undefined) queue.releasedAt = this.deps.clock.recent;
      if (next === undefined) this.#keys.delete(key);
      else if (--next.locksAwaited === 0) this.#ready.push(next);
    }
  }

  /** Adds a job that is ready, and already has its keys. */
  push(job: Job): void {
    this.#add(job);
    this.#ready.push(job);
  }

  pushLater(job: Job, delayMs: number, wake: () => void): void {
    const due = (): void => {
      this.#ready.push(job);
      wake();
    };
    this.#add(job, this.deps.clock.after(delayMs, due));
  }

  /** Each pending job, with the jobs that hold the keys which it waits for. */
  blockers(running: readonly Job[]): Map<Job, Job[]> {
    const blockers = new Map([...this.#jobs.keys()].map((job): [Job, Job[]] => [job, []]));
    const waiters = new Map([...this.#keys].map(([key, queue]) => [key, new Set(queue)]));
    for (const job of [...running, ...blockers.keys()]) {
      for (const key of job.keys ?? []) {
        const queue = waiters.get(key);
        if (queue?.has(job) === false) for (const waiter of queue) blockers.get(waiter)?.push(job);
      }
    }
    return blockers;
  }

  /** Flags the messages whose key stands still. Other keys may keep the lane moving, so an ask's timeout cannot tell. */
  readonly #checkKeys = (): void => {
    const { records, clock } = this.deps;
    this.#keyCheck = undefined;
    for (const queue of this.#keys.values()) {
      if (!queue?.size) continue;
      const stuck = clock.now() - queue.releasedAt >= STANDSTILL_MS;
      for (const job of queue)
        for (let i = 0; i < job.size; i++) records.flag(job.recordAt(i), Flag.Stuck, stuck);
      this.#keyCheck ??= clock.after(KEY_CHECK_MS, this.#checkKeys).unref();
    }
  };

  /** Forgets every job, and returns them. */
  releaseJobs(): Job[] {
    const jobs = [...this.#jobs.keys()];
    for (const timer of this.#jobs.values()) timer?.close();
    while (this.#ready.shift());
    this.#jobs.clear();
    this.#keys.clear();
    this.#loads.clear();
    return jobs;
  }

  #add(job: Job, timer?: Timer): void {
    this.#jobs.set(job, timer);
    this.#weigh(job, 1);
  }

  /** Pauses a lane that has too many pending jobs. Otherwise the search for a job that can run would empty it into memory. */
  #weigh(job: Job, sign: 1 | -1): void {
    const { ring, size } = job;
    const load = this.#loads.getOrInsert(ring, { jobs: 0, messages: 0, bytes: 0 });
    load.jobs += sign;
    load.messages += sign * size;
    for (let i = 0; i < size; i++) load.bytes += sign * this.deps.records.costOf(job.recordAt(i));
    if (load.jobs === 0) this.#loads.delete(ring);
    const { messages, bytes } = this.quota;
    const maxJobs = this.inOrder ? 1 : MAX_PENDING;
    this.laneReader.setPaused(ring, load.jobs >= maxJobs || load.messages >= messages || load.bytes >= bytes);
  }
}
