import type { Wait } from "@ringstage/base";
import {
  clearTimeout,
  NOT_YET,
  now,
  queueMicrotask,
  setTimeout,
  slice,
  timedOut,
  WaitQueue,
} from "@ringstage/base";
import { Spin } from "../park/spin.js";
import { EMPTY } from "./ends.js";
import type { Sleeper } from "./sleeper.js";

/** Tries a push or a pop once. EMPTY means not yet. */
export type Operation = () => unknown;

/** A call with a shorter timeout than this does not nap. */
const LEAST_NAP_TIMEOUT_MS = 1;

/** This thread's calls that wait at one end of a queue, in the order that they were made. */
export class EndWaiters {
  readonly #calls = new WaitQueue();
  readonly #spin = new Spin();
  readonly #sleeper: Sleeper;
  readonly #waitingFor: string;
  /** Of the async calls' sleep. */
  #ticket = 0;
  /** It also keeps the thread alive, which a pending waitAsync does not. */
  #timer: NodeJS.Timeout | undefined;

  constructor(sleeper: Sleeper, waitingFor: string) {
    this.#sleeper = sleeper;
    this.#waitingFor = waitingFor;
  }

  /** Serves the calls that can go now. True if none is left, so that a new one may go ahead. */
  clear(): boolean {
    this.#sleeper.beforeCall();
    return this.#calls.size === 0 || this.#calls.serve();
  }

  /** The first step of a blocking call. */
  mayNap(lostRaces: number | undefined, timeoutMs: number): void {
    if (lostRaces && timeoutMs >= LEAST_NAP_TIMEOUT_MS) this.#spin.napIfCrowded(lostRaces);
  }

  /** A call has succeeded without waiting. */
  wentAhead(): void {
    this.#spin.count();
    this.#sleeper.afterCall();
  }

  /** A push gives the `cost` of its message's copy, and `release`, which runs when it has stopped waiting. */
  join<T>(operation: Operation, wait: Wait | undefined, cost?: number, release?: () => void): Promise<T> {
    let succeeded = false;
    this.#sleeper.caughtUp();
    const tryNow = (): T | typeof NOT_YET => {
      const value = operation();
      succeeded = value !== EMPTY;
      return succeeded ? (value as T) : NOT_YET;
    };
    const left = (): void => {
      release?.();
      if (this.#calls.size === 0) {
        clearTimeout(this.#timer);
        this.#spin.hit();
        this.#sleeper.leave(succeeded);
      } else if (!succeeded) {
        // The next call may have a smaller message, which fits.
        queueMicrotask(this.#serve);
      }
    };
    const result = this.#calls.join({ waitingFor: this.#waitingFor, cost, tryNow, left }, wait);
    if (this.#calls.size === 1) this.#serve();
    return result;
  }

  /** Blocks the thread until the operation, which has just failed, succeeds. */
  block(operation: Operation, timeoutMs: number): unknown {
    const sleeper = this.#sleeper;
    const deadline = timeoutMs === Infinity ? Infinity : now() + timeoutMs;
    let value: unknown = EMPTY;
    sleeper.caughtUp();
    try {
      while (value === EMPTY && this.#spin.again(timeoutMs >= LEAST_NAP_TIMEOUT_MS)) value = operation();
      while (value === EMPTY) {
        const ticket = sleeper.announce();
        value = operation();
        if (value !== EMPTY) break;
        if (now() >= deadline) throw timedOut(this.#waitingFor, timeoutMs);
        do sleeper.doorbell.wait(ticket, Math.min(deadline - now(), sleeper.sleepMs));
        while (!sleeper.check() && now() < deadline);
        value = operation();
      }
      return value;
    } finally {
      this.#spin.hit();
      this.#spin.count();
      sleeper.leave(value !== EMPTY);
      // Async calls shared this thread's place among the sleepers.
      if (this.#calls.size > 0) queueMicrotask(this.#serve);
    }
  }

  readonly #serve = (): void => {
    while (!this.#calls.serve()) {
      if (!this.#sleeper.hasSlept && !slice.spent && this.#spin.again(false)) continue;
      this.#ticket = this.#sleeper.announce();
      if (!this.#calls.serve()) this.#sleep();
      return;
    }
  };

  #sleep(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.#woken, this.#sleeper.sleepMs);
    this.#sleeper.doorbell.listen(this.#ticket, this.#woken);
  }

  readonly #woken = (): void => {
    if (this.#calls.size === 0) return;
    if (this.#sleeper.check()) this.#serve();
    else this.#sleep();
  };
}
