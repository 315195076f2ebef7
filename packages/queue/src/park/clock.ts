import { setTimeout } from "node:timers";
import { now, slice } from "./slice.js";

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
  after(ms: number, fire: () => void): Timer;
  /** A pause that only spaces out work. No test should have to advance past it. */
  soon(ms: number, fire: () => void): Timer;
  /** For jitter: from 0 up to 1. */
  random(): number;
}

const after = (ms: number, fire: () => void): Timer => setTimeout(fire, ms);

export const realClock: Clock = {
  now,
  get recent() {
    return slice.now;
  },
  get stamp() {
    return slice.stamp;
  },
  after,
  soon: after,
  random: Math.random,
};

/** Resolves after that long, or as soon as `signal` aborts. */
export function sleep(clock: Clock, ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      timer.close();
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = clock.after(ms, wake);
    if (signal?.aborted) wake();
    else signal?.addEventListener("abort", wake);
  });
}
