import { sum, type Timer } from "@ringstage/base";
import { AverageMonitor, type LagMonitor, SlowestMonitor } from "#policy";
import type { StreamState } from "./stream-state.js";

const SAMPLE_MS = 50;
/** After this many windows with no change in the lags, no monitor will change its mind. */
const SETTLED_WINDOWS = 8;

/** Puts the subscribers' lags to the monitors. It does so on a timer too, since a stuck subscriber causes no event. */
export class PressureMonitor {
  underPressure = false;
  readonly #monitors: LagMonitor[] = [];
  readonly #settledMs: number;
  #timer: Timer | undefined;
  #last = { total: 0, since: 0 };

  constructor(
    readonly state: StreamState,
    readonly lags: () => number[],
    readonly changed: (underPressure: boolean) => void,
  ) {
    const { slowest, average } = state.settings;
    if (slowest) this.#monitors.push(new SlowestMonitor(slowest));
    if (average) this.#monitors.push(new AverageMonitor(average));
    this.#settledMs = Math.max(slowest?.windowMs ?? 0, average?.windowMs ?? 0) * SETTLED_WINDOWS;
  }

  readonly sample = (): void => {
    const { clock, cache } = this.state;
    const now = clock.now();
    const lags = this.lags();
    const total = sum(lags);
    const verdicts = this.#monitors.map((monitor) => monitor.isUnderPressure(lags, now));
    this.#set(verdicts.includes(true) || (total > 0 && cache.roomFor(1) === 0));
    if (total !== this.#last.total) this.#last = { total, since: now };
    if (total > 0 && now - this.#last.since < this.#settledMs)
      this.#timer ??= clock.after(SAMPLE_MS, this.#tick).unref();
  };

  close(): void {
    this.#timer?.close();
    this.#set(false);
  }

  readonly #tick = (): void => {
    this.#timer = undefined;
    this.sample();
  };

  #set(underPressure: boolean): void {
    if (underPressure === this.underPressure) return;
    this.underPressure = underPressure;
    this.changed(underPressure);
  }
}
