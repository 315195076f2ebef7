import { now, slice } from "./slice.js";
import { setTimeout } from "./timers.js";

export interface Timer {
  unref(): Timer;
  close(): unknown;
}

/** The time that policies go by. A test system has a virtual one. */
export interface Clock {
  /** Milliseconds since the Unix epoch. */
  now(): number;
  /** `now` as of the last step of work, and that cut to 32 bits. */
  readonly recent: number;
  readonly stamp: number;
  /** Like `now`, but on a virtual clock real time counts too. Deadlock detection uses it. */
  elapsed(): number;
  after(ms: number, fire: () => void): Timer;
  /** A pause that only spaces out work. No test should have to advance past it. */
  soon(ms: number, fire: () => void): Timer;
  /** For jitter: from 0 up to 1. */
  random(): number;
}

/** A class, since V8 keeps an object literal that has getters as a dictionary, and every send reads `stamp`. */
class RealClock implements Clock {
  readonly now = now;
  readonly elapsed = now;
  readonly random = Math.random;
  readonly soon = this.after;

  get recent(): number {
    return slice.now;
  }

  get stamp(): number {
    return slice.stamp;
  }

  after(ms: number, fire: () => void): Timer {
    return setTimeout(fire, ms);
  }
}

export const realClock: Clock = new RealClock();

/** Resolves after that long, or as soon as `signal` aborts. */
export function sleep(clock: Clock, ms: number, signal?: AbortSignal): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const wake = (): void => {
    timer.close();
    signal?.removeEventListener("abort", wake);
    resolve();
  };
  const timer = clock.after(ms, wake);
  if (signal?.aborted) wake();
  else signal?.addEventListener("abort", wake);
  return promise;
}
