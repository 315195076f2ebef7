import { deepStrictEqual } from "node:assert";
import { setTimeout } from "node:timers/promises";
import { type Call, callers } from "../callers.js";
import { check, each, type Figures, latency, RATE, rate, type Suite } from "../measure.js";
import { mark, type Payloads, payloads } from "../payloads.js";

export async function throughput(call: Call, { values, inFlight }: Payloads): Promise<Figures> {
  for (const value of values.slice(0, 12)) deepStrictEqual(await call(value), value);
  const marks = values.map(mark);
  return rate((count) => {
    let next = 0;
    const caller = async (): Promise<void> => {
      while (next < count) {
        const i = next++ % values.length;
        check(mark(await call(values[i])), marks[i], "reply");
      }
    };
    return Promise.all(Array.from({ length: inFlight }, caller));
  }, inFlight);
}

export function ask(payload: keyof typeof payloads, about: string): Suite {
  return {
    about,
    figures: RATE,
    contenders: each(callers, async (open) => throughput(await open(), payloads[payload]())),
  };
}

export const roundTrip: Suite = {
  about: "one order at a time, there and back",
  figures: { p50: { unit: "µs", more: false }, p99: { unit: "µs", more: false } },
  contenders: each(callers, async (open) => {
    const call = await open();
    const { values } = payloads.order();
    return latency(async (i) =>
      check(mark(await call(values[i % values.length])), i % values.length, "reply"),
    );
  }),
};

export const idle: Suite = {
  about: "CPU used in the 2 s that begin 1 s after the last call",
  figures: { cpu: { unit: "% of a core", more: false } },
  contenders: each(callers, async (open) => {
    const call = await open();
    for (let i = 0; i < 1000; i++) check(await call(i), i, "reply");
    await setTimeout(1000);
    const before = process.cpuUsage();
    await setTimeout(2000);
    const { user, system } = process.cpuUsage(before);
    return { cpu: (user + system) / 20_000 };
  }),
};
