import { createTestSystem } from "ringstage/testing";
import { describe, expect, test } from "vitest";
import { node } from "./node.js";
import { gated, logFile, parseLog, range, record, stage } from "./stage.js";

/** With this handler and these options, each message takes 10 s on the virtual clock. */
const slowly = {
  receive: (n, { data }, { attempt }) =>
    attempt === 1 ? undefined.field : data && Promise.all([n, n, n].map((n) => data.tell(n))),
  retry: { attempts: 2, minMs: 10_000 },
};

describe("with no timeoutMs", () => {
  test.each(["stop", "drain"])("a %s finishes a backlog that takes minutes", async (how) => {
    const { spawn, system } = stage({}, createTestSystem);
    const ref = await spawn(slowly);
    for (const n of range(12)) await ref.tell(n);
    await (how === "stop" ? Promise.all([ref.stop(), system.advance(125_000)]) : system.drain());
    expect(ref.stats()).toMatchObject({ done: 12, dead: 0 });
  });

  test("a drain follows a backlog that grows as it moves down a pipeline", async () => {
    const { spawn, system } = stage({}, createTestSystem);
    const last = await spawn({ ...slowly, name: "last" });
    const first = await spawn({ ...slowly, data: await spawn({ ...slowly, data: last }) });
    for (const n of range(3)) await first.tell(n);
    expect(await system.drain()).toMatchObject({ clean: true, actors: { last: { done: 27 } } });
  });

  test("a drain finishes what a stop hook has sent", async () => {
    const { spawn, system } = stage({}, createTestSystem);
    const writer = await spawn({ ...slowly, name: "writer" });
    await spawn({
      data: writer,
      stop: ({ data }) => Promise.all([1, 2, 3, 4, 5, 6].map((n) => data.tell(n))),
    });
    expect(await system.drain()).toMatchObject({ clean: true, actors: { writer: { done: 6 } } });
  });

  test("a stop may be asked for any number of times", async () => {
    const { spawn, gate } = stage();
    const ref = await spawn({ receive: gated });
    await ref.tell(0);
    const stops = range(20_000).map((n) => ref.stop(n % 2 ? {} : { timeoutMs: 50_000 }));
    await gate.arrived();
    gate.open();
    expect((await Promise.all(stops)).at(-1)).toMatchObject({ done: 1 });
  });

  test("a stream's stop finishes what it has pulled", async () => {
    const { spawn, system } = stage({}, createTestSystem);
    const batches = [range(12).map((message) => ({ message }))];
    const stream = system.stream({ pull: () => batches.pop() ?? [] });
    await stream.subscribe(await spawn({ ...slowly, mailbox: { messages: 1 } }));
    await stream.start();
    await system.idle();
    const [stats] = await Promise.all([stream.stop(), system.advance(125_000)]);
    expect([stats.acked, system.deadLetters.size]).toEqual([12, 0]);
  });

  test.each([
    ["is stuck", { receive: () => undefined.field, retry: { attempts: Infinity, maxMs: 1000 } }],
    ["feeds itself", { receive: (n, { ctx }) => ctx.self.tell(n, { delayMs: 500 }) }],
    [
      "feeds itself more and more",
      { receive: (n, { ctx }) => Promise.all([3000, 7000].map((delayMs) => ctx.self.tell(n, { delayMs }))) },
    ],
  ])("a drain gives up after about 30 s on an actor that %s", async (_, options) => {
    const { spawn, system } = stage({}, createTestSystem);
    await (await spawn(options)).tell(0);
    const began = system.now;
    expect((await system.drain()).clean).toBe(false);
    expect(system.now - began).toBeGreaterThan(29_000);
    expect(system.now - began).toBeLessThan(35_000);
  });
});

test("timeoutMs is a total deadline, and what it cuts short is logged by actor", async () => {
  const { log, lines } = logFile();
  const { spawn, system } = stage({ log }, createTestSystem);
  const [a, b, c] = await Promise.all(["a", "b", "c"].map((name) => spawn({ ...slowly, name })));
  for (const n of range(5)) await Promise.all([a.tell(n), b.tell(n, { delayMs: 60_000 }), c.tell(n)]);
  await c.stop({ timeoutMs: 0 });
  await system.drain({ timeoutMs: 25_000 });
  expect(lines().filter(({ level }) => level === 50)).toMatchObject([
    { actor: "c", total: 5 },
    { total: 8, actors: { a: 3, b: 5 } },
  ]);
});

describe("stop hooks", () => {
  const meet = ({ gates }) => gates[0].pass();

  test("of unrelated actors run together", async () => {
    const { spawn, system, gate } = stage();
    await Promise.all(range(200).map(() => spawn({ thread: "shared", stop: meet })));
    const drained = system.drain();
    await gate.arrived(200);
    gate.open();
    expect((await drained).clean).toBe(true);
  });

  test("of siblings run together, before their parent's", async () => {
    const { spawn, gates } = stage();
    const setup = ({ ctx, puppet, gates }) => {
      const args = { stop: "({ gates }) => gates[0].pass()", gates: [gates[0].buffer] };
      return Promise.all([1, 2, 3].map(() => ctx.spawn(puppet, { args })));
    };
    const stopped = (await spawn({ setup, stop: ({ gates }) => gates[1].arrive() })).stop();
    await gates[0].arrived(3);
    expect(gates[1].arrivals).toBe(0);
    gates[0].open();
    await stopped;
    expect(gates[1].arrivals).toBe(1);
  });

  test("can send to an older actor whose ref came in args, in a message, through a relay or in a topic", async () => {
    const { spawn, system } = stage();
    const saved = new Int32Array(new SharedArrayBuffer(4));
    const sink = await spawn({
      receive: record,
      stop: ({ data, state }) => Atomics.store(data, 0, state.seen.length),
      data: saved,
    });
    const sender = {
      thread: "shared",
      receive: record,
      stop: ({ data, state }) => (data ?? state.seen[0]).tell("last"),
    };
    const relay = await spawn({ thread: "shared", receive: (word, { data }) => data.tell(word), data: sink });
    for (const data of [sink, relay, system.topic([sink])]) await spawn({ ...sender, data });
    await (await spawn(sender)).tell(sink);
    expect([(await system.drain()).clean, saved[0]]).toEqual([true, 4]);
  });

  test("can send to an older actor through a newer relay", async () => {
    const { spawn, system } = stage();
    const store = await spawn({ name: "store", stop: () => {} });
    const cache = await spawn({ receive: record, stop: ({ state }) => state.seen[0].tell("last") });
    await cache.tell(await spawn({ receive: (word, { data }) => data.tell(word), data: store }));
    expect(await system.drain()).toMatchObject({ clean: true, actors: { store: { done: 1 } } });
  });

  test("that are left at the deadline all still run", async () => {
    const { log, lines } = logFile();
    const { spawn, system, gate, gates } = stage({ log });
    let ref = await spawn({ thread: "shared", receive: gated });
    await ref.tell(0);
    for (const _ of range(50))
      ref = await spawn({
        thread: "shared",
        data: ref,
        stop: ({ gates }) => gates[1].arrive() ?? gates[1].arrived(50),
      });
    await gate.arrived();
    await system.drain({ timeoutMs: 0 });
    expect([gates[1].arrivals, lines().at(-1)]).toMatchObject([50, { total: 1, failedHooks: [] }]);
  });
});

describe("a process that ends", () => {
  async function end(how) {
    const { stdout, stderr } = await node("actors/ending-process.js", how).catch((error) =>
      how === "throw" ? error : Promise.reject(error),
    );
    return { stdout, errors: parseLog(stderr).filter(({ level }) => level === 50) };
  }

  test.each(["exit", "throw"])("by %s says how much mail it had", async (how) => {
    expect((await end(how)).errors).toMatchObject([{ total: 500, actors: { stuck: 500 } }]);
  });

  test("says how many dead letters were in memory only, and nothing if it loses nothing", async () => {
    expect([(await end("letters")).errors, (await end("clean")).errors]).toMatchObject([
      [{ deadLetters: 2 }],
      [],
    ]);
  });

  test("after unref finishes its mail and runs its stop hooks", async () => {
    expect(await end("unref")).toEqual({ stdout: "last\nsaver stopped\n", errors: [] });
  });

  test("after unref goes on while the application still has a use for any system", async () => {
    expect((await end("inUse")).stdout).toBe("flushed\nanswered\nbefore exit\n");
  });

  test("after unref does so though an actor has halted, and another waits for it", async () => {
    const { stdout, errors } = await end("halted");
    expect(stdout).toBe("upstream stopped\nhalted stopped\n");
    expect(errors).toMatchObject([{ msg: "halted" }, { actors: { halted: 10 } }, { deadLetters: 10 }]);
  });
});

test("a flush that times out, and the letter that a drain makes, both point to a halt", async () => {
  const { system, spawn } = stage();
  const ref = await spawn({ receive: () => Promise.reject(new Error("no")), retry: { exhausted: "halt" } });
  const halt = new Promise((resolve) => system.on("halt", resolve));
  await Promise.all([ref.tell(1), ref.tell(2), halt]);
  await expect(ref.flush({ timeoutMs: 1 })).rejects.toMatchObject({
    code: "ERR_TIMEOUT",
    message: expect.stringContaining("resume()"),
    mayHaveRun: true,
  });
  await system.drain();
  const letters = [];
  for await (const { message, error } of system.deadLetters)
    letters.push([message, error?.code, error?.cause.message]);
  expect(letters).toEqual([
    [1, "ERR_HALTED", "no"],
    [2, undefined, undefined],
  ]);
});
