/** A job that takes longer than this costs more than waking a thread to take the next. */
const SLOW_MS = 0.05;
/** After a slow job, this many must be quick before the next is expected to be. */
const QUICK_RUN = 32;
/** However quick its jobs are, a searcher that has not caught up after this much work hands over. */
const BEHIND_MS = 0.2;

/** Decides whether a searcher should hand over before its next job, or would clear the backlog sooner by itself. */
export class JobTimes {
  #quickRun = 0;
  #workedMs = 0;

  get shouldHandOver(): boolean {
    return this.#quickRun < QUICK_RUN || this.#workedMs > BEHIND_MS;
  }

  add(ms: number): void {
    this.#quickRun = ms > SLOW_MS ? 0 : Math.min(this.#quickRun + 1, QUICK_RUN);
    this.#workedMs += ms;
  }

  caughtUp(): void {
    this.#workedMs = 0;
  }
}
