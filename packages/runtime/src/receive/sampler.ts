import { ageOf } from "../mailbox/envelope.js";
import type { Site } from "../mailbox/site.js";
import { Timing } from "../mailbox/timings.js";
import type { Attempt } from "./attempt.js";

/** A prime, so that no pattern among the messages keeps in step with it. */
const MAX_STRIDE = 127;

/** Times some of a worker's attempts: all of them while they are a millisecond apart, and fewer as they come faster. */
export class Sampler {
  /** Attempts to go before the next sample. The worker counts it down. */
  countdown = 1;
  #stride = 1;
  #lastAt = 0;

  constructor(readonly site: Site) {}

  begin(attempt: Attempt): void {
    const { arena, clock, timings } = this.site;
    const { ring, record } = attempt.job;
    const now = clock.now();
    attempt.startedAt = now;
    attempt.weight = this.#stride;
    if (attempt.attempt === 1) timings.add(ring, Timing.QueueWait, ageOf(arena, record, now), this.#stride);
    this.#stride = now - this.#lastAt < 1 ? Math.min(this.#stride * 2 + 1, MAX_STRIDE) : 1;
    this.countdown = this.#stride;
    this.#lastAt = now;
  }

  end({ job, startedAt, weight }: Attempt): void {
    this.site.timings.add(job.ring, Timing.Handler, this.site.clock.now() - startedAt, weight);
  }
}
