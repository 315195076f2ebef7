// Node's timers and clocks, as they were when the library loaded. Fake timers replace the globals, and the exports of
// node:timers too, and a ring that waited on those would never be read.
import { performance } from "node:perf_hooks";
import * as timers from "node:timers";
import * as promises from "node:timers/promises";

export const { setTimeout, clearTimeout, setInterval, clearInterval, setImmediate } = timers;
export const { setTimeout: delay, setImmediate: nextTurn } = promises;
export const { queueMicrotask } = globalThis;
export const { timeOrigin, eventLoopUtilization } = performance;
export const preciseNow: () => number = performance.now.bind(performance);
export const coarseNow: () => number = Date.now;

/** Jest can fake it before any module loads. The fake keeps the real one. */
export const nextTick: (callback: () => void) => void =
  Reflect.get(process.nextTick, "clock")?._nextTick ?? process.nextTick;
