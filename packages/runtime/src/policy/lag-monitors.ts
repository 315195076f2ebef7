// Each judges a stream's pressure from its subscribers' lags, and lets go as soon as they are down to half its threshold.

import { sum } from "@ringstage/base";
import type { Monitor } from "#api";

export interface LagMonitor {
  isUnderPressure(lags: readonly number[], now: number): boolean;
}

/** Pressed for a window after any subscriber was last over the threshold. */
export class SlowestMonitor implements LagMonitor {
  #until = 0;

  constructor(readonly settings: Monitor) {}

  isUnderPressure(lags: readonly number[], now: number): boolean {
    const { threshold, windowMs } = this.settings;
    const slowest = Math.max(0, ...lags);
    if (slowest > threshold) this.#until = now + windowMs;
    else if (slowest <= threshold / 2) this.#until = 0;
    return now < this.#until;
  }
}

const LAGGARD_WEIGHT = 3;

/** Pressed once the weighted mean of the lags, smoothed over the window, is over the threshold. */
export class AverageMonitor implements LagMonitor {
  #smoothed = 0;
  #last = { mean: 0, at: 0 };
  #underPressure = false;

  constructor(readonly settings: Monitor) {}

  isUnderPressure(lags: readonly number[], now: number): boolean {
    const { threshold, windowMs } = this.settings;
    const weightOf = (lag: number): number => (lag > threshold ? LAGGARD_WEIGHT : 1);
    const mean = sum(lags, (lag) => lag * weightOf(lag)) / sum(lags, weightOf) || 0;
    // Each sample counts for as long as it stood, so that frequent ones weigh no more than rare ones.
    this.#smoothed += (this.#last.mean - this.#smoothed) * (1 - Math.exp((this.#last.at - now) / windowMs));
    this.#last = { mean, at: now };
    if (this.#underPressure && mean <= threshold / 2) this.#smoothed = mean;
    this.#underPressure = this.#smoothed > threshold && mean > threshold / 2;
    return this.#underPressure;
  }
}
