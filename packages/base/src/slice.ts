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
  #next: Promise<void> | undefined;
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

  /** Brings `now` up to date for a call whose answer comes through a loop that keeps to the slice itself. */
  touch(): void {
    if (this.#open) this.step();
    else this.#setTime(now());
  }

  get spent(): boolean {
    return this.#spent;
  }

  /** Resolves once timers and I/O have had their turn, which ends the slice. */
  get next(): Promise<void> {
    this.#next ??= new Promise((resolve) => {
      setImmediate(() => {
        this.#next = undefined;
        this.end();
        resolve();
      });
    });
    return this.#next;
  }

  /** Begins a slice, unless one is open. The caller must wait for `next` or call `end`, which spares the event loop a turn. */
  begin(): void {
    if (this.#open) return;
    this.#open = true;
    this.#start = now();
    this.#setTime(this.#start);
    this.#stride = 1;
    this.#countdown = 2;
  }

  /** The event loop is about to turn. */
  end(): void {
    if (this.#next !== undefined) return;
    this.#open = this.#spent = false;
    this.#countdown = 0;
  }

  #setTime(time: number): void {
    this.now = time;
    this.stamp = time | 0;
  }

  #read(): void {
    if (!this.#open) {
      this.begin();
      this.#countdown = 1;
      void this.next;
      return;
    }
    const time = now();
    this.#stride = time - this.now < QUICK_MS ? Math.min(this.#stride * 2, MAX_STRIDE) : 1;
    this.#setTime(time);
    this.#countdown = this.#stride;
    this.#spent = time - this.#start > SLICE_MS;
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
