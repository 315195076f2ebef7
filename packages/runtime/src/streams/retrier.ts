import type { Timer } from "@ringstage/base";
import type { StreamState } from "./stream-state.js";

/** Paces the retries of one operation that keeps failing, for up to `maxDeliveryMs`. */
export class Retrier {
  #since = 0;
  #failures = 0;
  #timer: Timer | undefined;

  constructor(
    readonly state: StreamState,
    readonly tryAgain: () => void,
  ) {}

  get failing(): boolean {
    return this.#failures > 0;
  }

  get pausing(): boolean {
    return this.#timer !== undefined;
  }

  /** False if its time is up. */
  retryLater(): boolean {
    const { clock, settings } = this.state;
    if (this.#failures++ === 0) this.#since = clock.now();
    const left = this.#since + settings.maxDeliveryMs - clock.now();
    if (left <= 0) return false;
    this.#timer = clock.after(Math.ceil(Math.min(left, this.state.backoffMs(this.#failures))), () => {
      this.#timer = undefined;
      this.tryAgain();
    });
    return true;
  }

  reset(): void {
    this.#timer?.close();
    this.#timer = undefined;
    this.#failures = 0;
  }
}
