import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { coded, range, seenBy, stage } from "./stage.js";

const KIB = 1024;
const closed = coded("ERR_CLOSED");

async function rentText({ buffers }, text) {
  const buffer = await buffers.rent(100);
  buffer.length = buffer.space.write(text);
  return buffer;
}
const holders = ({ buffers }) =>
  buffers.stats().holders.map(({ actor, as, buffers }) => [actor, as, buffers]);
/** Resolves only once every byte of the pool is free. */
const allBack = async ({ buffers }) =>
  (await buffers.rent(buffers.stats().maxBytes, { timeoutMs: 20_000 })).release();
const small = (more) => stage({ buffers: { maxBytes: 64 * KIB }, ...more });
function readAndRelease({ buffer }, { state }) {
  state.seen.push(buffer.bytes.toString());
  buffer.release();
}

test("a buffer has a power of two for its capacity, and a length of its own", async () => {
  const { buffers } = small().system;
  const rented = await Promise.all([0, 4096, 4097].map((bytes) => buffers.rent(bytes)));
  expect(rented.map(({ capacity, length, bytes }) => [capacity, length, bytes.length])).toEqual([
    [4096, 0, 0],
    [4096, 4096, 4096],
    [8192, 4097, 4097],
  ]);
  rented[2].length = 8192;
  expect(() => Reflect.set(rented[2], "length", 8193)).toThrow(coded("ERR_INVALID_OPTION"));
  expect(buffers.stats()).toEqual({
    maxBytes: 64 * KIB,
    bytes: 16 * KIB,
    buffers: 3,
    holders: [{ actor: undefined, as: "owner", buffers: 3, bytes: 16 * KIB }],
  });
  await expect(buffers.rent(64 * KIB + 1)).rejects.toEqual(coded("ERR_TOO_LARGE"));
  await expect(buffers.rent(-1)).rejects.toEqual(coded("ERR_INVALID_OPTION"));
});

test("using gives a buffer back, and giving it back twice throws", async () => {
  const { system } = small();
  const escaped = await system.buffers.rent(1);
  {
    using _ = escaped;
  }
  for (const use of [() => escaped.release(), () => escaped[Symbol.dispose](), () => escaped.bytes])
    expect(use).toThrow(closed);
  expect(system.buffers.stats().bytes).toBe(0);
});

test("a spent budget makes rents wait, in order, and serves any class from what comes back", async () => {
  const { buffers } = small().system;
  const out = await Promise.all(range(16).map(() => buffers.rent(1)));
  expect(buffers.tryRent(1)).toBeUndefined();
  await expect(buffers.rent(1, { timeoutMs: 1 })).rejects.toEqual(coded("ERR_TIMEOUT"));
  const order = [];
  const waiting = [64 * KIB, 1].map(async (bytes) => {
    using _ = await buffers.rent(bytes);
    order.push(bytes);
  });
  for (const buffer of out) buffer.release();
  await Promise.all(waiting);
  expect(order).toEqual([64 * KIB, 1]);
});

test("wiping hides an earlier use", async () => {
  const { buffers } = stage({ buffers: { maxBytes: 4096, wipe: true } }).system;
  const firstByte = async (options) => {
    using buffer = await buffers.rent(1, options);
    const [seen] = buffer.bytes;
    buffer.bytes[0] = 7;
    return seen;
  };
  expect([await firstByte(), await firstByte({ wipe: false }), await firstByte()]).toEqual([0, 7, 0]);
});

test("ownership moves with a message and its reply, and no byte is copied", async () => {
  const { system, spawn } = small();
  const ref = await spawn({
    receive: ([deep]) => deep.get("buffer").bytes.write("pong") && { again: deep.get("buffer") },
  });
  using buffer = await rentText(system, "ping");
  const view = buffer.bytes;
  const asked = ref.ask([new Map([["buffer", buffer]])]);
  for (const use of [() => buffer.bytes, () => buffer.length, () => buffer.release()])
    expect(use).toThrow(closed);
  await expect(ref.tell(buffer)).rejects.toEqual(closed);
  const { again } = await asked;
  expect([again.bytes.toString(), view.toString(), holders(system)]).toEqual([
    "pong",
    "pong",
    [[undefined, "owner", 1]],
  ]);
  again.release();
  await allBack(system);
});

test("a send that is refused leaves the buffer with its sender", async () => {
  const { system, spawn, gate } = small();
  const ref = await spawn({
    name: "full",
    receive: (_, { gates }) => gates[0].pass(),
    mailbox: { messages: 1 },
  });
  await ref.tell(0);
  await gate.arrived();
  await ref.tell(await rentText(system, "queued"));
  const buffer = await rentText(system, "mine");
  expect(ref.tryTell(buffer)).toBe("full");
  const waiting = ref.tell(buffer, { timeoutMs: 1 });
  expect(() => buffer.bytes).toThrow(closed);
  await expect(waiting).rejects.toEqual(coded("ERR_TIMEOUT"));
  for (const refused of [
    () => ref.tell([buffer, () => {}]),
    () => system.topic([ref]).tell(buffer),
    () => spawn({ data: buffer }),
  ])
    await expect(refused()).rejects.toEqual(coded("ERR_UNCLONEABLE"));
  await expect((await stage().spawn()).tell(buffer)).rejects.toEqual(coded("ERR_UNCLONEABLE"));
  expect([buffer.bytes.toString(), holders(system).sort()]).toEqual([
    "mine",
    [
      [undefined, "owner", 1],
      ["full", "mail", 1],
    ],
  ]);
  const abandoned = ref.tell(buffer, { timeoutMs: 1 });
  buffer[Symbol.dispose]();
  await abandoned.catch(() => {});
  expect(holders(system)).toEqual([["full", "mail", 1]]);
});

test.each(["drop-incoming", "drop-oldest"])("%s gives back the buffers that it drops", async (overflow) => {
  const { system, spawn, gate } = small();
  const ref = await spawn({ receive: (_, { gates }) => gates[0].pass(), mailbox: { messages: 1, overflow } });
  await ref.tell(0);
  await gate.arrived();
  for (const _ of range(100)) await ref.tell(await system.buffers.rent(1));
  expect(system.buffers.stats().buffers).toBe(1);
});

test("a buffer that is returned to nobody, or never read, comes back", async () => {
  const { system, spawn, gate } = small();
  const echo = await spawn({ receive: (buffer, { gates }) => gates[0].pass().then(() => buffer) });
  const caller = new AbortController();
  const asks = range(2).map(() => echo.ask(system.buffers.tryRent(1), { signal: caller.signal }));
  await gate.arrived();
  caller.abort();
  await Promise.allSettled(asks);
  await echo.tell(await system.buffers.rent(1));
  gate.open();
  const blind = await spawn({ receiveBatch: () => {}, key: "key" });
  await blind.tell({ key: 1, buffer: await system.buffers.rent(1) });
  await allBack(system);
});

test.each([
  ["threw", "throw new Error()"],
  ["gave it back and threw", "buffer.release(); throw new Error()"],
  ["crashed", "process.exit(1)"],
])("a retry has its buffer, after an attempt that %s", async (_, failure) => {
  const { system, spawn } = stage({ buffers: { maxBytes: 4096 } });
  const receive = `({ buffer }, { ctx }, { attempt }) => {
    if (attempt === 1) { ${failure} }
    return [buffer, ctx.buffers.tryRent(1) === undefined];
  }`;
  const ref = await spawn({ receive, retry: { attempts: 2, minMs: 1 } });
  const [buffer, poolWasSpent] = await ref.ask({ buffer: await rentText(system, "kept") });
  expect([buffer.bytes.toString(), poolWasSpent]).toEqual(["kept", true]);
  buffer.release();
  await allBack(system);
});

test.each(["its thread dies", "it stops"])(
  "an actor keeps what it was sent or rented until %s",
  async (end) => {
    const { system, spawn } = small();
    const receive = async (message, { state, ctx }) =>
      message === "die" ? process.exit(1) : void state.seen.push(message, await ctx.buffers.rent(1));
    const ref = await spawn({ name: "hoarder", thread: "shared", receive });
    await ref.ask(await system.buffers.rent(1));
    expect(holders(system)).toEqual([["hoarder", "owner", 2]]);
    const back = allBack(system);
    await (end === "it stops" ? ref.stop() : ref.tell("die"));
    await back;
  },
);

test("a dead letter keeps its bytes, on disk too, and leaves the pool free", async () => {
  const dataDir = mkdtempSync(join(tmpdir(), "ringstage-buffers-"));
  onTestFinished(() => rmSync(dataDir, { recursive: true }));
  const first = small({ dataDir });
  const failing = await first.spawn({ name: "a", receive: () => Promise.reject(new Error("no")) });
  await failing.tell({ buffer: await rentText(first.system, "letter"), self: failing });
  const [{ message }] = await once(first.system, "deadLetter");
  await allBack(first.system);
  expect([message.buffer.bytes.toString(), message.buffer.capacity, message.self.name]).toEqual([
    "letter",
    4096,
    "a",
  ]);
  await first.system.drain();

  const second = small({ dataDir });
  const ref = await second.spawn({ name: "a", receive: readAndRelease });
  expect([await second.system.deadLetters.replay(), await seenBy(ref)]).toEqual([1, ["letter"]]);
});

test("delayed and spilled messages keep their bytes, however many there are for the pool", async () => {
  const dataDir = mkdtempSync(join(tmpdir(), "ringstage-buffers-"));
  onTestFinished(() => rmSync(dataDir, { recursive: true }));
  const { system, spawn, gate } = small({ dataDir });
  const ref = await spawn({
    receive: `async (message, env) => { await env.gates[0].pass(); (${readAndRelease})(message, env) }`,
    mailbox: { messages: 2, overflow: "spill" },
  });
  for (const n of range(100))
    await ref.tell({ buffer: await rentText(system, `${n}`) }, { delayMs: n < 50 ? 0 : 1 });
  gate.open();
  await ref.flush();
  expect((await seenBy(ref)).map(Number).sort((a, b) => a - b)).toEqual(range(100));
  await allBack(system);
});

test.each([
  [
    "too late",
    {
      receive: (_, { ctx }, { signal }) =>
        ctx.buffers
          .rent(1)
          .then(
            (buffer) => new Promise((resolve) => signal.addEventListener("abort", () => resolve(buffer))),
          ),
      handlerTimeoutMs: 100,
    },
  ],
  ["beside a function", { receive: async (_, { ctx }) => ({ f() {}, buffer: await ctx.buffers.rent(1) }) }],
  ["and is too large", { receive: (_, { ctx }) => ctx.buffers.rent(30_000) }],
  ["from a batch", { receiveBatch: (_, { ctx }) => ctx.buffers.rent(1) }],
])("a buffer that is returned %s comes back", async (_, options) => {
  const { system, spawn } = small({ maxMessageBytes: 10_000 });
  const ref = await spawn(options);
  await ref.tell(0);
  await ref.ask(0).catch(() => {});
  expect(holders(system)).toEqual([]);
});

test("a handler that ends in Map.set keeps what it stored", async () => {
  const { system, spawn } = small();
  const ref = await spawn({
    name: "cache",
    setup: (env) => Object.assign(env, { cache: new Map() }),
    receive: (buffer, { cache }) => cache.set(1, buffer),
  });
  await ref.tell(await system.buffers.rent(1));
  await ref.flush();
  expect(holders(system)).toEqual([["cache", "owner", 1]]);
});

test("sorting takes no buffer, and nor does a reply to an actor that has stopped", async () => {
  const { system, spawn, gate } = small();
  const sorter = await spawn({
    receiveBatch: (batch) => batch.sortedBy("n").at(-1).buffer.release(),
    batch: { max: 3, maxWaitMs: 60_000 },
  });
  for (const n of range(3)) await sorter.tell({ n, buffer: await system.buffers.rent(1) });
  const lender = await spawn({
    receive: (_, { gates, ctx }) => gates[0].pass().then(() => ctx.buffers.rent(1)),
  });
  const asker = await spawn({ thread: "main", data: lender, receive: (_, { data }) => void data.ask(0) });
  await asker.ask(0);
  await asker.stop();
  gate.open();
  await lender.stop();
  await allBack(system);
});

test("a retry cannot write to a buffer that its first attempt sent on", async () => {
  const { system, spawn } = small();
  const keeper = await spawn({
    receive: (buffer, { state }) => (buffer === "read" ? state.seen[0].bytes[0] : state.seen.push(buffer)),
  });
  const receive = async (buffer, { data }, { attempt }) => {
    buffer.bytes[0] = attempt;
    if (attempt === 1) throw await data.ask(buffer);
  };
  const ref = await spawn({ data: keeper, receive, retry: { attempts: 2, minMs: 0 } });
  await ref.ask(await system.buffers.rent(1));
  expect(await keeper.ask("read")).toBe(1);
});

test("rented bytes count towards maxMessageBytes", async () => {
  const { system, spawn } = small({ maxMessageBytes: 5000 });
  await expect((await spawn()).tell(await system.buffers.rent(6000))).rejects.toEqual(coded("ERR_TOO_LARGE"));
});

test("threads that rent from a tight pool, pass buffers on and die never share one", async () => {
  const { system, spawn, letters } = small();
  const restart = { max: Infinity, withinMs: 0 };
  const checker = await spawn({
    workers: 2,
    restart,
    retry: { attempts: 5, minMs: 0 },
    receive: ({ buffer, n }, _, { attempt }) => {
      if (n % 500 === 499 && attempt === 1) process.exit(1);
      if (!buffer.bytes.equals(Buffer.alloc(buffer.length, n))) throw new Error(`${n} was written over`);
      buffer.release();
    },
  });
  const maker = await spawn({
    workers: 2,
    concurrency: 3,
    data: checker,
    receive: async (n, { ctx, data }) => {
      const buffer = await ctx.buffers.rent(1 + ((n * 7919) % 20_000));
      buffer.bytes.fill(n);
      await data.tell({ buffer, n });
    },
  });
  for (const n of range(4000)) await maker.tell(n);
  await maker.flush();
  await checker.stop();
  await allBack(system);
  expect([checker.stats().done, await letters()]).toEqual([4000, []]);
});

test("a drain ends the rents that are still waiting", async () => {
  const { system } = small();
  await system.buffers.rent(64 * KIB);
  const waiting = expect(system.buffers.rent(1)).rejects.toEqual(closed);
  await system.drain();
  await waiting;
});
