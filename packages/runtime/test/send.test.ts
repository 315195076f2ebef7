import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { f64, struct } from "ringstage";
import { createQueue } from "ringstage/queue";
import { describe, expect, test } from "vitest";
import { coded, gated, range, record, seenBy, stage } from "./stage.js";

describe.each(["own", "shared", "main"])("on thread %s", (thread) => {
  test("tells are handled in call order, awaited or not, through a small mailbox", async () => {
    const ref = await stage().spawn({ thread, receive: record, mailbox: { messages: 3 } });
    await Promise.all(range(5000).map((n) => ref.tell(n)));
    expect(await seenBy(ref)).toEqual(range(5000));
  });

  test("a sender that outruns its worker through a long mailbox loses nothing, and keeps its order", async () => {
    const { spawn, gate } = stage();
    const ref = await spawn({ thread, receive: gated });
    let sent = 0;
    while (ref.tryTell(sent) === "ok") sent++;
    const waiting = ref.tell(sent++);
    gate.open();
    await waiting;
    while (sent < 60_000) await ref.tell(sent++);
    expect(await seenBy(ref)).toEqual(range(sent));
  });

  test("each ask gets its own reply or its own error, and the actor keeps its state", async () => {
    const receive = async (n, { state }) => {
      state.calls = (state.calls ?? 0) + 1;
      if (n % 3 === 0) throw Object.assign(new RangeError(`no ${n}`), { code: "E_THREE" });
      return n * 2;
    };
    const ref = await stage().spawn({ thread, receive, concurrency: 8 });
    const results = await Promise.all(
      range(900).map((n) => ref.ask(n).catch((error) => [error.name, error.code, error.message])),
    );
    expect(results).toEqual(
      range(900).map((n) => (n % 3 === 0 ? ["RangeError", "E_THREE", `no ${n}`] : n * 2)),
    );
    expect(ref.stats()).toMatchObject({ accepted: 900, done: 600, failed: 300, queued: 0, inFlight: 0 });
    expect((await ref.ask("state")).calls).toBe(900);
  });

  test("a message is a copy taken at the call, even if it has to wait", async () => {
    const { spawn, gate } = stage();
    const ref = await spawn({ thread, receive: gated, mailbox: { messages: 1 } });
    const bytes = Buffer.alloc(20_000);
    const tells = range(4).map((n) => ref.tell({ bytes: bytes.fill(n) }));
    gate.open();
    await Promise.all(tells);
    expect(await seenBy(ref)).toEqual(range(4).map((n) => ({ bytes: Buffer.alloc(20_000, n) })));
  });

  test("timers run on both sides while the actor is saturated", async () => {
    const setup = ({ gates }) => void setTimeout(() => gates[0].arrive(), 20);
    const { spawn, gate } = stage();
    const ref = await spawn({ thread, setup });
    let fired = false;
    setTimeout(() => (fired = true), 20);
    for (let i = 0; i < 50_000_000 && !(fired && gate.arrivals > 0); i++) await ref.tell(i);
    expect([fired, gate.arrivals]).toEqual([true, 1]);
  });
});

describe("a full mailbox", () => {
  async function full(mailbox) {
    const staged = stage();
    const ref = await staged.spawn({ receive: gated, mailbox: { messages: 2, ...mailbox } });
    await ref.tell(0);
    await staged.gate.arrived();
    return { ...staged, ref };
  }
  const seenAfter = async (gate, ref) => {
    gate.open();
    await ref.flush();
    return seenBy(ref);
  };

  test("makes senders wait, and one that gives up is never delivered", async () => {
    const { ref, gate } = await full();
    expect([1, 2, 3].map((n) => ref.tryTell(n))).toEqual(["ok", "ok", "full"]);
    await expect(ref.tell(4, { timeoutMs: 5 })).rejects.toEqual(coded("ERR_TIMEOUT"));
    await expect(ref.ask(5, { timeoutMs: 5 })).rejects.toEqual(coded("ERR_TIMEOUT"));
    await expect(ref.ready({ timeoutMs: 5 })).rejects.toEqual(coded("ERR_TIMEOUT"));
    await expect(ref.flush({ timeoutMs: 5 })).rejects.toEqual(coded("ERR_TIMEOUT"));
    const controller = new AbortController();
    const aborted = ref.tell(6, { signal: controller.signal });
    const waiting = [ref.tell(7), ref.ready()];
    controller.abort("enough");
    await expect(aborted).rejects.toBe("enough");
    expect(ref.stats()).toMatchObject({ accepted: 3, queued: 2, inFlight: 1, refused: 4 });
    expect(ref.stats().oldestMs).toBeGreaterThanOrEqual(10);
    expect(await seenAfter(gate, ref)).toEqual([0, 1, 2, 7]);
    await Promise.all(waiting);
  });

  test("drops the incoming message if told to", async () => {
    const { ref, gate } = await full({ overflow: "drop-incoming" });
    expect([1, 2, 3].map((n) => ref.tryTell(n))).toEqual(["ok", "ok", "dropped"]);
    await ref.tell(4);
    await expect(ref.ask(5)).rejects.toEqual(coded("ERR_DROPPED"));
    expect(ref.stats()).toMatchObject({ accepted: 6, dropped: 3, queued: 2 });
    expect(await seenAfter(gate, ref)).toEqual([0, 1, 2]);
  });

  test("drops the oldest if told to, and rejects its asker", async () => {
    const { ref, gate } = await full({ overflow: "drop-oldest" });
    const asked = ref.ask(1);
    expect(range(1000).every((n) => ref.tryTell(n + 2) === "ok")).toBe(true);
    await expect(asked).rejects.toEqual(coded("ERR_DROPPED"));
    expect(ref.stats()).toMatchObject({ accepted: 1002, dropped: 999, queued: 2 });
    expect(await seenAfter(gate, ref)).toEqual([0, 1000, 1001]);
  });

  test("is bounded by bytes too, and when empty admits one larger message", async () => {
    const { ref } = await full({ messages: 100, bytes: 1000 });
    expect(["x".repeat(1_000_000), "y"].map((text) => ref.tryTell(text))).toEqual(["ok", "full"]);
  });

  test("refuses waiting sends beyond their share of the memory limit", async () => {
    const { spawn, gate } = stage({ memory: { limitBytes: 400 << 20 } });
    const ref = await spawn({ receive: gated, mailbox: { messages: 1 } });
    await Promise.all([ref.tell(0), ref.tell(1), gate.arrived()]);
    const large = Buffer.alloc(30 << 20);
    const tells = range(3).map(() => ref.tell(large));
    await expect(ref.tell(large)).rejects.toEqual(coded("ERR_OVERLOADED", { mayHaveRun: false }));
    gate.open();
    await Promise.all(tells);
  });
});

describe("between workers", () => {
  test("refs travel in args, messages and replies, at any depth", async () => {
    const { spawn } = stage();
    const sink = await spawn({ name: "sink", receive: record });
    const receive = async ({ to }, { data, ctx }) => {
      await data.deep[0].tell("from args");
      await to.get("sink").tell("from a message");
      return { self: ctx.self, sink: data.deep[0] };
    };
    const relay = await spawn({ name: "relay", receive, data: { deep: [sink] } });
    const reply = await relay.ask({ to: new Map([["sink", sink]]) });
    await reply.sink.tell("from a reply");
    expect([reply.self.name, await seenBy(sink)]).toEqual([
      "relay",
      ["from args", "from a message", "from a reply"],
    ]);
  });

  test("messages flow while the main thread is blocked, and tellSync waits for room", async () => {
    const { spawn, gate } = stage();
    const count = (n, { gates }) => void (n === 19_999 && gates[0].arrive());
    const last = await spawn({ receive: count, mailbox: { messages: 4 } });
    const middle = await spawn({
      receive: (n, { data }) => data.ask(n),
      data: last,
      mailbox: { messages: 4 },
    });
    const pump = (_, { data }) => {
      for (let n = 0; n < 20_000; n++) data.tellSync(n);
    };
    const first = await spawn({ receive: pump, data: middle });
    first.tryTell("go");
    expect(Atomics.wait(gate.words, 0, 0, 50_000)).not.toBe("timed-out");
    expect(() => first.tellSync("on main")).toThrow(coded("ERR_DEADLOCK"));
  });

  test("tellSync times out", async () => {
    const { spawn } = stage();
    const slow = await spawn({ receive: gated, mailbox: { messages: 1 } });
    const flood = (timeoutMs, { data }) => {
      for (const n of [1, 2, 3]) data.tellSync(n, { timeoutMs });
    };
    const ref = await spawn({ receive: flood, data: slow });
    // The longer one has been reported as a stall by the time that it ends.
    for (const timeoutMs of [20, 2000])
      await expect(ref.ask(timeoutMs)).rejects.toEqual(coded("ERR_TIMEOUT"));
  });

  test("args carry shared memory and ports", async () => {
    const { port1, port2 } = new MessageChannel();
    const shared = new Int32Array(new SharedArrayBuffer(4));
    const setup = ({ data }) => {
      data.shared[0] = 7;
      data.port.postMessage(Buffer.isBuffer(data.bytes));
    };
    await stage().spawn({ setup, data: { shared, port: port2, bytes: Buffer.from("x") } });
    expect([shared[0], await new Promise((resolve) => port1.once("message", resolve))]).toEqual([7, true]);
    port1.close();
  });
});

describe("flush", () => {
  test("waits for this thread's earlier tells, and for nothing else", async () => {
    const { spawn, gates } = stage();
    const ref = await spawn({ receive: (i, { gates }) => gates[i].pass(), concurrency: 4 });
    await (await spawn({ receive: (_, { data }) => data.tell(2), data: ref })).ask("another thread's");
    await ref.tell(0);
    let flushed = false;
    const flush = ref.flush().then(() => (flushed = true));
    await ref.tell(1);
    await gates[1].arrived();
    expect(flushed).toBe(false);
    gates[0].open();
    await flush;
    expect(ref.stats()).toMatchObject({ done: 1, inFlight: 2 });
  });

  test("rejects while a tell is a dead letter, on any thread, and covers its replay", async () => {
    const { spawn, system, gate } = stage();
    const failOnce = async (_, { state, gates }) => {
      state.calls = (state.calls ?? 0) + 1;
      if (state.calls === 1) throw new Error("once");
      await gates[0].pass();
    };
    const ref = await spawn({ receive: failOnce });
    const client = await spawn({
      receive: (verb, { data }) => (verb === "tell" ? data.tell(1) : data.flush(verb)),
      data: ref,
    });
    await client.ask("tell");
    await expect(client.ask({})).rejects.toEqual(coded("ERR_UNDELIVERED"));
    await ref.flush();
    expect(await system.deadLetters.replay()).toBe(1);
    await expect(client.ask({ timeoutMs: 30 })).rejects.toEqual(coded("ERR_TIMEOUT"));
    gate.open();
    await client.ask({});
  });
});

test("writable feeds a mailbox with backpressure", async () => {
  const ref = await stage().spawn({ receive: record, mailbox: { messages: 2 } });
  await pipeline(Readable.from(range(2000)), ref.writable());
  expect(await seenBy(ref)).toEqual(range(2000));
  await ref.stop();
  await expect(pipeline(Readable.from([1]), ref.writable())).rejects.toEqual(coded("ERR_CLOSED"));
});

test("a mailbox may have a fixed codec", async () => {
  const { spawn } = stage();
  const numbers = await spawn({ codec: f64 });
  const points = await spawn({ codec: struct({ id: "u64", x: "f32" }), key: "id", workers: 2 });
  expect([await numbers.ask(-0), await points.ask({ id: 2n ** 63n, x: 0.5 })]).toEqual([
    -0,
    { id: 2n ** 63n, x: 0.5 },
  ]);
  await expect(numbers.tell("1")).rejects.toEqual(coded("ERR_INVALID_MESSAGE"));
});

test("a bad message or reply fails that call alone", async () => {
  const { spawn } = stage({ maxMessageBytes: 1000 });
  const receive = (kind) => {
    if (kind === "thrown") throw () => {};
    return { function: () => {}, large: "x".repeat(2000) }[kind] ?? kind;
  };
  const ref = await spawn({ receive });
  await expect(ref.tell({ f() {} })).rejects.toEqual(coded("ERR_UNCLONEABLE"));
  await expect(ref.ask("x".repeat(2000))).rejects.toEqual(coded("ERR_TOO_LARGE"));
  await expect(ref.tell(await stage().spawn({ thread: "main" }))).rejects.toEqual(coded("ERR_UNCLONEABLE"));
  expect(() => createQueue().tryPush({ ref })).toThrow(coded("ERR_UNCLONEABLE"));
  await expect(ref.ask(1, { timeoutMs: "5" })).rejects.toEqual(coded("ERR_INVALID_OPTION"));
  await expect(ref.ask("function")).rejects.toEqual(coded("ERR_UNCLONEABLE", { mayHaveRun: true }));
  await expect(ref.ask("large")).rejects.toEqual(coded("ERR_TOO_LARGE"));
  await expect(ref.ask("thrown")).rejects.toEqual(coded("ERR_UNCLONEABLE"));
  expect([await ref.ask("fine"), ref.stats()]).toMatchObject([
    "fine",
    { accepted: 4, failed: 3, refused: 4 },
  ]);
});

test("when shared memory is spent, sends are refused and replies wait their turn", async () => {
  const { spawn, gate } = stage({ maxSharedBytes: 16 << 20 });
  const stuck = await spawn({
    receive: (_, { gates }) => gates[0].pass(),
    mailbox: { messages: 1e6, bytes: 1 << 30 },
  });
  expect(() => range(1e6).map(() => stuck.tryTell("x".repeat(1000)))).toThrow(coded("ERR_OVERLOADED"));
  gate.open();
  await stuck.flush();
  const source = await spawn({ receive: (n) => Buffer.alloc(3 << 20, n) });
  const replies = await Promise.all(range(20).map((n) => source.ask(n)));
  expect(replies.map((bytes) => bytes.at(-1))).toEqual(range(20));
});

test("large sends that wait arrive whole and in order", async () => {
  const { spawn, gate } = stage({ maxSharedBytes: 64 << 20 });
  const receive = async (bytes, { gates }) => {
    await gates[0].pass();
    return bytes.every((byte) => byte === bytes[0]) && bytes[0];
  };
  const ref = await spawn({ receive, mailbox: { messages: 1 } });
  const bytes = new Uint8Array(1 << 20);
  const asks = range(8).map((n) => ref.ask(bytes.fill(n)));
  await gate.arrived();
  gate.open();
  expect(await Promise.all(asks)).toEqual(range(8));
});

test.each([
  [
    "that are dropped",
    async ({ spawn }) => spawn({ receive: gated, mailbox: { messages: 1, overflow: "drop-incoming" } }),
    "tell",
  ],
  ["to nobody", ({ system }) => system.topic(), "tell"],
  ["of ready", ({ spawn }) => spawn(), "ready"],
])("a loop of awaited calls %s lets the event loop turn", async (_, open, call) => {
  const sink = await open(stage());
  const timer = { fired: false };
  setTimeout(() => Object.assign(timer, { fired: true }), 20);
  for (let i = 0; i < 5_000_000 && !timer.fired; i++) await sink[call]();
  expect(timer.fired).toBe(true);
});
