import { setImmediate } from "./timers.js";

/** Reads an async iterator ahead of `pull`, so that a pull returns what has come and waits for no more. */
export class ReadAhead<T> {
  readonly items: T[] = [];
  readonly #arrivals = new Arrivals();
  #reading = false;
  #failure: { error: unknown } | undefined;
  #wanted = 0;

  /** `read` calls `put` up to `count` times, and returns whether more may be ready. Its calls never overlap. */
  async take(max: number, signal: AbortSignal, read: (count: number) => Promise<boolean>): Promise<T[]> {
    const going = this.#failure === undefined && !signal.aborted;
    const arrived = going && this.items.length === 0 ? this.#arrivals.wait(signal) : undefined;
    this.#wanted = max;
    if (going && !this.#reading && this.items.length <= max) this.#read(read, signal);
    await arrived;
    const failure = this.#failure;
    if (this.items.length > 0 || failure === undefined) return this.items.splice(0, max);
    this.#failure = undefined;
    throw failure.error;
  }

  put(item: T): void {
    this.items.push(item);
    this.#arrivals.notify();
  }

  /** The next read is on its way while the last is being dealt with, so it is never more than two pulls ahead. */
  async #read(read: (count: number) => Promise<boolean>, signal: AbortSignal): Promise<void> {
    this.#reading = true;
    try {
      while ((await read(this.#wanted)) && this.items.length <= this.#wanted && !signal.aborted);
    } catch (error) {
      this.#failure = { error };
    }
    this.#reading = false;
    this.#arrivals.notify();
  }
}

/** Lets a `pull` wait for something that pushes. */
export class Arrivals {
  #wake: (() => void) | undefined;

  /** Resolves on `notify`, or when `signal` aborts. */
  wait(signal: AbortSignal): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>();
    const wake = (): void => {
      signal.removeEventListener("abort", wake);
      // Whatever else arrives in this turn of the event loop goes in the same pull.
      setImmediate(resolve);
    };
    this.#wake = wake;
    if (signal.aborted) wake();
    else signal.addEventListener("abort", wake);
    return promise;
  }

  notify(): void {
    this.#wake?.();
    this.#wake = undefined;
  }
}
