import { getEventListeners } from "node:events";
import { attachQueue, createQueue, EMPTY, f64, i32, struct } from "@ringstage/queue";
import { Arena, WordSlice } from "@ringstage/queue/memory";
import { payloadStart, Staged, Tail } from "@ringstage/queue/ring";
import * as fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { createHandle } from "../dist/queue/handle.js";

const coded = (code) => expect.objectContaining({ code });

describe.each(["spsc", "mpmc"] as const)("%s on one thread", (kind) => {
  test("is first in, first out, and undefined is a message", () => {
    const queue = createQueue({ kind });
    for (const value of [1, undefined, { a: [2] }]) expect(queue.tryPush(value)).toBe("ok");
    expect(queue.size).toBe(3);
    expect([queue.tryPop(), queue.tryPop(), queue.tryPop(), queue.tryPop()]).toEqual([
      1,
      undefined,
      { a: [2] },
      EMPTY,
    ]);
    expect(queue.size).toBe(0);
  });

  test.each([1, 2, 3, 1000, 20_001])("holds exactly %i messages", (messages) => {
    for (const codec of [undefined, i32]) {
      const queue = createQueue({ kind, messages, codec });
      for (let lap = 0; lap < 3; lap++) {
        expect(queue.tryPushMany(new Array(messages + 5).fill(lap))).toBe(messages);
        expect([queue.size, queue.tryPush(0)]).toEqual([messages, "full"]);
        expect(queue.tryPopMany(new Array(messages + 5))).toBe(messages);
      }
    }
  });

  test("is bounded by bytes, and refuses a message larger than the bound", () => {
    const queue = createQueue({ kind, bytes: 100_000 });
    expect(queue.tryPushMany(new Array(100).fill("x".repeat(1000)))).toBe(98);
    expect(() => queue.tryPush("x".repeat(100_001))).toThrow(coded("ERR_TOO_LARGE"));
    expect(queue.tryPopMany(new Array(100))).toBe(98);
    for (let lap = 0; lap < 50; lap++) {
      const largest = String(lap % 10).repeat(99_990);
      expect([queue.tryPush(largest), queue.tryPush("x".repeat(100))]).toEqual(["ok", "full"]);
      expect(queue.tryPop()).toBe(largest);
    }
  });

  test("behaves as an array does, whatever the sizes", () => {
    const steps = fc.array(fc.option(fc.oneof(fc.nat(40), fc.nat(20_000))), { maxLength: 400, size: "max" });
    const agrees = (messages, lengths) => {
      const queue = createQueue({ kind, messages, bytes: 1 << 20 });
      const model = [];
      for (const [i, length] of lengths.entries()) {
        if (length === null) expect(queue.tryPop()).toBe(model.length > 0 ? model.shift() : EMPTY);
        else {
          const text = String(i).padEnd(length, "é");
          expect(queue.tryPush(text)).toBe(model.length < messages ? "ok" : "full");
          if (model.length < messages) model.push(text);
        }
        expect(queue.size).toBe(model.length);
      }
    };
    fc.assert(fc.property(fc.integer({ min: 1, max: 40 }), steps, agrees), { seed: 1, numRuns: 40 });
  });

  test.each([2 ** 31, 2 ** 32])("is unharmed when its counters pass %i", (limit) => {
    for (const codec of [undefined, f64]) {
      const queue = attachQueue(createHandle({ kind, messages: 7, codec }, limit - 100));
      for (let n = 0; n < 700; n += 7) {
        const values = Float64Array.from({ length: 8 }, (_, i) => n + i);
        expect([queue.tryPushMany(values), queue.size]).toEqual([7, 7]);
        const into = new Float64Array(8);
        expect([queue.tryPopMany(into), queue.size]).toEqual([7, 0]);
        expect(into.subarray(0, 7)).toEqual(values.subarray(0, 7));
      }
    }
  });

  test("pushes that wait go in call order, as copies taken at the call", async () => {
    const queue = createQueue({ kind, messages: 1 });
    const message = { n: 0, bytes: Buffer.alloc(2000) };
    const pushes = [0, 1, 2, 3].map((n) =>
      queue.push(Object.assign(message, { n, bytes: message.bytes.fill(n) })),
    );
    expect(queue.tryPop().n).toBe(0);
    expect(queue.tryPush("late")).toBe("full");
    for (const n of [1, 2, 3]) expect(await queue.pop()).toEqual({ n, bytes: Buffer.alloc(2000, n) });
    await Promise.all(pushes);
  });

  test("a call that times out or is aborted has no effect", async () => {
    const queue = createQueue({ kind, messages: 1 });
    const controller = new AbortController();
    const { signal } = controller;
    await expect(queue.pop({ timeoutMs: 1 })).rejects.toEqual(coded("ERR_TIMEOUT"));
    expect(() => queue.popSync({ timeoutMs: 1 })).toThrow(coded("ERR_TIMEOUT"));
    await queue.push("kept");
    await expect(queue.push("a", { timeoutMs: 1 })).rejects.toEqual(coded("ERR_TIMEOUT"));
    expect(() => queue.pushSync("b", { timeoutMs: 1 })).toThrow(coded("ERR_TIMEOUT"));
    const aborted = Array.from({ length: 20 }, () => queue.push("c", { signal }).catch((reason) => reason));
    controller.abort("my reason");
    expect(new Set(await Promise.all(aborted))).toEqual(new Set(["my reason"]));
    expect(getEventListeners(signal, "abort")).toEqual([]);
    await expect(queue.pop({ signal })).rejects.toBe("my reason");
    expect([queue.tryPop(), queue.tryPop()]).toEqual(["kept", EMPTY]);
  });

  test("close wakes waiters, and the backlog can still be read", async () => {
    const queue = createQueue({ kind, messages: 2 });
    queue.tryPushMany([1, 2]);
    const waiting = queue.push(3);
    queue.close();
    await expect(waiting).rejects.toEqual(coded("ERR_CLOSED"));
    expect([queue.closed, queue.tryPush(4), queue.size]).toEqual([true, "closed", 2]);
    const read = [];
    for await (const value of queue) read.push(value);
    expect(read).toEqual([1, 2]);
    await expect(queue.pop()).rejects.toEqual(coded("ERR_CLOSED"));
    expect(() => queue.popSync()).toThrow(coded("ERR_CLOSED"));
  });

  test("an iterator that has been left takes no further message", async () => {
    const queue = createQueue({ kind });
    const iterator = queue[Symbol.asyncIterator]();
    const next = iterator.next();
    await iterator.return();
    await queue.push(1);
    expect([await next, queue.tryPop()]).toEqual([{ done: true, value: undefined }, 1]);
  });

  test("a loop of awaits lets timers run", async () => {
    const queue = createQueue({ kind });
    let fired = false;
    setTimeout(() => (fired = true));
    for (let i = 0; i < 5_000_000 && !fired; i++) await queue.push(i).then(() => queue.pop());
    expect(fired).toBe(true);
  });

  test("100,000 pushes may wait, and go in in order", async () => {
    const queue = createQueue({ kind });
    const numbers = Array.from({ length: 100_000 }, (_, i) => i);
    const pushes = Promise.all(numbers.map((n) => queue.push(n)));
    const popped = [];
    while (popped.length < numbers.length) popped.push(await queue.pop());
    await pushes;
    expect(popped).toEqual(numbers);
  });

  test("a bad value fails alone, and a batch still reports what went in", () => {
    const queue = createQueue({ kind });
    expect(queue.tryPushMany([1, 2, () => {}, 4])).toBe(2);
    expect(() => queue.tryPushMany([() => {}, 4])).toThrow(coded("ERR_UNCLONEABLE"));
    expect([queue.tryPop(), queue.tryPop(), queue.tryPop()]).toEqual([1, 2, EMPTY]);
  });

  test("carries structs, and codecs of one's own", () => {
    const points = createQueue({ kind, messages: 3, codec: struct({ a: "u8", b: "i64", c: "f64" }) });
    for (let a = 0; a < 50; a++) {
      points.pushSync({ a, b: -5n, c: 0.1 });
      expect(points.popSync()).toEqual({ a, b: -5n, c: 0.1 });
    }
    const codec = {
      byteLength: 3,
      encode: (value, into, at) => into.set(value, at),
      decode: (from, at) => from.subarray(at, at + 3),
    };
    const triples = createQueue({ kind, messages: 1, codec });
    const popped = [1, 2, 3, 4].map((n) => triples.tryPush([n, n, n]) && triples.tryPop());
    expect(popped.map((triple) => triple[2])).toEqual([1, 2, 3, 4]);
  });
});

test.each([
  { kind: "mpsc" },
  { messages: 0 },
  { messages: 1.5 },
  { bytes: 2 ** 31 },
  { size: 1 },
  { codec: {} },
  { codec: f64, bytes: 4 },
  null,
])("createQueue refuses %j", (options) =>
  expect(() => createQueue(options)).toThrow(coded("ERR_INVALID_OPTION")),
);

test("attachQueue and the waits refuse bad input", async () => {
  expect(() => attachQueue({})).toThrow(coded("ERR_INVALID_OPTION"));
  await expect(createQueue().pop({ timeoutMs: -1 })).rejects.toEqual(coded("ERR_INVALID_OPTION"));
  await expect(createQueue().pop({ timeout: 5 })).rejects.toEqual(coded("ERR_INVALID_OPTION"));
});

test("a staged payload's pages go to its record or back, and never both", () => {
  const { arena: handle, id } = createHandle({ messages: 1, bytes: 8 << 20 }).ring;
  const arena = new Arena(handle, 0);
  const tail = new Tail(arena, id);
  const words = new Int32Array(100_000).fill(7);
  const [first, second] = [0, 1].map(() => Staged.of(arena, new WordSlice(words, 0, words.length)));
  const record = tail.claim(first);
  expect([tail.claim(second) < 0, arena.blobs.count()]).toEqual([true, 196]);
  for (const staged of [first, second]) staged.release();
  const start = payloadStart(arena, record);
  expect([
    arena.blobs.count(),
    arena.blobView.words.subarray(start, start + words.length).every((word) => word === 7),
  ]).toEqual([98, true]);
});

test("a push that waits for bytes stops checking once the queue stands still", async () => {
  const queue = createQueue({ bytes: 4096 });
  for (const size of [10, 10, 3000]) queue.tryPush("x".repeat(size));
  const pushed = queue.push("x".repeat(3000));
  // Each pop wakes the push for too little room, so it begins to compete.
  for (const _ of [1, 2]) {
    queue.tryPop();
    await new Promise((resolve) => setImmediate(resolve));
  }
  const loads = vi.spyOn(Atomics, "load");
  const isStill = async () => {
    loads.mockClear();
    await new Promise((resolve) => setTimeout(resolve, 50));
    return loads.mock.calls.length === 0;
  };
  await expect.poll(isStill, { timeout: 5000 }).toBe(true);
  loads.mockRestore();
  queue.tryPop();
  await pushed;
});
