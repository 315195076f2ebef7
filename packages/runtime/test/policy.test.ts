import * as fc from "fast-check";
import { expect, test } from "vitest";
import { StuckGraph } from "../dist/deadlock/graph.js";
import { backoffMs } from "../dist/policy/backoff.js";
import { hashOf, partitionOf } from "../dist/policy/partition.js";
import { Progress } from "../dist/policy/progress.js";
import { RestartLimit } from "../dist/policy/restart-limit.js";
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

test("only what waits on a cycle is stuck, and freeing one node of it frees the rest", () => {
  const node = (id, on, all = false) => ({ id, on: on.split(" "), all });
  const cycleOf = (...nodes) => new StuckGraph(nodes).cycle()?.map(({ id }) => id);
  expect(cycleOf(node("upstream", "a"), node("a", "b free"), node("b", "a"))).toEqual(["a", "b"]);
  expect(cycleOf(node("a", "b"), node("b", "free"))).toBeUndefined();
  expect(cycleOf(node("a", "b"), node("b", "a free", true))).toBeUndefined();
  const graph = new StuckGraph([
    node("a", "both"),
    node("b", "both"),
    node("both", "a b", true),
    node("c", "c"),
  ]);
  graph.free(["a"]);
  expect([...graph.stuck.keys()]).toEqual(["c"]);
});

/** Whether each sample after the first was progress. A sample is each actor's finished and unfinished counts. */
function progressOf(...samples) {
  const progress = new Progress();
  const actors = range(3).map(() => ({}));
  const read = (sample) =>
    new Map(sample.map(([finished, unfinished], i) => [actors[i], { finished, unfinished }]));
  return samples.map((sample) => Number(progress.advanced(read(sample)))).slice(1);
}

test("a backlog that fans out is progress to its end, and a cycle of messages is not for long", () => {
  const idle = [0, 0];
  expect(
    progressOf(
      [[0, 1], idle, idle],
      [[1, 0], [0, 10], idle],
      [
        [1, 0],
        [5, 5],
        [0, 500],
      ],
      [
        [1, 0],
        [10, 0],
        [1, 999],
      ],
      [
        [1, 0],
        [10, 0],
        [2, 998],
      ],
      [
        [1, 0],
        [10, 0],
        [2, 998],
      ],
    ),
  ).toEqual([1, 1, 1, 1, 0]);
  expect(progressOf(...range(5).map((n) => [[n * 100, 1 + n]]))).toEqual([1, 0, 0, 0]);
  expect(
    progressOf(
      ...range(5).map((n) => [
        [n * 100, 1],
        [n * 100, 1],
      ]),
    ),
  ).toEqual([1, 1, 0, 0]);
  // An actor that sends each message to itself once more still comes to an end.
  expect(progressOf([[0, 100]], [[100, 100]], [[150, 50]], [[199, 1]])).toEqual([1, 1, 1]);
});
