import { performance } from "node:perf_hooks";
import { afterEach, expect, test, vi } from "vitest";

// The library keeps the clock that it finds as it loads. This one moves a microsecond at each look.
let time = 0;
vi.spyOn(performance, "now").mockImplementation(() => (time += 0.001));
const { Spin } = await import("../dist/park/spin.js");
Reflect.deleteProperty(performance, "now");
afterEach(() => vi.restoreAllMocks());

/** Waits for work that comes after `ms`. Says whether the thread slept, and how long it spun. */
function wait(spin, ms) {
  const began = time;
  while (time - began < ms) {
    if (spin.again(false)) continue;
    const spunMs = time - began;
    time = began + ms;
    return { slept: true, spunMs };
  }
  spin.hit();
  return { slept: false, spunMs: time - began };
}

const waits = (spin, count, ms) => Array.from({ length: count }, () => wait(spin, ms));
const shareSpun = (all, ms) => all.reduce((sum, { spunMs }) => sum + spunMs, 0) / (all.length * ms);

test("a thread whose answers come at once spins for all of them, and a few late ones do not stop it", () => {
  const spin = new Spin();
  waits(spin, 200, 0.003);
  waits(spin, 3, 1);
  expect(waits(spin, 1000, 0.003).filter(({ slept }) => slept)).toEqual([]);
});

test.each([0.03, 0.1, 0.2, 1, 5])("a thread that waits %d ms each time all but stops spinning", (ms) => {
  const spin = new Spin();
  waits(spin, 200, 0.003);
  waits(spin, 20, ms);
  expect(shareSpun(waits(spin, 5000, ms), ms)).toBeLessThan(0.05);
});

test("a thread that has stopped spinning tries again", () => {
  const spin = new Spin();
  waits(spin, 1000, 0.1);
  waits(spin, 20_000, 0.003);
  expect(wait(spin, 0.003).slept).toBe(false);
});

test("a thread that keeps getting other work never spins", () => {
  const spin = new Spin();
  const all = Array.from({ length: 30_000 }, (_, i) => {
    if (i % 10 === 0) spin.interrupt();
    return wait(spin, 0.003);
  });
  expect(all.filter(({ slept }) => !slept)).toEqual([]);
});

/** How many of 5,000 waits are naps. Items come a microsecond apart, and at most `most` during one nap. */
function naps(most, mayBlock = true) {
  const spin = new Spin();
  const nap = vi.spyOn(Atomics, "wait").mockImplementation((_words, _index, _value, ms) => {
    time += ms;
    return "timed-out";
  });
  for (let i = 0; i < 5000; i++) {
    const before = nap.mock.calls.length;
    spin.again(mayBlock);
    spin.hit();
    for (let left = nap.mock.calls.length > before ? Math.min(most, 100) : 1; left > 0; left--) spin.count();
  }
  return nap.mock.calls.length;
}

test("a thread naps while the other end goes on at full speed, and seldom if it waits", () => {
  expect(naps(Infinity)).toBeGreaterThan(1000);
  vi.restoreAllMocks();
  expect(naps(40)).toBeLessThan(10);
  vi.restoreAllMocks();
  expect(naps(Infinity, false)).toBe(0);
});
