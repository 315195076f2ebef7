import { preciseNow } from "@ringstage/base";

const SPIN_MS = 0.05;
/** A thread that we have just woken may take this long to run. With a shorter spin, two threads would always find each other asleep. */
const WAKING_MS = 0.25;
const PAUSE_MS = 0.004;
const POLLS_PER_CLOCK_READ = 16;
const MAX_MISSES = 8;

let woke = false;

/** This thread has just woken another. */
export function noteWake(): void {
  woke = true;
}

/**
 * Decides whether to poll again or to park. Spinning wins when the other thread is running, and steals
 * its core when it is not, so after each miss in a row we skip it for twice as many parks.
 */
export class Spin {
  #polls = 0;
  #until = 0;
  #misses = 0;
  #skips = 0;

  /** Call it after each poll that found nothing. */
  again(): boolean {
    if (this.#skips > 0) {
      this.#skips--;
      woke = false;
      return false;
    }
    if (++this.#polls % POLLS_PER_CLOCK_READ !== 0) return true;
    const now = preciseNow();
    if (this.#polls === POLLS_PER_CLOCK_READ) {
      this.#until = now + (woke ? WAKING_MS : SPIN_MS);
      woke = false;
    }
    if (now < this.#until) return true;
    this.#polls = 0;
    this.#misses = Math.min(this.#misses + 1, MAX_MISSES);
    this.#skips = 2 ** this.#misses - 1;
    return false;
  }

  /** Call it after a poll that found something. */
  hit(): void {
    if (this.#polls === 0) return;
    this.#polls = 0;
    this.#misses = 0;
  }
}

/** Stays off shared memory for a moment, so that the thread at the other end keeps its cache lines. */
export function pause(): void {
  for (const until = preciseNow() + PAUSE_MS; preciseNow() < until;);
}

/**
 * A thread that has caught up with a steady stream sleeps this long without asking to be woken. The other end then
 * pays for no wake-up, keeps its cache lines, and can have the core.
 */
export const NAP_MS = 0.1;

/** Whether the other end can go on at full speed throughout a nap. */
export function allowsNaps({ messages, bytes }: { messages: number; bytes: number }): boolean {
  return messages >= 2048 && bytes >= 1 << 20;
}
