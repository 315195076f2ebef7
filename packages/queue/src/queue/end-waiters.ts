import type { Wait } from "@ringstage/base";
import {
  clearTimeout,
  MAX_MS,
  NOT_YET,
  now,
  queueMicrotask,
  setTimeout,
  slice,
  timedOut,
  WaitQueue,
} from "@ringstage/base";
import { JobTimes } from "../park/job-times.js";
import { CHECK_MS } from "../park/monitor.js";
import { Spin } from "../park/spin.js";
import { EMPTY } from "./ends.js";
import { SIGNAL, type Sleepers } from "./sleepers.js";

/** Tries a push or a pop once. EMPTY means not yet. */
export type Operation = () => unknown;

/** A competitor goes back to watching once this many of its checks in a row have found the queue unused. */
const QUIET_CHECKS = 3;

/**
 * This thread's calls that wait at one end of a queue, in the order that they were made.
 *
 * A queue has no monitor, so each competitor looks for itself every CHECK_MS. That costs less than being woken for
 * every message only while messages come faster, so a thread competes only then, and otherwise watches.
 */
export class EndWaiters {
  readonly #calls = new WaitQueue();
  readonly #spin = new Spin();
  readonly #jobTimes = new JobTimes();
  readonly #sleepers: Sleepers;
  readonly #waitingFor: string;
  readonly #hasWork: () => boolean;
  /** While this is above 0, it competes. */
  #checksLeft = 0;
  #seenWakes = 0;
  /** When it went to sleep, or 0 if it has succeeded since. */
  #sleptAt = 0;
  /** While it may be the searcher: when its last call returned. Otherwise 0. */
  #returnedAt = 0;
  /** It also keeps the thread alive, which a pending waitAsync does not. */
  #timer: NodeJS.Timeout | undefined;

  /** `hasWork` says whether a call at this end would be likely to succeed. */
  constructor(sleepers: Sleepers, waitingFor: string, hasWork: () => boolean) {
    this.#sleepers = sleepers;
    this.#waitingFor = waitingFor;
    this.#hasWork = hasWork;
  }

  /** Serves the calls that can go now. True if none is left, so that a new one may go ahead. */
  clear(): boolean {
    this.#spin.count();
    if (this.#returnedAt !== 0) this.#cameBack();
    return this.#calls.size === 0 || this.#calls.serve();
  }

  /** A push gives the `cost` of its message's copy, and `release`, which runs when it has stopped waiting. */
  join<T>(operation: Operation, wait: Wait | undefined, cost?: number, release?: () => void): Promise<T> {
    let succeeded = false;
    const tryNow = (): T | typeof NOT_YET => {
      const value = operation();
      succeeded = value !== EMPTY;
      return succeeded ? (value as T) : NOT_YET;
    };
    const left = (): void => {
      release?.();
      if (this.#calls.size === 0) {
        clearTimeout(this.#timer);
        this.#leave(succeeded);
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
    const deadline = timeoutMs === Infinity ? Infinity : now() + timeoutMs;
    let value: unknown = EMPTY;
    try {
      while (value === EMPTY && this.#spin.again(timeoutMs > CHECK_MS)) value = operation();
      while (value === EMPTY) {
        const ticket = this.#announce();
        value = operation();
        if (value !== EMPTY) break;
        const left = deadline - now();
        if (left <= 0) throw timedOut(this.#waitingFor, timeoutMs);
        this.#sleepers.doorbell.wait(ticket, Math.min(left, this.#sleepMs()));
        value = operation();
      }
      return value;
    } finally {
      this.#leave(value !== EMPTY);
    }
  }

  readonly #serve = (): void => {
    while (!this.#calls.serve()) {
      if (this.#sleptAt === 0 && !slice.spent && this.#spin.again(false)) continue;
      const ticket = this.#announce();
      if (this.#calls.serve()) return;
      clearTimeout(this.#timer);
      this.#timer = setTimeout(this.#serve, this.#sleepMs());
      this.#sleepers.doorbell.listen(ticket, this.#serve);
      return;
    }
  };

  #sleepMs(): number {
    return this.#checksLeft > 0 ? CHECK_MS : MAX_MS;
  }

  /** The first step to sleep. The doorbell comes first, so that whoever chooses this thread finds it announced. */
  #announce(): number {
    const sleepers = this.#sleepers;
    const time = now();
    const wakes = sleepers.wakeCount(SIGNAL);
    // It was woken soon and for nothing, so other threads are taking the work.
    const isCrowded = this.#sleptAt !== 0 && time - this.#sleptAt < CHECK_MS / 2;
    if (isCrowded || (this.#checksLeft > 0 && wakes !== this.#seenWakes)) this.#checksLeft = QUIET_CHECKS;
    else if (this.#checksLeft > 0) this.#checksLeft--;
    this.#seenWakes = wakes;
    this.#sleptAt = time;
    this.#returnedAt = 0;
    this.#jobTimes.caughtUp();
    const ticket = sleepers.doorbell.announce();
    if (this.#checksLeft > 0) sleepers.compete(SIGNAL);
    else {
      sleepers.withdraw(SIGNAL);
      sleepers.watch(SIGNAL);
    }
    return ticket;
  }

  /** No call is waiting any more. If this thread had slept, it may be the searcher. */
  #leave(succeeded: boolean): void {
    this.#spin.hit();
    if (this.#sleptAt === 0) return;
    this.#sleptAt = 0;
    if (this.#checksLeft === 0) return;
    this.#sleepers.withdraw(SIGNAL);
    this.#returnedAt = now();
    if (!succeeded || this.#jobTimes.shouldHandOver) this.#handOver();
  }

  #cameBack(): void {
    const time = now();
    const wasSearching = !this.#jobTimes.shouldHandOver;
    this.#jobTimes.add(time - this.#returnedAt);
    this.#returnedAt = time;
    if (!this.#jobTimes.shouldHandOver) return;
    if (wasSearching) this.#handOver();
    this.#returnedAt = 0;
  }

  #handOver(): void {
    this.#sleepers.release(SIGNAL);
    if (this.#hasWork()) this.#sleepers.notify();
  }
}
