import { createSystem } from "ringstage";
import { createTestSystem } from "ringstage/testing";
import { expect, test, vi } from "vitest";
import pricer from "./pricer.ts";

vi.mock("./rate.ts", () => ({ rate: () => 3 }));

test.each([
  ["the test system, with the mock", createTestSystem, 6],
  ["real threads, with the real file", createSystem, 4],
])("%s", async (_, create, price) => {
  const system = create();
  expect(await (await system.spawn(pricer)).ask(2)).toBe(price);
  await system.drain();
});
