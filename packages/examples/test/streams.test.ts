import { expect, test } from "vitest";
import { example } from "./run.js";

test("the streams example pauses and recovers, within its cache, and loses nothing", async () => {
  const { stdout } = await example("streams", "--messages", "200000");
  expect(stdout).toMatch(/paused [1-9][\d,]* times.*Each subscriber handled all 200,000, in order/s);
});
