import { setImmediate } from "./timers.js";

/** Lets a `pull` wait for something that pushes. */
export class Arrivals {
  #wake: (() => void) | undefined;

  /** Resolves on `notify`, or when `signal` aborts. */
  wait(signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        signal.removeEventListener("abort", wake);
        // Whatever else arrives in this turn of the event loop goes in the same pull.
        setImmediate(resolve);
      };
      this.#wake = wake;
      if (signal.aborted) wake();
      else signal.addEventListener("abort", wake);
    });
  }

  notify(): void {
    this.#wake?.();
    this.#wake = undefined;
  }
}
