import type { Wait } from "@ringstage/base";
import {
  clearInterval,
  MAX_MS,
  NOT_YET,
  now,
  queueMicrotask,
  setInterval,
  slice,
  timedOut,
  WaitQueue,
} from "@ringstage/base";
import type { Doorbell } from "../park/doorbell.js";
import { NAP_MS, pause, Spin } from "../park/spin.js";
import { EMPTY } from "./ends.js";

/** Tries a push or a pop once. EMPTY means not yet. */
export type Operation = () => unknown;

/** A thread that uses one end this often, and no other, is streaming: nobody is waiting for its answer. */
const STREAMING = 16;
/** After this many calls that did not block, the other end is quick enough to be worth a nap. */
const STEADY = 24;
const NEVER = new Int32Array(new SharedArrayBuffer(4));

let made = 0;
let lastUsed = 0;
let streak = 0;

/** This thread's calls that wait at one end of a queue, in the order that they were made. */
export class EndWaiters {
  readonly #id = ++made;
  readonly #calls = new WaitQueue();
  readonly #spin = new Spin();
  readonly #doorbell: Doorbell;
  readonly #waitingFor: string;
  readonly #mayNap: boolean;
  /** Calls since the last that blocked. */
  #run = 0;
  /** A pending waitAsync does not keep the thread alive. */
  #keepAlive: NodeJS.Timeout | undefined;

  constructor(doorbell: Doorbell, waitingFor: string, mayNap: boolean) {
    this.#mayNap = mayNap;
    this.#doorbell = doorbell;
    this.#waitingFor = waitingFor;
  }

  /** Serves the calls that can go now. True if none is left, so that a new one may go ahead. */
  clear(): boolean {
    this.#noteUse();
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
        clearInterval(this.#keepAlive);
        this.#keepAlive = undefined;
      } else if (!succeeded) {
        // The next call may have a smaller message, which fits.
        queueMicrotask(this.#serve);
      }
    };
    const result = this.#calls.join({ waitingFor: this.#waitingFor, cost, tryNow, left }, wait);
    if (this.#calls.size === 1) this.#serve();
    return result;
  }

  readonly #serve = (): void => {
    if (streak > STREAMING) pause();
    while (!this.#calls.serve()) {
      if (!slice.spent && this.#spin.again()) continue;
      const ticket = this.#doorbell.announce();
      if (this.#calls.serve()) return;
      this.#keepAlive ??= setInterval(this.#serve, MAX_MS);
      this.#doorbell.listen(ticket, this.#serve);
      return;
    }
    this.#spin.hit();
  };

  #noteUse(): void {
    if (lastUsed !== this.#id) streak = 0;
    else if (streak <= STREAMING) streak++;
    lastUsed = this.#id;
    if (this.#run < STEADY) this.#run++;
  }

  /** Leaves the ring to the other threads for a moment, if this one is streaming. False if it is not. */
  nap(timeoutMs: number): boolean {
    const napping = streak > STREAMING && this.#mayNap && this.#run === STEADY && timeoutMs > NAP_MS;
    if (napping) Atomics.wait(NEVER, 0, 0, NAP_MS);
    return napping;
  }

  /** Blocks the thread until the attempt, which has just failed, succeeds. */
  block(operation: Operation, timeoutMs: number): unknown {
    if (!this.nap(timeoutMs) && streak > STREAMING) pause();
    this.#run = 0;
    const deadline = timeoutMs === Infinity ? Infinity : now() + timeoutMs;
    for (let ticket: number | undefined; ;) {
      const value = operation();
      if (value !== EMPTY) {
        this.#spin.hit();
        return value;
      }
      if (ticket === undefined) {
        // Announce, and go round once more before sleeping.
        if (!this.#spin.again()) ticket = this.#doorbell.announce();
        continue;
      }
      const left = deadline - now();
      if (left <= 0) throw timedOut(this.#waitingFor, timeoutMs);
      this.#doorbell.wait(ticket, left);
      ticket = undefined;
    }
  }
}
