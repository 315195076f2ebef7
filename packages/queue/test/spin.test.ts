import { performance } from "node:perf_hooks";
import { expect, onTestFinished, test, vi } from "vitest";
import { Doorbell } from "../../../dist/queue/park/doorbell.js";
import { Spin } from "../../../dist/queue/park/spin.js";

/** How long a new spin lasts, in microseconds of a clock that ticks one at each look. */
function spinLength() {
  let ticks = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => ticks++ / 1000);
  onTestFinished(() => clock.mockRestore());
  for (const spin = new Spin(); spin.again(); );
  return ticks - 1;
}

test("the spin after waking a thread, and only that one, lasts long enough for it to run", () => {
  const doorbell = new Doorbell(new Int32Array(new SharedArrayBuffer(4)), 0);
  doorbell.ring();
  const withNobodyAsleep = spinLength();
  doorbell.announce();
  doorbell.ring();
  expect([withNobodyAsleep, spinLength(), spinLength()]).toEqual([50, 250, 50]);
});
