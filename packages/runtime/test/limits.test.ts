import { createSystem } from "ringstage";
import { createTestSystem } from "ringstage/testing";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { node } from "./node.js";
import { coded, gated, range, stage } from "./stage.js";

test("a million sends can wait, in a few hundred bytes each, and the next is refused", async () => {
  const { stdout } = await node("--expose-gc", "actors/backlog-process.js");
  const { bytesEach, ...rest } = JSON.parse(stdout);
  expect(rest).toEqual({ refusal: "ERR_OVERLOADED", inOrder: 2 ** 20 });
  expect(bytesEach).toBeLessThan(700);
});

describe("an ask's default timeout", () => {
  /** Each message takes 10 s on the virtual clock, and one that is marked never ends. */
  const slowly = {
    receive: (message, _, { attempt }) => (attempt === 1 || message.endless ? undefined.field : "ok"),
    retry: { attempts: Infinity, minMs: 10_000, maxMs: 10_000 },
  };
  const outcomeOf = (asked) => asked.catch(({ code, mayHaveRun }) => `${code} ${mayHaveRun}`);

  test.each([
    ["in the mailbox", {}],
    ["for room", { mailbox: { messages: 1 } }],
    ["for its key", { key: "key", concurrency: 4 }],
  ])("does not count a wait %s that is moving, as timeoutMs does", async (_, options) => {
    const { spawn, system } = stage({}, createTestSystem);
    const ref = await spawn({ ...slowly, ...options });
    const asks = range(8).map((n) =>
      outcomeOf(ref.ask({ key: 1 }, n === 7 ? { timeoutMs: 45_000 } : undefined)),
    );
    await system.advance(80_000);
    expect(await Promise.all(asks)).toEqual([...range(7).map(() => "ok"), "ERR_TIMEOUT false"]);
  });

  test.each([
    ["for its lane's turn", { lanes: { by: "n" } }],
    ["for a key that other lanes use", { lanes: { by: "n" }, key: "key", concurrency: 4 }],
    ["for its key in a batch", { key: "key", concurrency: 2, batch: { max: 1 } }, "receiveBatch"],
  ])("does not count a wait %s", async (_, options, handler = "receive") => {
    const { spawn, system } = stage({}, createTestSystem);
    const release = [];
    const held = { [handler]: () => new Promise((resolve) => globalThis.release.push(resolve)) };
    vi.stubGlobal("release", release);
    const ref = await spawn({ ...held, ...options });
    const asks = range(8).map((n) => outcomeOf(ref.ask({ key: 1, n })));
    for (const _ of asks) {
      await system.advance(10_000);
      release.shift()();
    }
    expect(await Promise.all(asks)).toEqual(asks.map(() => undefined));
  });

  test("counts from the start of its handler", async () => {
    const { spawn, system } = stage({}, createTestSystem);
    const ref = await spawn(slowly);
    for (const _ of range(2)) await ref.tell({});
    const outcomes = [];
    outcomeOf(ref.ask({ endless: true })).then((outcome) => outcomes.push(outcome));
    await system.advance(49_000);
    expect(outcomes).toEqual([]);
    await system.advance(2000);
    expect(outcomes).toEqual(["ERR_TIMEOUT true"]);
  });

  test.each([
    ["lane", { lanes: { by: "key" } }],
    ["key", { key: "key", concurrency: 4 }],
  ])("ends the wait at a %s that stands still, while others move", async (_, options) => {
    const { spawn, system } = stage({}, createTestSystem);
    const ref = await spawn({ ...slowly, ...options });
    await ref.tell({ key: 1, endless: true });
    const outcomes = [];
    outcomeOf(ref.ask({ key: 1 })).then((outcome) => outcomes.push(outcome));
    for (const _ of range(6)) await ref.tell({ key: 2 });
    await system.advance(32_000);
    expect(outcomes).toEqual(["ERR_TIMEOUT false"]);
  });
});

test("small messages that stay do not break up the room for large ones", async () => {
  const { spawn } = stage({ maxSharedBytes: 128 << 20, maxMessageBytes: 8 << 20 });
  const [stuck, quick] = [await spawn({ receive: gated }), await spawn({ receive: ({ length }) => length })];
  const source = Buffer.alloc(7 << 20);
  for (let i = 0, seed = 1; i < 300; i++) {
    seed = (Math.imul(seed, 1103515245) + 12345) >>> 0;
    const size = Math.floor(8192 * (source.length / 8192) ** (seed / 2 ** 32));
    expect(await quick.ask(source.subarray(0, size))).toBe(size);
    await stuck.tell(source.subarray(0, 9000));
  }
});

test("a rented buffer is zeroed, unless wipe is false", async () => {
  const { buffers } = stage({ buffers: { maxBytes: 4096 } }).system;
  const isClean = (options) => {
    using buffer = buffers.tryRent(1, options);
    const clean = buffer.space.every((byte) => byte === 0);
    buffer.space.fill(7);
    return clean;
  };
  expect([isClean(), isClean(), isClean({ wipe: false })]).toEqual([true, true, false]);
});

describe("maxSharedBytes", () => {
  /** Counts the shared memory that is made, and refuses what would take it past `limit`. */
  function meter(limit = Infinity) {
    const total = { bytes: 0 };
    const construct = (Real, args) => {
      total.bytes += args[0];
      if (total.bytes > limit) throw new RangeError("Array buffer allocation failed");
      return new Real(...args);
    };
    vi.stubGlobal("SharedArrayBuffer", new Proxy(SharedArrayBuffer, { construct }));
    onTestFinished(() => void vi.unstubAllGlobals());
    return total;
  }

  test.each([
    {},
    { maxThreads: 255 },
    { maxMessageBytes: 512 << 20 },
    { maxSharedBytes: 16 << 20 },
    { maxSharedBytes: 300_000_001 },
    { maxSharedBytes: 6 * 2 ** 30 },
  ])("covers all that a system reserves, with %j", async (options) => {
    const total = meter();
    await createSystem(options).drain();
    expect(total.bytes).toBeLessThanOrEqual(options.maxSharedBytes ?? 2 ** 31);
    expect(total.bytes).toBeGreaterThan(0.8 * (options.maxSharedBytes ?? 2 ** 31));
  });

  test("is named by the error when there is too little address space, or too little of it for mail", () => {
    const naming = (code) => coded(code, { message: expect.stringContaining("maxSharedBytes") });
    expect(() => createSystem({ maxSharedBytes: 16 << 20, maxThreads: 255 })).toThrow(
      naming("ERR_INVALID_OPTION"),
    );
    meter(2 ** 30);
    expect(() => createSystem()).toThrow(naming("ERR_OVERLOADED"));
  });
});
