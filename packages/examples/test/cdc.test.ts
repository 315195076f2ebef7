import { expect, test } from "vitest";
import { netEffect } from "../dist/cdc/change.js";
import { compare } from "../dist/cdc/database.js";
import run from "../dist/cdc/run.js";

test("a batch is reduced to each row's net effect", () => {
  const changes = [
    [1, "inserted"],
    [1, null],
    [2, null],
    [2, "back"],
    [3, "a"],
    [3, "b"],
  ].map(([id, body]) => ({ table: "orders", id, body }));
  const { orders, logs } = netEffect([...changes, { table: "logs", id: 1, body: "apart" }]);
  expect([[...orders], [...logs]]).toEqual([
    [
      [1, null],
      [2, "back"],
      [3, "b"],
    ],
    [[1, "apart"]],
  ]);
});

test("the comparison notices a missing, extra or changed row", async () => {
  async function* pages(...bodies) {
    for (const [id, body] of bodies.entries()) yield [{ id, body }];
  }
  expect(await compare(pages("a", "b"), pages("a", "b"))).toBe(2);
  for (const target of [pages("a"), pages("a", "b", "c"), pages("a", "x")])
    await expect(compare(pages("a", "b"), target)).rejects.toThrow("The target");
});

test("through fair lanes into PGlite, the target equals the source", { timeout: 180_000 }, async () => {
  const { rows } = await run({
    schedule: "fair lanes",
    load: { logs: 40_000, orders: 2000, rate: 1e6 },
    source: "",
    target: "",
  });
  expect(rows).toBeGreaterThan(40_000);
});
