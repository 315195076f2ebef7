import { type Shared, Timing } from "#mailbox";
import type { Attempt } from "./attempt.js";

/** A prime, so that no pattern among the messages keeps in step with it. */
const MAX_STRIDE = 127;

/** Times some of a worker's attempts: all of them while they are a millisecond apart, and fewer as they come faster. */
export class Sampler {
  /** Attempts to go before the next sample. The worker counts it down. */
  countdown = 1;
  #stride = 1;
  #lastAt = 0;

  constructor(readonly deps: Shared<"records" | "clock" | "timings">) {}

  begin(attempt: Attempt): void {
    const { records, clock, timings } = this.deps;
    const { ring, record } = attempt.job;
    const now = clock.now();
    attempt.startedAt = now;
    attempt.weight = this.#stride;
    if (attempt.attempt === 1) timings.add(ring, Timing.QueueWait, records.ageOf(record, now), this.#stride);
    this.#stride = now - this.#lastAt < 1 ? Math.min(this.#stride * 2 + 1, MAX_STRIDE) : 1;
    this.countdown = this.#stride;
    this.#lastAt = now;
  }

  end({ job, startedAt, weight }: Attempt): void {
    this.deps.timings.add(job.ring, Timing.Handler, this.deps.clock.now() - startedAt, weight);
  }
}
