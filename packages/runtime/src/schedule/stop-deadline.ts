import { STANDSTILL_MS } from "#api";
import type { Shared } from "#mailbox";
import { Progress, type Workload } from "#policy";
import type { Changes } from "./changes.js";

const SAMPLE_MS = 250;
/** Very many actors are sampled less often, so that it takes little of the thread. */
const SAMPLED_PER_MS = 5;

export type StopDeadlineDeps = Shared<"clock"> & { changes: Changes };

/** When a stop or a drain must end. `limit` and `follow` can only bring it forward, and once it has passed it stays so. */
export class StopDeadline {
  #fixedAt = Infinity;
  /** Set once some call has given no timeout. */
  #progress: Progress | undefined;
  #standstillAt = Infinity;
  #nextSampleAt = Infinity;
  readonly #followed = new Set<StopDeadline>();

  /** `sample` gives the work whose progress counts. */
  constructor(
    readonly deps: StopDeadlineDeps,
    readonly sample: () => Iterable<{ readonly workload: Workload }> = () => [],
  ) {}

  /** With no `timeoutMs`, the limit is 30 s after the last progress. */
  limit(timeoutMs: number | undefined): this {
    if (timeoutMs !== undefined) this.#fixedAt = Math.min(this.#fixedAt, this.deps.clock.now() + timeoutMs);
    else if (this.#progress === undefined) {
      this.#progress = new Progress();
      this.#takeSample(this.#progress);
    }
    this.deps.changes.notify();
    return this;
  }

  /** From now on it is no later than `other`. */
  follow(other: StopDeadline): this {
    this.#followed.add(other);
    this.deps.changes.notify();
    return this;
  }

  /** As things stand. Reading it is what samples the work, so it needs no timer. */
  get at(): number {
    if (this.#progress !== undefined && this.deps.clock.now() >= this.#nextSampleAt)
      this.#takeSample(this.#progress);
    let at = Math.min(this.#fixedAt, this.#standstillAt);
    for (const other of this.#followed) at = Math.min(at, other.at);
    return at;
  }

  /** The clock is read before `at`, so that a sample which is due has been taken. */
  readonly timeLeft = (): number => -this.deps.clock.now() + this.at;

  #takeSample(progress: Progress): void {
    const time = this.deps.clock.now();
    const workloads = new Map([...this.sample()].map((subject) => [subject, subject.workload]));
    if (progress.advanced(workloads)) this.#standstillAt = time + STANDSTILL_MS;
    const pauseMs = Math.max(SAMPLE_MS, workloads.size / SAMPLED_PER_MS);
    this.#nextSampleAt = time >= this.#standstillAt ? Infinity : Math.min(this.#standstillAt, time + pauseMs);
  }
}
