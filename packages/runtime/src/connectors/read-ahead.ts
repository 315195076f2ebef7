import { Arrivals } from "./arrivals.js";

/** Reads an async iterator ahead of `pull`, so that a pull returns what has come and waits for no more. */
export class ReadAhead<T> {
  readonly items: T[] = [];
  readonly #arrivals = new Arrivals();
  #reading = false;
  #failure: { error: unknown } | undefined;

  /** `read` is called only while no earlier call is running, and is told how many to `put`. */
  async take(max: number, signal: AbortSignal, read: (count: number) => Promise<void>): Promise<T[]> {
    if (this.items.length === 0 && this.#failure === undefined && !signal.aborted) {
      const arrived = this.#arrivals.wait(signal);
      if (!this.#reading) this.#read(read, max);
      await arrived;
    }
    const failure = this.#failure;
    if (this.items.length > 0 || failure === undefined) return this.items.splice(0, max);
    this.#failure = undefined;
    throw failure.error;
  }

  put(item: T): void {
    this.items.push(item);
    this.#arrivals.ring();
  }

  async #read(read: (count: number) => Promise<void>, count: number): Promise<void> {
    this.#reading = true;
    await read(count).catch((error) => {
      this.#failure = { error };
    });
    this.#reading = false;
    this.#arrivals.ring();
  }
}
