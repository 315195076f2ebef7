import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Readable } from "node:stream";
import { f64, PermanentError } from "ringstage";
import { memorySource } from "ringstage/memory";
import { expect, onTestFinished, test } from "vitest";
import { AverageMonitor, SlowestMonitor } from "../dist/policy/lag-monitors.js";
import { coded, gated, range, record, seenBy, stage } from "./stage.js";

const backoff = { minMs: 1, maxMs: 5 };

/** A source of 0, 1, 2 ... that notes each call. A message is its own receipt. */
function counting(total, overrides = {}) {
  let next = 0;
  const calls = { pulls: [], acked: [], released: [], closed: 0 };
  const source = {
    pull(max, signal) {
      if (signal.aborted) return [];
      calls.pulls.push(max);
      return next === total
        ? null
        : range(Math.min(max, total - next)).map(() => ({ message: next, receipt: next++ }));
    },
    ack: (receipts) => void calls.acked.push(...receipts),
    release: (receipts) => void calls.released.push(...receipts),
    close: () => void calls.closed++,
  };
  return {
    calls,
    source: { ...source, ...(typeof overrides === "function" ? overrides(source) : overrides) },
  };
}

async function run(system, source, subscribers, options) {
  const stream = system.stream(source, { backoff, ...options });
  for (const subscriber of subscribers) await stream.subscribe(subscriber);
  await stream.start();
  return stream;
}

test("each subscriber gets every message, in its own way, and receipts go back in order", async () => {
  const { system, spawn } = stage();
  const refs = [
    await spawn({ receive: record, mailbox: { messages: 3, overflow: "drop-incoming" } }),
    await spawn({ receive: (_, { state }, { token }) => void state.seen.push(token - 1) }),
    await spawn({ codec: f64, workers: 2, receiveBatch: () => {} }),
  ];
  const { source, calls } = counting(5000);
  const stats = await (await run(system, source, refs, { cache: { messages: 100 } })).finished;
  expect([await seenBy(refs[0]), await seenBy(refs[1]), calls.acked]).toEqual([
    range(5000),
    range(5000),
    range(5000),
  ]);
  expect([refs[2].stats().done, calls.closed]).toEqual([5000, 1]);
  expect(stats).toMatchObject({ state: "stopped", pulled: 5000, acked: 5000, unacked: 0 });
});

test("a stuck subscriber holds back the acknowledgements and the pulls, and no other subscriber", async () => {
  const { system, spawn, gate } = stage();
  const [fast, stuck] = [
    await spawn({ name: "fast", receive: record }),
    await spawn({ name: "stuck", receive: gated }),
  ];
  const { source, calls } = counting(10_000);
  const events = [];
  system.on("pressure", (name, under) => name === "numbers" && events.push(under));
  const stream = await run(system, source, [fast, stuck], { name: "numbers", cache: { messages: 100 } });
  await expect
    .poll(() => stream.stats())
    .toMatchObject({ underPressure: true, subscribers: { fast: { lag: 0 } } });
  const { pulled, pressure, subscribers } = stream.stats();
  expect([calls.acked, subscribers.stuck, pressure]).toEqual([[], { token: 1, lag: pulled }, pulled / 100]);
  expect(pulled).toBeGreaterThan(50);
  expect(pulled).toBeLessThanOrEqual(75);
  gate.open();
  await stream.finished;
  expect([calls.acked.length, events[0], events.at(-1)]).toEqual([10_000, true, false]);
});

test.each([
  ["count", { messages: 100 }, 100],
  ["bytes", { bytes: 800 }, 100],
])("with no monitors, the cache's %s bounds the pulls", async (_, cache, most) => {
  const { system, spawn } = stage();
  const { source } = counting(10_000);
  const stream = await run(system, source, [await spawn({ receive: gated })], {
    cache,
    monitors: { slowest: false, average: false },
  });
  await once(system, "pressure");
  expect(stream.stats().pulled).toBe(most);
});

test("the timer sees a lag that no pull or read would", async () => {
  const { system, spawn, gate } = stage();
  const source = memorySource();
  for (const n of range(45)) await source.push(n);
  const stream = await run(system, source, [await spawn({ receive: gated })], {
    cache: { messages: 100 },
    monitors: { average: { windowMs: 100 } },
  });
  await once(system, "pressure");
  expect(stream.stats()).toMatchObject({ pulled: 45, pressure: 0.45 });
  gate.open();
  expect((await once(system, "pressure"))[1]).toBe(false);
});

test("the monitors judge the slowest in a window, and a weighted average", () => {
  const verdicts = (monitor, samples) => samples.map(([now, ...lags]) => monitor.isUnderPressure(lags, now));
  const slowest = [
    [0, 0, 0.5],
    [1, 0, 0.6],
    [50, 0, 0.4],
    [101, 0, 0.4],
    [102, 0.6],
    [103, 0.25],
    [104, 0.4],
  ];
  expect(verdicts(new SlowestMonitor({ threshold: 0.5, windowMs: 100 }), slowest)).toEqual([
    false,
    true,
    true,
    false,
    true,
    false,
    false,
  ]);
  // The plain mean of these two is under a third.
  const average = [
    [0, 0.1, 0.5],
    [10, 0.1, 0.5],
    [1000, 0.1, 0.5],
    [1001, 0.1, 0.1],
    [1002, 0.3, 0.3],
  ];
  expect(verdicts(new AverageMonitor({ threshold: 1 / 3, windowMs: 100 }), average)).toEqual([
    false,
    false,
    true,
    false,
    false,
  ]);
});

test("a subscriber starts from any token that is cached, and is told of one that is not", async () => {
  const { system, spawn } = stage();
  const source = memorySource();
  const stream = await run(system, source, [await spawn()], { cache: { messages: 20 } });
  for (const n of range(100)) await source.push(n + 1);
  await expect.poll(() => stream.stats().acked).toBe(100);
  expect(stream.stats().cache).toMatchObject({ oldest: 81, next: 101 });
  const refs = await Promise.all(range(3).map(() => spawn({ thread: "main", receive: record })));
  for (const from of [80, 102])
    await expect(stream.subscribe(refs[0], { from })).rejects.toEqual(
      coded("ERR_INVALID_OPTION", { message: expect.stringContaining("81 to 101") }),
    );
  for (const [i, from] of [98, "oldest", "latest"].entries()) await stream.subscribe(refs[i], { from });
  await source.push(101);
  expect((await stream.stop()).acked).toBe(101);
  expect(await Promise.all(refs.map(seenBy))).toEqual([
    [98, 99, 100, 101],
    range(21).map((n) => n + 81),
    [101],
  ]);
});

test("messages stay for the minimum time, and go at the maximum age", async () => {
  const { system, spawn } = stage();
  const source = memorySource();
  const began = performance.now();
  const stream = await run(system, source, [await spawn()], {
    cache: { messages: 10, minTimeMs: 200, maxAgeMs: 300 },
  });
  for (const n of range(21)) await source.push(n);
  await expect.poll(() => stream.stats().acked, { timeout: 10_000 }).toBe(21);
  expect(performance.now() - began).toBeGreaterThan(400);
  await expect
    .poll(() => stream.stats().cache, { timeout: 10_000 })
    .toEqual({ oldest: 22, next: 22, bytes: 0 });
});

const failsOnThree = (n) => (n === 3 ? Promise.reject(new Error("three")) : undefined);

test.each([
  ["in memory is handed back", false],
  ["on disk is acknowledged", true],
])("a message whose dead letter is %s", async (_, onDisk) => {
  const dataDir = mkdtempSync(join(tmpdir(), "ringstage-streams-"));
  onTestFinished(() => rmSync(dataDir, { recursive: true }));
  const { system, spawn, letters } = stage(onDisk ? { dataDir } : {});
  const { source, calls } = counting(6);
  const ref = await spawn({ receive: failsOnThree });
  await (await run(system, source, [ref, await spawn()])).finished;
  expect([calls.acked, calls.released]).toEqual(onDisk ? [range(6), []] : [[0, 1, 2, 4, 5], [3]]);
  expect(await letters()).toMatchObject([{ message: 3, reason: "threw" }]);
  await ref.flush();
});

test("a message that was in a handler when its thread died is not acknowledged", async () => {
  const { system, spawn } = stage();
  const { source, calls } = counting(6);
  await (await run(system, source, [await spawn({ receive: (n) => n === 3 && process.exit(1) })])).finished;
  expect([calls.acked, calls.released]).toEqual([[0, 1, 2, 4, 5], [3]]);
});

test("what cannot be decoded, copied or routed is a dead letter, and the stream goes on", async () => {
  const { system, spawn, letters } = stage();
  const items = [
    { error: new Error("bad"), raw: "{" },
    { message: () => {} },
    { message: { key: null } },
    { message: { key: 1 } },
  ];
  const pulls = [items.map((item, receipt) => ({ ...item, receipt })), null];
  const { source, calls } = counting(0, { pull: () => pulls.shift() ?? null });
  const stats = await (await run(system, source, [await spawn({ name: "keyed", key: "key" })], { name: "s" }))
    .finished;
  expect([calls.acked, calls.released, stats.undecodable]).toEqual([[3], [0, 1, 2], 2]);
  expect(
    (await letters()).map(({ actor, message, reason, error }) => [actor, message, reason, error.code]),
  ).toEqual([
    ["s", "{", "undecodable", undefined],
    ["s", undefined, "undecodable", "ERR_UNCLONEABLE"],
    ["keyed", { key: null }, "undecodable", "ERR_INVALID_MESSAGE"],
  ]);
});

test("a source of rubbish cannot overfill the dead-letter store", async () => {
  const { system, spawn } = stage({ deadLetters: { max: 20 } });
  const { source } = counting(0, {
    pull: (_, signal) => (signal.aborted ? [] : [{ error: new Error(), raw: "", receipt: 0 }]),
  });
  const stream = await run(system, source, [await spawn()]);
  await expect.poll(() => stream.stats().failures.reads).toBeGreaterThan(3);
  expect(system.deadLetters.size).toBe(20);
});

test("failed reads and acknowledgements are retried, in order, and counted", async () => {
  const { system, spawn } = stage();
  const left = { reads: 3, acks: 2 };
  const { source, calls } = counting(10, (plain) => ({
    pull: (...args) => (left.reads-- > 0 ? Promise.reject(new Error("down")) : plain.pull(...args)),
    ack(receipts) {
      if (left.acks-- === 2) throw new Error("down");
      return left.acks === 0 ? receipts : plain.ack(receipts);
    },
  }));
  const { failures, acked, lastError } = await (await run(system, source, [await spawn()])).finished;
  expect([calls.acked, acked, failures.reads, lastError]).toEqual([range(10), 10, 3, "down"]);
  expect(failures.acks).toBeGreaterThanOrEqual(2);
});

test("an acknowledgement that never succeeds is abandoned after maxDeliveryMs", async () => {
  const { system, spawn } = stage();
  const { source } = counting(4, { ack: (receipts) => receipts.filter((n) => n === 2) });
  expect(await (await run(system, source, [await spawn()], { maxDeliveryMs: 20 })).finished).toMatchObject({
    acked: 3,
    abandoned: 1,
    unacked: 0,
  });
});

test("a delivery that keeps failing ends as a dead letter after maxDeliveryMs", async () => {
  const { system, spawn, letters } = stage({ maxSharedBytes: 16 << 20 });
  const hog = await spawn({ receive: gated, mailbox: { bytes: 64 << 20 } });
  const big = "x".repeat(1 << 20);
  await expect(Promise.all(range(20).map(() => hog.tell(big)))).rejects.toEqual(coded("ERR_OVERLOADED"));
  const pulls = [
    [
      { message: big, receipt: 0 },
      { message: "small", receipt: 1 },
    ],
  ];
  const { source, calls } = counting(0, { pull: () => pulls.shift() ?? null });
  const { failures } = await (await run(system, source, [await spawn()], { maxDeliveryMs: 50 })).finished;
  expect([calls.released, calls.acked, (await letters())[0].reason]).toEqual([[0], [1], "timeout"]);
  expect(failures.deliveries).toBeGreaterThan(1);
});

test("with its last subscriber gone, a stream acknowledges nothing more, and the next takes up where it left", async () => {
  const { system, spawn, gate } = stage();
  const first = await spawn({ receive: gated, mailbox: { messages: 2 } });
  const { source, calls } = counting(1000);
  const stream = await run(system, source, [first], { cache: { messages: 100 } });
  await expect.poll(() => first.stats().accepted).toBe(3);
  const stopped = first.stop();
  gate.open();
  await stopped;
  await expect.poll(() => calls.acked).toEqual([0, 1, 2]);
  const second = await spawn({ receive: record });
  await stream.subscribe(second);
  await stream.finished;
  expect(await seenBy(second)).toEqual(range(1000).slice(3));
});

test("a drain stops pulling, finishes, acknowledges and closes", async () => {
  const { system, spawn, gate } = stage();
  const { source, calls } = counting(Infinity);
  const stream = await run(
    system,
    source,
    [await spawn({ name: "a", receive: gated, mailbox: { messages: 2 } })],
    { cache: { messages: 100 } },
  );
  await expect.poll(() => stream.stats().underPressure).toBe(true);
  const { pulled } = stream.stats();
  const drained = system.drain();
  gate.open();
  expect(await drained).toMatchObject({ clean: true, actors: { a: { done: pulled } } });
  expect([calls.acked, calls.closed]).toEqual([range(pulled), 1]);
  expect(() => system.stream(source)).toThrow(coded("ERR_CLOSED"));
  await expect(stream.start()).rejects.toEqual(coded("ERR_CLOSED"));
});

test("at the deadline the rest is handed back or, if the source cannot take it, dead-lettered", async () => {
  const { system, spawn, letters } = stage();
  const { source, calls } = counting(20);
  const refs = await Promise.all(
    ["a", "b"].map((name) => spawn({ name, receive: gated, mailbox: { messages: 2 } })),
  );
  const streams = [
    await run(system, source, [refs[0]]),
    await run(system, Readable.from(range(20)), [refs[1]]),
  ];
  await expect.poll(() => streams.map((stream) => stream.stats().pulled)).toEqual([20, 20]);
  expect((await system.drain({ timeoutMs: 0 })).clean).toBe(false);
  expect([calls.acked, calls.released]).toEqual([[], range(20)]);
  expect(
    (await letters())
      .filter(({ actor }) => actor === "b")
      .map(({ message }) => message)
      .sort((a, b) => a - b),
  ).toEqual(range(20));
});

test("a source that hangs cannot hold up a stop", async () => {
  const { system, spawn } = stage();
  const never = () => new Promise(() => {});
  const pulls = [[{ message: 0, receipt: 0 }]];
  const ref = await spawn();
  const stream = await run(system, { pull: () => pulls.shift() ?? never(), ack: never, close: never }, [ref]);
  await expect.poll(() => ref.stats().done).toBe(1);
  expect(await stream.stop({ timeoutMs: 0 })).toMatchObject({ state: "stopped", acked: 0, abandoned: 1 });
});

test("a drain handles every push that the memory source accepted, and refuses the rest", async () => {
  const { system, spawn, gate } = stage();
  const source = memorySource({ messages: 5 });
  await run(system, source, [await spawn({ name: "a", receive: gated })]);
  const pushes = Promise.allSettled(range(15).map((n) => source.push(n)));
  const drained = system.drain();
  await gate.arrived();
  gate.open();
  expect((await drained).actors.a.done).toBe(
    (await pushes).filter(({ status }) => status === "fulfilled").length,
  );
  await expect(source.push(0)).rejects.toEqual(coded("ERR_CLOSED"));
});

test("what an iterable gives while a stop waits is handled too", async () => {
  const { system, spawn, gate } = stage();
  const readable = new Readable({ objectMode: true, read() {} });
  const ref = await spawn({ receive: gated });
  const stream = await run(system, readable, [ref]);
  readable.push(0);
  await gate.arrived();
  const stopped = stream.stop();
  await (await spawn()).stop();
  readable.push(1);
  gate.open();
  await stopped;
  expect(await seenBy(ref)).toEqual([0, 1]);
});

test("a pull or an open that outlasts a stop is undone", async () => {
  const { system, spawn } = stage();
  const ends = [];
  const slow = (value) => () => new Promise((resolve) => ends.push(() => resolve(value)));
  const [pulling, opening] = [
    counting(0, { pull: slow([{ message: 0, receipt: 7 }]) }),
    counting(1, { open: slow() }),
  ];
  await run(system, pulling.source, [await spawn()]);
  system.stream(opening.source).start();
  expect((await system.drain({ timeoutMs: 0 })).clean).toBe(false);
  for (const end of ends) end();
  await expect
    .poll(() => [pulling.calls.released, opening.calls.closed, opening.calls.pulls])
    .toEqual([[7], 1, []]);
});

test("a source that has ended waits for a new subscriber, which cannot skip what nobody handled", async () => {
  const { system, spawn, gate } = stage();
  const first = await spawn({ receive: gated, mailbox: { messages: 2 } });
  const stream = await run(system, Readable.from(range(20)), [first]);
  await expect.poll(() => [first.stats().accepted, stream.stats().pulled]).toEqual([3, 20]);
  const stopped = first.stop();
  gate.open();
  await stopped;
  await expect.poll(() => stream.stats().acked).toBe(3);
  const second = await spawn({ receive: record });
  await expect(stream.subscribe(second, { from: "latest" })).rejects.toEqual(coded("ERR_INVALID_OPTION"));
  await stream.subscribe(second);
  await stream.finished;
  expect(await seenBy(second)).toEqual(range(20).slice(3));
});

test("an iterable that throws stops its stream with that error, after what it gave", async () => {
  const { system, spawn } = stage();
  const ref = await spawn({ receive: record });
  async function* broken() {
    yield* range(3);
    throw new Error("broken");
  }
  const stream = await run(system, broken(), [ref]);
  await expect(stream.finished).rejects.toEqual(
    expect.objectContaining({ message: "broken", constructor: PermanentError }),
  );
  expect(await seenBy(ref)).toEqual(range(3));
});

test("the memory source is bounded, rewinds, and gives up on a message after three deliveries", async () => {
  const { system, spawn, letters } = stage();
  const source = memorySource({ messages: 5 });
  expect(range(6).map((n) => source.tryPush(n))).toEqual([true, true, true, true, true, false]);
  const ref = await spawn({
    receive: (n, { state }) => (n === 3 ? Promise.reject(new Error()) : state.seen.push(n)),
  });
  const stream = await run(system, source, [ref]);
  await source.push(5);
  await expect.poll(() => stream.stats()).toMatchObject({ acked: 5, handedBack: 3 });
  expect(() => source.rewind(0)).toThrow(coded("ERR_INVALID_OPTION"));
  source.rewind(4);
  source.end();
  await stream.finished;
  expect([await seenBy(ref), (await letters()).length]).toEqual([[0, 1, 2, 4, 5, 4, 5], 3]);
});

test("a partitioned log fits: its checkpoint never passes a message that was handed back", async () => {
  const { system, spawn } = stage();
  const checkpoints = [-1, -1];
  const frozen = new Set();
  const { source } = counting(10, {
    ack(offsets) {
      for (const offset of offsets) if (!frozen.has(offset % 2)) checkpoints[offset % 2] = offset;
    },
    release(offsets) {
      for (const offset of offsets) frozen.add(offset % 2);
    },
  });
  await (await run(system, source, [await spawn({ receive: failsOnThree, concurrency: 4, workers: 2 })]))
    .finished;
  expect(checkpoints).toEqual([8, 1]);
});

test("wrong sources, options and subscribers are refused", async () => {
  const { system, spawn } = stage();
  const invalid = coded("ERR_INVALID_OPTION");
  const stream = system.stream(memorySource(), { name: "a" });
  for (const [source, options] of [
    [[1]],
    [null],
    [memorySource(), { name: "a" }],
    [memorySource(), { cache: { messages: 9 } }],
  ])
    expect(() => system.stream(source, options)).toThrow(invalid);
  const ref = await spawn();
  await stream.subscribe(ref);
  for (const wrong of [ref, system.topic(), await spawn({ mailbox: { overflow: "drop-oldest" } })])
    await expect(stream.subscribe(wrong)).rejects.toEqual(invalid);
});

test.each([true, false])(
  "a handover to a later subscriber skips no message (source takes back: %s)",
  async (takesBack) => {
    const { system, spawn, gate, letters } = stage();
    const old = await spawn({ receive: gated, mailbox: { messages: 4 } });
    const { source, calls } = counting(100, takesBack ? {} : { release: undefined });
    const stream = system.stream(source, { backoff });
    const subscription = await stream.subscribe(old);
    await stream.start();
    await expect.poll(() => stream.stats().pulled).toBe(100);
    await stream.subscribe(await spawn({ receive: record }), { from: "latest" });
    await subscription.unsubscribe();
    gate.open();
    await stream.finished;
    const seen = await seenBy(old);
    const kept = takesBack ? calls.released : (await letters()).map(({ message }) => message);
    expect([calls.acked, [...seen, ...kept]]).toEqual([seen, range(100)]);
  },
);

test("an iterable may reuse the memory of its values", async () => {
  const { system, spawn } = stage();
  async function* refilling() {
    const buffer = Buffer.alloc(1);
    for (const n of range(50)) yield buffer.fill(n);
  }
  const ref = await spawn({ receive: record });
  await (await run(system, refilling(), [ref])).finished;
  expect(await seenBy(ref)).toEqual(range(50).map((n) => Buffer.of(n)));
});

test("a reused value that cannot be copied is a dead letter, and timers run while an iterable is read", async () => {
  const { system, spawn, letters } = stage();
  let [given, mostInOneTurn, givenBefore] = [0, 0, 0];
  const ticking = setInterval(() => {
    mostInOneTurn = Math.max(mostInOneTurn, given - givenBefore);
    givenBefore = given;
  });
  onTestFinished(() => clearInterval(ticking));
  async function* refilling() {
    const value = { n: 0, rows: range(2000).map((id) => ({ id })) };
    while (given < 600) yield Object.assign(value, { n: given++ === 5 ? () => {} : given - 1 });
  }
  const ref = await spawn({ receive: ({ n }, { state }) => void state.seen.push(n) });
  await (await run(system, refilling(), [ref])).finished;
  expect(await seenBy(ref)).toEqual(range(600).filter((n) => n !== 5));
  expect([(await letters()).map(({ reason }) => reason), mostInOneTurn < 200]).toEqual([
    ["undecodable"],
    true,
  ]);
});

test("timers run while a long mix of receipts goes back to a source that answers at once", async () => {
  const { system, spawn, gate } = stage();
  const receive = async (n, { gates }) => {
    if (n === 0) await gates[0].pass();
    if (n % 2 === 1) throw new Error("odd");
  };
  const ref = await spawn({ receive, concurrency: 4 });
  let callsBeforeTimer = Infinity;
  const { source, calls } = counting(4000, (plain) => ({
    ack(receipts) {
      if (calls.acked.length === 0) setTimeout(() => (callsBeforeTimer = calls.acked.length));
      plain.ack(receipts);
    },
  }));
  const stream = await run(system, source, [ref]);
  await expect.poll(() => system.deadLetters.size, { timeout: 30_000 }).toBe(2000);
  gate.open();
  await stream.finished;
  expect(callsBeforeTimer).toBeLessThan(2000);
});

test("the log does not quote a message that could not be parsed", async () => {
  const destination = join(mkdtempSync(join(tmpdir(), "ringstage-log-")), "log");
  onTestFinished(() => rmSync(dirname(destination), { recursive: true }));
  const { system, spawn } = stage({ log: { destination } });
  const items = [[{ error: new SyntaxError('"secret" is not valid JSON'), raw: "secret", receipt: 0 }]];
  await (await run(system, { pull: () => items.pop() ?? null }, [await spawn()])).finished;
  const log = readFileSync(destination, "utf8");
  expect([log.includes("undecodable"), log.includes("secret")]).toEqual([true, false]);
});

test("a value that an iterable gives after its stream has stopped is a dead letter", async () => {
  const { system, spawn, gate, letters } = stage();
  async function* late() {
    await gate.pass();
    yield "late";
  }
  const stream = system.stream(late());
  await stream.subscribe(await spawn({ thread: "main" }));
  await Promise.all([stream.start(), gate.arrived()]);
  await stream.stop();
  gate.open();
  await expect.poll(letters).toMatchObject([{ message: "late", reason: "stopped" }]);
});
