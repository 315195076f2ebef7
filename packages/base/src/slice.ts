import { nextTurn, preciseNow, setImmediate, timeOrigin } from "./timers.js";

const SLICE_MS = 0.5;
/** Steps that take longer than this between two looks at the clock are slow ones. */
const QUICK_MS = 0.03;
const MAX_STRIDE = 16;

/**
 * How long this thread has kept its event loop waiting. Reading the clock costs as much as a send,
 * so it is read at every step only while the steps are slow.
 */
class Slice {
  /** Milliseconds since the Unix epoch, as of a recent step. Monotonic, and comparable between threads. */
  now = 0;
  /** `now`, cut to 32 bits. */
  stamp = 0;
  /** Resolves once timers and I/O have had their turn. */
  next: Promise<void> = Promise.resolve();
  #open = false;
  #start = 0;
  #spent = false;
  #stride = 1;
  #countdown = 0;

  /** Counts a step of work. True when it is time to wait for `next`. */
  step(): boolean {
    if (--this.#countdown <= 0) this.#read();
    return this.#spent;
  }

  /** Reads the clock now. Call it after a step that is known to have been slow. */
  look(): void {
    this.#read();
  }

  get spent(): boolean {
    return this.#spent;
  }

  #read(): void {
    const now = timeOrigin + preciseNow();
    if (!this.#open) this.#begin(now);
    else this.#stride = now - this.now < QUICK_MS ? Math.min(this.#stride * 2, MAX_STRIDE) : 1;
    this.now = now;
    this.stamp = now | 0;
    this.#countdown = this.#stride;
    this.#spent = now - this.#start > SLICE_MS;
  }

  #begin(now: number): void {
    this.#open = true;
    this.#start = now;
    this.#stride = 1;
    this.next = new Promise((resolve) => {
      setImmediate(() => {
        this.#open = this.#spent = false;
        this.#countdown = 0;
        resolve();
      });
    });
  }
}

export const slice: Slice = new Slice();

export const DONE: Promise<void> = Promise.resolve();

/** What an async call that succeeded at once returns. A loop of awaits on it lets the event loop turn. */
export function pace(): Promise<void> {
  return slice.step() ? slice.next : DONE;
}

/** Milliseconds since the Unix epoch, on the same clock as `slice.now`. */
export function now(): number {
  return timeOrigin + preciseNow();
}

const ITEMS_PER_TURN = 4096;

/** Calls `visit` for each item, and lets the event loop turn now and then. The items must bear changes meanwhile. */
export async function inSlices<T>(items: Iterable<T>, visit: (item: T) => void): Promise<void> {
  let count = 0;
  for (const item of items) {
    visit(item);
    if (++count % ITEMS_PER_TURN === 0) await nextTurn();
  }
}
