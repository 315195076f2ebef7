import fc from "fast-check";
import { expect, test } from "vitest";
import { backoffMs } from "../../../dist/runtime/policy/backoff.js";
import { findKnot } from "../../../dist/runtime/policy/knot.js";
import { hashOf, partitionOf } from "../../../dist/runtime/policy/partition.js";
import { RestartLimit } from "../../../dist/runtime/policy/restart-limit.js";
import { range } from "./stage.js";

test("backoff doubles, stays within its bounds, and keeps its jitter at the cap", () => {
  const bounds = { minMs: 100, maxMs: 30_000 };
  expect([1, 2, 3].map((failures) => backoffMs(bounds, failures, 0))).toEqual([100, 200, 400]);
  expect([0, 1].map((random) => backoffMs(bounds, 5000, random))).toEqual([20_000, 30_000]);
  const within = (minMs, more, failures, random) => {
    const pause = backoffMs({ minMs, maxMs: minMs + more }, failures + 1, random);
    return pause >= minMs && pause <= minMs + more;
  };
  fc.assert(
    fc.property(fc.nat(1e6), fc.nat(1e6), fc.nat(2000), fc.double({ min: 0, max: 1, noNaN: true }), within),
    { seed: 4 },
  );
});

test("the restart limit is a sliding window", () => {
  const limit = new RestartLimit({ max: 2, withinMs: 100 });
  expect([0, 10, 99, 100, 105, 110].map((time) => limit.allows(time))).toEqual([
    true,
    true,
    false,
    true,
    false,
    true,
  ]);
});

test.each([(n) => n, (n) => `user-${n}`])(
  "keys spread evenly, and a new partition takes only its share",
  (keyOf) => {
    const [four, five] = [4, 5].map((count) =>
      range(20_000).map((n) => partitionOf(hashOf(keyOf(n)), count)),
    );
    for (const partition of range(5))
      expect(five.filter((p) => p === partition).length / 4000).toBeCloseTo(1, 1);
    expect(five.filter((p, i) => p !== 4 && p !== four[i])).toEqual([]);
  },
);

test("a knot needs every handler of every worker in the cycle to be waiting", () => {
  const stall = (name, on, more = {}) => ({
    name,
    group: name,
    groupSize: 1,
    busy: 1,
    waits: [{ group: on, handler: 0 }],
    ...more,
  });
  const names = (stalls, suspect = 0) => findKnot(stalls, [stalls[suspect]])?.map(({ name }) => name);
  expect(names([stall("a", "b"), stall("b", "c"), stall("c", "a")])).toEqual(["a", "b", "c"]);
  expect(names([stall("a", "b"), stall("b", "c")])).toBeUndefined();
  expect(names([stall("upstream", "a"), stall("a", "b"), stall("b", "a")])).toBeUndefined();
  expect(names([stall("a", "b"), stall("b", "a", { busy: 2 })])).toBeUndefined();
  expect(names([stall("a", "b"), stall("b", "a", { groupSize: 2 })])).toBeUndefined();
});
