import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { totalmem } from "node:os";
import { createSystem, defineActor, lazyActor } from "ringstage";
import { describe, expect, test } from "vitest";
import { coded, gated, puppet, range, record, seenBy, stage } from "./stage.js";

describe("spawn", () => {
  test.each([
    { workers: 0 },
    { worker: 2 },
    { thread: "main", workers: 2 },
    { mailbox: { overflow: "drop" } },
    { mailbox: { overflow: "drop-oldest" }, retry: { exhausted: "halt" } },
    { retry: { minMs: 10, maxMs: 5 } },
    { killAfterMs: 5 },
    { thread: "main", handlerTimeoutMs: 5, killAfterMs: 5 },
    { codec: { byteLength: 1, encode() {}, decode() {} } },
    { name: "" },
  ])("refuses %j", async (options) => {
    await expect(stage().spawn(options)).rejects.toEqual(coded("ERR_INVALID_OPTION"));
  });

  test.each([
    { maxThreads: 0 },
    { log: { level: "loud" } },
    { log: { destination: "/no/such/folder/log" } },
    { threads: 2 },
  ])("createSystem refuses %j", (options) =>
    expect(() => createSystem(options)).toThrow(coded("ERR_INVALID_OPTION")),
  );

  test("a file or setup that fails, fails that spawn alone and frees its name and thread", async () => {
    const { system, spawn } = stage({ maxThreads: 1 });
    const file = (name) => system.spawn(lazyActor(new URL(name, import.meta.url)), { name: "a" });
    await expect(file("./missing.js")).rejects.toEqual(
      coded("ERR_INVALID_OPTION", { message: expect.stringContaining("missing.js") }),
    );
    await expect(file("./gate.js")).rejects.toThrow("default export");
    await expect(system.spawn({})).rejects.toEqual(coded("ERR_INVALID_OPTION"));
    await expect(
      system.spawn(
        defineActor(import.meta.url, () => ({})),
        { thread: "main" },
      ),
    ).rejects.toThrow("must return { receive");
    await expect(spawn({ data: () => {} })).rejects.toEqual(coded("ERR_UNCLONEABLE"));
    await expect(
      spawn({
        name: "a",
        setup: () => Promise.reject(Object.assign(new TypeError("no db"), { code: "E_DB" })),
      }),
    ).rejects.toMatchObject({ name: "TypeError", code: "E_DB" });
    await expect(spawn({ name: "a", setup: () => process.exit(3) })).rejects.toEqual(coded("ERR_CRASHED"));
    const ref = await spawn({ name: "a" });
    await expect(spawn({ name: "a", thread: "main" })).rejects.toEqual(coded("ERR_INVALID_OPTION"));
    await expect(spawn()).rejects.toEqual(
      coded("ERR_OVERLOADED", { message: expect.stringContaining('thread: "shared"') }),
    );
    expect(await ref.ask(1)).toBe(1);
  });

  test("thousands of actors share a few threads, and pass a token round", async () => {
    const { spawn } = stage();
    const receive = ({ next, hops }, { state }) => {
      if (next) state.next = next;
      else if (hops > 0) return state.next.tell({ hops: hops - 1 });
    };
    const refs = await Promise.all(range(2000).map(() => spawn({ thread: "shared", receive })));
    await Promise.all(refs.map((ref, i) => ref.ask({ next: refs[(i + 1) % refs.length] })));
    await refs[0].tell({ hops: 9999 });
    await expect.poll(() => refs.at(-1).stats().done, { timeout: 30_000 }).toBe(6);
    expect(new Set(refs.map(({ name }) => name)).size).toBe(2000);
  });

  test("a child runs on its parent's thread, and stops before it", async () => {
    const { spawn } = stage();
    const log = await spawn({ receive: record });
    const setup = async ({ ctx, puppet, data, state }) => {
      const args = { receive: "(_, env) => env.threadId", stop: "(env) => env.data.tell('child')", data };
      state.child = await ctx.spawn(puppet, { args });
    };
    const receive = async (_, { state, threadId }) => (await state.child.ask(0)) === threadId;
    const parent = await spawn({ setup, receive, stop: ({ data }) => data.tell("parent"), data: log });
    expect(await parent.ask(0)).toBe(true);
    await parent.stop();
    expect(await seenBy(log)).toEqual(["child", "parent"]);
  });
});

describe("stop", () => {
  test("finishes the backlog and the waiting sends, and refuses new ones", async () => {
    const { spawn, system, gate } = stage();
    const ref = await spawn({ name: "a", receive: gated, mailbox: { messages: 2 } });
    const tells = range(10).map((n) => ref.tell(n));
    const [stopped, event] = [ref.stop(), once(system, "stop")];
    expect([ref.state, ref.tryTell(0)]).toEqual(["stopping", "closed"]);
    gate.open();
    await Promise.all(tells);
    expect(await stopped).toMatchObject({ accepted: 10, done: 10 });
    expect([await event, ref.state, (await ref.stop()).done]).toEqual([["a"], "stopped", 10]);
    await expect(ref.ask(0)).rejects.toEqual(
      coded("ERR_CLOSED", { message: expect.stringContaining("'a' is stopped") }),
    );
  });

  test.each([
    ["own", "pass"],
    ["own", "passBlocking"],
    ["shared", "pass"],
    ["main", "pass"],
  ])("on thread %s, stuck in %s, dead-letters what is left at the deadline", async (thread, how) => {
    const { spawn, gate, letters } = stage();
    const ref = await spawn({
      thread,
      receive: (_, { gates, data }) => gates[0][data](),
      data: how,
      mailbox: { messages: 2 },
    });
    await ref.tell("running");
    await gate.arrived();
    const sends = Promise.allSettled([ref.tell("queued"), ref.ask("asked"), ref.tell("waiting")]);
    expect(await ref.stop({ timeoutMs: 10 })).toMatchObject({ accepted: 3, dead: 2, failed: 1, inFlight: 0 });
    expect((await sends).map(({ reason }) => reason?.code)).toEqual([undefined, "ERR_CLOSED", "ERR_CLOSED"]);
    expect(await letters()).toMatchObject([
      { message: "running", reason: "stopped", mayHaveRun: true },
      { message: "queued", reason: "stopped", mayHaveRun: false, attempts: 0 },
    ]);
  });

  test("a parent and its children finish their conversation first", async () => {
    const { spawn, system, gate } = stage();
    const setup = async ({ ctx, puppet, state, gates }) => {
      const receive = "async (n, { gates, data }) => { await gates[0].pass(); await data.tell(n); }";
      const args = { receive, stop: "({ data }) => data.tell(0)", data: ctx.self, gates: [gates[0].buffer] };
      state.child = await ctx.spawn(puppet, { thread: "own", args });
    };
    const parent = await spawn({ setup, receive: (n, { state }) => n > 0 && state.child.tell(n - 1) });
    await parent.ask(5);
    const stopped = parent.stop();
    gate.open();
    expect([(await stopped).done, system.deadLetters.size]).toEqual([7, 0]);
  });

  test("an actor may stop itself", async () => {
    const { spawn, system } = stage();
    const ref = await spawn({ receive: async (_, { ctx }) => (await ctx.self.stop()) && "bye" });
    const stopped = once(system, "stop");
    expect(await ref.ask(0)).toBe("bye");
    await stopped;
  });

  test("a stale ref never reaches the actor that took over its slot", async () => {
    const { spawn } = stage();
    const stale = await spawn({ thread: "main" });
    await stale.ask(0);
    await stale.stop();
    for (const _ of range(1024)) await (await spawn({ thread: "main" })).stop();
    const heirs = await Promise.all(range(4).map(() => spawn({ thread: "main" })));
    expect([stale.state, stale.tryTell(1), stale.stats().done]).toEqual(["stopped", "closed", 1]);
    expect(heirs.map((heir) => heir.stats())).toMatchObject(
      heirs.map(() => ({ accepted: 0, done: 0, refused: 0 })),
    );
  });
});

describe("drain", () => {
  test("finishes a pipeline and its retries, and refuses only outsiders", async () => {
    const { spawn, system, gate } = stage();
    const retried = (n, _, { attempt }) => {
      if (n % 100 === 0 && attempt === 1) throw new Error("again");
    };
    const last = await spawn({ name: "last", receive: retried, retry: { attempts: 2, minMs: 5 } });
    const forward = async (n, { data, gates }) => gates[0].pass().then(() => data.tell(n));
    const middle = await spawn({
      name: "middle",
      thread: "main",
      receive: forward,
      data: last,
      mailbox: { messages: 2 },
    });
    const first = await spawn({ name: "first", receive: forward, data: middle, mailbox: { messages: 2 } });
    const tells = range(500).map((n) => first.tell(n));
    const drained = system.drain();
    await expect(last.tell(0)).rejects.toEqual(
      coded("ERR_CLOSED", { message: expect.stringContaining("draining") }),
    );
    await expect(spawn()).rejects.toEqual(coded("ERR_CLOSED"));
    gate.open();
    await Promise.all(tells);
    const report = await drained;
    expect(report).toMatchObject({
      clean: true,
      actors: { first: { done: 500 }, middle: { done: 500 }, last: { done: 500 } },
    });
    expect(await system.drain()).toBe(report);
  });

  test("aborts ctx.signal, then runs hooks newest first with quiet between them", async () => {
    const { spawn, system } = stage();
    const seen = [];
    const log = await system.spawn(
      defineActor(import.meta.url, () => ({ receive: (line) => seen.push(line) })),
      { thread: "main" },
    );
    const relay = await spawn({
      receive: (line, { data }) => data.tell(line),
      stop: ({ data }) => data.tell("relay stops"),
      data: log,
    });
    const produce = ({ ctx, data }) => ctx.signal.addEventListener("abort", () => data.tell("aborted"));
    await spawn({ setup: produce, stop: ({ data }) => void data.tell("source stops"), data: relay });
    expect((await system.drain()).clean).toBe(true);
    expect(seen).toEqual(["aborted", "source stops", "relay stops"]);
  });

  test("dead-letters a halted actor's mail without waiting, and frees its senders", async () => {
    const { spawn, system, letters } = stage();
    const broken = await spawn({
      receive: () => Promise.reject(new Error("no")),
      retry: { exhausted: "halt" },
      mailbox: { messages: 2 },
    });
    const source = await spawn({ name: "source", receive: (n, { data }) => data.tell(n), data: broken });
    const halted = once(system, "halt");
    for (const n of range(20)) await source.tell(n);
    await halted;
    expect(await system.drain({ timeoutMs: Infinity })).toMatchObject({
      clean: false,
      actors: { source: { done: 20 } },
    });
    const all = await letters();
    expect(all.map(({ message }) => message).sort((a, b) => a - b)).toEqual(range(20));
    expect(new Set(all.map(({ reason }) => reason))).toEqual(new Set(["shutdown"]));
  });

  test("at the deadline it cuts off what is stuck, and still runs the others' hooks", async () => {
    const { spawn, system, gates, letters } = stage({ deadLetters: { max: 1 } });
    await spawn({ stop: ({ gates }) => gates[1].arrive() });
    const stuck = await spawn({ receive: (_, { gates }) => gates[0].passBlocking() });
    const starting = spawn({ setup: ({ gates }) => gates[0].pass() }).catch(({ code }) => code);
    for (const n of range(3)) await stuck.tell(n);
    await gates[0].arrived(2);
    system.drain({ timeoutMs: Infinity });
    expect((await system.drain({ timeoutMs: 10 })).clean).toBe(false);
    expect([gates[1].arrivals, await starting]).toEqual([1, "ERR_CLOSED"]);
    expect(await letters()).toMatchObject(
      range(3).map((n) => ({ message: n, reason: "shutdown", mayHaveRun: n === 0 })),
    );
  });

  test.each([() => Promise.reject(new Error("no")), () => new Promise(() => {})])(
    "is not clean after the hook %s",
    async (stop) => {
      const { spawn, system, gate } = stage();
      await spawn({
        stop: ({ gates }) => new Promise((resolve) => setTimeout(resolve, 20)).then(() => gates[0].arrive()),
      });
      await spawn({ stop });
      expect([(await system.drain({ timeoutMs: 50 })).clean, gate.arrivals]).toEqual([false, 1]);
    },
  );

  test("a halted actor neither holds up a hook nor costs a busy neighbour its thread", async () => {
    const { spawn, system, gate } = stage({ maxThreads: 1 });
    const broken = await spawn({
      thread: "shared",
      receive: () => Promise.reject(new Error("no")),
      retry: { exhausted: "halt" },
    });
    const receive = (_, { gates }) => gates[0].arrive() ?? Atomics.wait(gates[1].words, 1, 0, 800);
    const stop = ({ data }) => data.tell("last").then(() => data.flush().catch(() => {}));
    const busy = await spawn({ name: "busy", thread: "shared", receive, stop, data: broken });
    broken.tell(0);
    await once(system, "halt");
    for (const n of range(3)) busy.tell(n);
    await gate.arrived();
    expect((await system.drain({ timeoutMs: Infinity })).actors.busy).toMatchObject({ done: 3, restarts: 0 });
  });

  test("await using drains", async () => {
    let ref: unknown;
    {
      await using system = createSystem();
      ref = await system.spawn(puppet, { args: {} });
      ref.tell(1);
    }
    expect([ref.state, ref.stats().done]).toEqual(["stopped", 1]);
  });
});

test("the address space of many systems does not keep the process from forking", () => {
  for (const _ of range(Math.ceil(totalmem() / 2 ** 31) + 1)) stage();
  expect(execFileSync(process.execPath, ["-p", "1"], { encoding: "utf8" })).toBe("1\n");
});
