import { performance } from "node:perf_hooks";
import { expect, test, vi } from "vitest";

// The library keeps the clock that it finds as it loads.
let ticks = 0;
vi.spyOn(performance, "now").mockImplementation(() => ticks++ / 1000);
const { Doorbell } = await import("../dist/park/doorbell.js");
const { Spin } = await import("../dist/park/spin.js");
Reflect.deleteProperty(performance, "now");

/** How long a new spin lasts, in microseconds of a clock that ticks one at each look. */
function spinLength() {
  ticks = 0;
  for (const spin = new Spin(); spin.again(););
  return ticks - 1;
}

test("the spin after waking a thread, and only that one, lasts long enough for it to run", () => {
  const doorbell = new Doorbell(new Int32Array(new SharedArrayBuffer(4)), 0);
  doorbell.notify();
  const withNobodyAsleep = spinLength();
  doorbell.announce();
  doorbell.notify();
  expect([withNobodyAsleep, spinLength(), spinLength()]).toEqual([50, 250, 50]);
});
