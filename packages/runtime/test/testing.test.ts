import { readFile } from "node:fs/promises";
import { defineActor } from "ringstage";
import { memorySource } from "ringstage/memory";
import { createTestSystem } from "ringstage/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import pricer from "./actors/pricer.js";
import { coded, range } from "./stage.js";

vi.mock("./actors/rates.js", () => ({ rateOf: () => 3 }));

const actor = (setup) => defineActor(import.meta.url, setup);
const HOUR = 3_600_000;

function kit(options) {
  const system = createTestSystem({ log: false, ...options });
  const started = [];
  const onWorker = (worker) => started.push(worker);
  process.on("worker", onWorker);
  onTestFinished(async () => {
    await system.drain({ timeoutMs: 0 });
    process.off("worker", onWorker);
    expect(started).toEqual([]);
  });
  return system;
}

test("mocks reach an actor, under fake timers too, and messages are still copies", async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const system = kit();
  const ref = await system.spawn(pricer, { workers: 3 });
  expect(await ref.ask(2)).toBe(6);
  await expect(ref.tell(() => {})).rejects.toEqual(coded("ERR_UNCLONEABLE"));
  const probe = await system.probe((n) => n.length);
  const sent = [1];
  expect([await probe.ask(sent), await probe.next(), probe.messages[0] === sent]).toEqual([1, [1], false]);
  await expect(probe.next()).rejects.toEqual(coded("ERR_TIMEOUT"));
});

test("retries, delays and batches go by the virtual clock, to the millisecond", async () => {
  const system = kit();
  const began = system.now;
  const times = [];
  const note = (what) => times.push([what, system.now - began]);
  const failing = await system.spawn(
    actor(() => ({ receive: () => Promise.reject(new Error(`${note("try")}`)) })),
    { retry: { attempts: 3 } },
  );
  const batched = await system.spawn(
    actor(() => ({ receiveBatch: (batch) => void note(batch.trigger) })),
    { batch: { maxWaitMs: 250 } },
  );
  await failing.tell(0);
  await batched.tell(0);
  await batched.tell(0, { delayMs: HOUR });
  await system.advance(99);
  expect(times).toEqual([["try", 0]]);
  await system.advance(2 * HOUR);
  expect(times).toEqual([
    ["try", 0],
    ["try", 100],
    ["time", 250],
    ["try", 300],
    ["time", HOUR + 250],
  ]);
  expect(system.deadLetters.size).toBe(1);
});

test("asks and handlers time out by it, and a handler that ignores that is killed", async () => {
  const system = kit();
  const hanging = actor(() => ({ receive: () => new Promise(() => {}) }));
  const [plain, timed] = [
    await system.spawn(hanging),
    await system.spawn(hanging, { handlerTimeoutMs: 5000 }),
  ];
  const asks = Promise.allSettled([plain.ask(0), timed.ask(0)]);
  await system.advance(5900);
  expect(timed.stats().restarts).toBe(0);
  await system.advance(30_000);
  expect([(await asks).map(({ reason }) => reason.code), timed.stats().restarts]).toEqual([
    ["ERR_TIMEOUT", "ERR_TIMEOUT"],
    1,
  ]);
});

test("idle waits for a chain of actors, and for real I/O", async () => {
  const system = kit();
  const probe = await system.probe();
  const relay = actor((next) => ({
    receive: (n) => readFile(import.meta.filename).then(() => next.tell(n + 1)),
  }));
  let first = probe;
  for (const _ of range(5)) first = await system.spawn(relay, { args: first, mailbox: { messages: 1 } });
  for (const n of range(10)) first.tell(n);
  await system.idle();
  expect(probe.messages).toEqual(range(10).map((n) => n + 5));
});

test("a crash loses the state and the running message, keeps the mail, and silences what was running", async () => {
  const system = kit();
  const probe = await system.probe();
  const gate = {};
  const opened = new Promise((open) => Object.assign(gate, { open }));
  const counter = actor((out, ctx) => {
    const seen = [];
    return {
      async receive(message) {
        if (message === "hang") await ctx.buffers.rent(1).then(() => opened);
        await out.tell(seen.push(message));
      },
    };
  });
  const ref = await system.spawn(counter, { args: probe, restart: { max: 1 } });
  await ref.tell("first");
  const hung = expect(ref.ask("hang")).rejects.toEqual(coded("ERR_CRASHED", { mayHaveRun: true }));
  await ref.tell("after");
  await system.idle();
  await system.crash(ref);
  await hung;
  gate.open();
  await system.idle();
  expect([probe.messages, ref.stats().restarts, system.buffers.stats().buffers]).toEqual([[1, 1], 1, 0]);
  await system.crash(ref);
  expect(ref.state).toBe("halted");
  await expect(system.crash(probe)).rejects.toEqual(coded("ERR_INVALID_OPTION"));
});

test("bounds hold, and a tellSync that would block the one real thread is refused", async () => {
  const system = kit();
  const full = await system.spawn(
    actor(() => ({ receive() {} })),
    { mailbox: { messages: 2 } },
  );
  expect(range(3).map((n) => full.tryTell(n))).toEqual(["ok", "ok", "full"]);
  const blocker = await system.spawn(
    actor((to) => ({ receive: () => range(5).map((n) => to.tellSync(n)) })),
    { args: full },
  );
  await expect(blocker.ask(0)).rejects.toEqual(coded("ERR_DEADLOCK"));
});

test("a drain skips ahead to the retries that it waits for", async () => {
  const system = kit();
  const flaky = actor(() => ({
    receive: (_, { attempt }) => (attempt < 3 ? Promise.reject(new Error()) : undefined),
  }));
  await (await system.spawn(flaky, { name: "a", retry: { attempts: 3, minMs: HOUR, maxMs: HOUR } })).tell(0);
  expect(await system.drain({ timeoutMs: 3 * HOUR })).toMatchObject({
    clean: true,
    actors: { a: { done: 1 } },
  });
});

test("a stream backs off from 1 s to 30 s, and jobs run inline", async () => {
  const system = kit();
  const began = system.now;
  const reads = [];
  const stream = system.stream({
    pull: () => Promise.reject(new Error(`${reads.push((system.now - began) / 1000)}`)),
  });
  await stream.subscribe(await system.probe());
  await stream.start();
  await system.advance(60_000);
  // The jitter would add up to a half, so the steps stop at two thirds of the most.
  expect(reads).toEqual([0, 1, 3, 7, 15, 31, 51]);
  expect(await system.offload(new URL("./actors/job.js", import.meta.url), 4)).toBe(8);
});

test("stats give the percentiles of each actor and lane, and forget old samples", async () => {
  const system = kit();
  const gates = [];
  const slow = actor(() => ({
    receive: ({ ms }) => (ms === 0 ? undefined : new Promise((open) => gates.push(open))),
  }));
  const ref = await system.spawn(slow, { name: "slow", lanes: { by: "ms" } });
  await system.stream(memorySource(), { name: "s" }).start();
  await ref.tell({ ms: 200 });
  await system.idle();
  await ref.tell({ ms: 0 });
  await system.advance(200);
  gates.pop()();
  await system.idle();
  const { actors, streams, threads } = system.stats();
  const near = (ms) => expect.toSatisfy((value) => Math.abs(value - ms) <= ms / 10);
  expect(actors.slow).toMatchObject({
    state: "running",
    handlerMs: { p50: 0, p99: near(200) },
    lanes: {
      0: { queueWaitMs: { p50: near(200) }, handlerMs: { p99: 0 } },
      200: { queueWaitMs: { p99: 0 }, handlerMs: { p50: near(200) } },
    },
  });
  expect([streams.s.state, threads.map(({ kind, actors }) => [kind, actors])]).toEqual([
    "running",
    [
      ["main", []],
      ["own", ["slow"]],
    ],
  ]);
  await system.advance(10_000);
  expect(system.stats().actors.slow.handlerMs).toBeUndefined();
});
