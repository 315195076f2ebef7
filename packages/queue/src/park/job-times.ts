import { now } from "@ringstage/base";

/** Jobs that take longer than this on average cost more than waking a thread to take the next. */
const SLOW_MS = 0.1;
/** Each job moves the average by this share. One that takes longer than the cap may only have been preempted. */
const WEIGHT = 1 / 16;
const CAP_MS = 1;
/** However quick its jobs are, a searcher that has not caught up after this much work hands over. */
const BEHIND_MS = 1;

/** Timing a job that is this quick would slow it. So the next few are taken to be the same. */
const TINY = { ms: 0.002, untimed: 15 };

/** Decides whether a searcher should hand over before its next job, or would clear the backlog sooner by itself. */
export class JobTimes {
  /** Jobs count as slow until a dozen have been quick. */
  #averageMs = 2 * SLOW_MS;
  #workedMs = 0;
  #untimed = 0;

  get shouldHandOver(): boolean {
    return this.#averageMs > SLOW_MS || this.#workedMs > BEHIND_MS;
  }

  /** Returns what to pass to `end`. */
  begin(): number {
    if (this.#untimed === 0) return now();
    this.#untimed--;
    return 0;
  }

  end(beganAt: number): void {
    if (beganAt === 0) return;
    const ms = Math.min(now() - beganAt, CAP_MS);
    if (ms < TINY.ms && !this.shouldHandOver) this.#untimed = TINY.untimed;
    this.#averageMs += (ms - this.#averageMs) * WEIGHT;
    this.#workedMs += ms * (this.#untimed + 1);
  }

  caughtUp(): void {
    this.#workedMs = 0;
  }
}
