import type { Backoff } from "./backoff.js";

export const RESTART_BACKOFF: Backoff = { minMs: 10, maxMs: 1000 };

/** Erlang's restart intensity: at most `max` restarts in any `withinMs`. */
export class RestartLimit {
  #times: number[] = [];

  constructor(readonly limit: { readonly max: number; readonly withinMs: number }) {}

  /** The restarts in the window, as of the last call to `allows`. */
  get recent(): number {
    return this.#times.length;
  }

  allows(now: number): boolean {
    this.#times = this.#times.filter((time) => now - time < this.limit.withinMs);
    if (this.#times.length >= this.limit.max) return false;
    this.#times.push(now);
    return true;
  }

  forget(): void {
    this.#times = [];
  }
}
