import { expect, test } from "vitest";
import calculator from "./actors/calculator.js";
import { coded, range, record, seenBy, stage } from "./stage.js";

test("calls run one at a time, from any thread, and the hook is apart from the methods", async () => {
  const { system, spawn } = stage();
  const log = await spawn({ receive: record });
  const ref = await system.spawn(calculator, { args: log });
  expect(await Promise.all(range(50).map(() => ref.call.add(1, 1)))).toEqual(range(50).map((n) => n * 2 + 2));
  expect(await (await spawn({ receive: (other) => other.call.add(1) })).ask(ref)).toBe(101);
  expect([await ref.call.stop(), await ref.call]).toEqual(["a method like any other", expect.anything()]);
  await ref.stop();
  expect(await seenBy(log)).toEqual(["stopped"]);
});

test("only the object's own methods can be called, and a call can time out", async () => {
  const ref = await stage().system.spawn(calculator);
  const wrong = [
    ref.call.subtract(1),
    ref.ask({ method: "constructor", args: [] }),
    ref.ask({ method: "toString", args: [] }),
    ref.ask(null),
    ref.ask({ method: "add" }),
  ];
  for (const { reason } of await Promise.allSettled(wrong))
    expect(reason).toEqual(coded("ERR_INVALID_MESSAGE"));
  await expect(ref.callWith({ timeoutMs: 10 }).hang()).rejects.toEqual(coded("ERR_TIMEOUT"));
  expect(await ref.call.add(1)).toBe(1);
});
