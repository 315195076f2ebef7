import type { Clock } from "@ringstage/base";
import { STANDSTILL_MS } from "../api/rules.js";
import { Progress, type Workload } from "../policy/progress.js";

const SAMPLE_MS = 250;
/** Very many actors are sampled less often, so that it takes little of the thread. */
const SAMPLED_PER_MS = 5;

/** When a stop or a drain must end. Each call can only bring it forward, and once it has come it stays. */
export class Deadline {
  #fixedAt = Infinity;
  /** Set once some call has given no timeout. */
  #progress: Progress | undefined;
  #standstillAt = Infinity;
  #nextSampleAt = Infinity;
  readonly #followed = new Set<Deadline>();

  /** `sample` gives the work whose progress counts. */
  constructor(
    readonly clock: Clock,
    readonly sample: () => Iterable<{ readonly workload: Workload }> = () => [],
  ) {}

  /** With no `timeoutMs`, the limit is 30 s after the last progress. */
  limit(timeoutMs: number | undefined): this {
    if (timeoutMs !== undefined) this.#fixedAt = Math.min(this.#fixedAt, this.clock.now() + timeoutMs);
    else if (this.#progress === undefined) {
      this.#progress = new Progress();
      this.#takeSample(this.#progress);
    }
    return this;
  }

  /** From now on it is no later than that one. */
  follow(other: Deadline): this {
    this.#followed.add(other);
    return this;
  }

  /** As things stand. Reading it is what samples the work, so it needs no timer. */
  get at(): number {
    if (this.#progress !== undefined && this.clock.now() >= this.#nextSampleAt)
      this.#takeSample(this.#progress);
    let at = Math.min(this.#fixedAt, this.#standstillAt);
    for (const other of this.#followed) at = Math.min(at, other.at);
    return at;
  }

  /** The time is read first, so that a deadline which is due to move has done so. */
  readonly isPast = (graceMs = 0): boolean => this.clock.now() >= this.at + graceMs;

  #takeSample(progress: Progress): void {
    const time = this.clock.now();
    const workloads = new Map([...this.sample()].map((owner) => [owner, owner.workload]));
    if (progress.advanced(workloads)) this.#standstillAt = time + STANDSTILL_MS;
    const pauseMs = Math.max(SAMPLE_MS, workloads.size / SAMPLED_PER_MS);
    this.#nextSampleAt = time >= this.#standstillAt ? Infinity : Math.min(this.#standstillAt, time + pauseMs);
  }
}
