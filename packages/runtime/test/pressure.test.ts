import { on, once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { f64 } from "ringstage";
import { expect, onTestFinished, test } from "vitest";
import { levelAfter } from "../dist/policy/memory-level.js";
import { hashOf, partitionOf } from "../dist/policy/partition.js";
import { node } from "./node.js";
import { coded, gated, range, seenBy, stage } from "./stage.js";

test("a stuck actor comes under pressure at the high watermark, and stays so until the low one", async () => {
  const { system, spawn, gates } = stage();
  const events = [];
  system.on("pressure", (...event) => events.push(event));
  const receive = (gate, { gates }) => gates[gate]?.pass();
  const ref = await spawn({
    name: "a",
    receive,
    mailbox: { messages: 10, highWatermark: 0.8, lowWatermark: 0.3 },
  });
  await ref.tell(0);
  await gates[0].arrived();
  for (const gate of [9, 9, 9, 9, 1, 9, 9]) await ref.tell(gate);
  expect(ref.underPressure).toBe(false);
  await ref.tell(9);
  expect(ref.underPressure).toBe(true);
  gates[0].open();
  await gates[1].arrived();
  // Another actor's pressure comes and goes, which shows that the supervisor has looked.
  const other = await spawn({ name: "b", mailbox: { messages: 1 }, thread: "main" });
  await other.tell(1);
  for await (const [name, under] of on(system, "pressure")) if (name === "b" && !under) break;
  expect([ref.stats().queued, ref.underPressure]).toEqual([3, true]);
  gates[1].open();
  await once(system, "pressure");
  expect([events.filter(([name]) => name === "a"), ref.underPressure]).toEqual([
    [
      ["a", true],
      ["a", false],
    ],
    false,
  ]);
});

test("bytes make pressure too, and a stop ends it", async () => {
  const { system, spawn, gate } = stage();
  const ref = await spawn({ name: "a", receive: gated, mailbox: { bytes: 10_000 } });
  await ref.tell(0);
  await gate.arrived();
  ref.tell("x".repeat(8000));
  expect(await once(system, "pressure")).toEqual(["a", true]);
  ref.stop({ timeoutMs: 0 });
  expect(await once(system, "pressure")).toEqual(["a", false]);
});

test("a batch that reaches the high watermark does not wait", async () => {
  const ref = await stage().spawn({
    receiveBatch: () => {},
    batch: { maxWaitMs: 600_000 },
    mailbox: { messages: 100, highWatermark: 0.5 },
  });
  for (const n of range(50)) ref.tell(n);
  await ref.flush();
  expect(ref.stats().batches).toMatchObject({ pressure: 1, time: 0 });
});

test("pressure in one worker's lane flushes the batch that another has waiting", async () => {
  const { spawn, gate } = stage();
  const receiveBatch = (batch, { gates }) => (batch.length > 1 ? gates[0].pass() : undefined);
  const ref = await spawn({
    receiveBatch,
    key: "key",
    workers: 2,
    batch: { max: 2, maxWaitMs: 600_000 },
    mailbox: { messages: 10 },
  });
  const [lone, busy] = [0, 1].map((worker) =>
    range(20).find((key) => partitionOf(hashOf(key), 2) === worker),
  );
  await ref.tell({ key: lone });
  for (const _ of range(2)) await ref.tell({ key: busy });
  await gate.arrived();
  await expect.poll(() => ref.stats().inFlight).toBe(3);
  for (const _ of range(8)) await ref.tell({ key: busy });
  await expect.poll(() => ref.stats().done).toBe(1);
});

test("a stuck stage pauses the socket that feeds the stage before it", async () => {
  const { system, spawn, gate } = stage();
  const mailbox = { messages: 64 };
  const last = await spawn({ name: "last", receiveBatch: (_, { gates }) => gates[0].pass(), mailbox });
  const first = await spawn({
    name: "first",
    codec: f64,
    data: last,
    receive: (n, { data }) => data.tell(n),
    mailbox,
  });
  const pressed = new Set();
  system.on("pressure", (name) => pressed.add(name));
  const server = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => server.close());
  await once(server, "listening");
  connect(server.address().port, "127.0.0.1").end(Buffer.alloc(800_000));
  const [socket] = await once(server, "connection");
  const stream = first.writable({ raw: true });
  const piped = pipeline(socket, stream);
  await expect.poll(() => [pressed.size, socket.isPaused()]).toEqual([2, true]);
  expect(stream.accepted).toBeLessThanOrEqual(64 * 3 + 1);
  gate.open();
  await piped;
  expect((await system.drain()).actors.last.done).toBe(100_000);
});

test("a memory level is entered at its threshold, and left only well below it", () => {
  let level = 0;
  const levels = [59, 60, 59, 56, 55, 90, 84, 78, 70, 68, 10].map((used) => {
    level = levelAfter(level, used, [60, 75, 85]);
    return level;
  });
  expect(levels).toEqual([0, 1, 1, 1, 0, 3, 3, 2, 2, 1, 0]);
});

test("the guard sees memory come and go, tells actors, and keeps no process awake", async () => {
  const { stdout } = await node("--expose-gc", "actors/ballast-process.js");
  const up = ["yellow", "orange", "red"];
  const levels = [...up, "orange", "yellow", "ok"];
  expect(JSON.parse(stdout)).toEqual({ system: levels, actor: levels });
});

test("from orange, batches do not wait and lanes spill early, and nothing is lost", async () => {
  const dataDir = mkdtempSync(join(tmpdir(), "ringstage-memory-"));
  onTestFinished(() => rmSync(dataDir, { recursive: true }));
  const { system, spawn, gate } = stage({ dataDir, memory: { limitBytes: 1 } });
  const batched = await spawn({ receiveBatch: () => {}, batch: { maxWaitMs: 600_000 } });
  await batched.tell(1);
  await batched.flush();
  expect([system.memoryLevel, batched.stats().batches.pressure]).toEqual(["red", 1]);

  const ref = await spawn({ receive: gated, mailbox: { messages: 800, overflow: "spill" } });
  await ref.tell(0);
  await gate.arrived();
  for (const n of range(500)) await ref.tell(n + 1);
  await expect.poll(() => ref.stats().spilled).toBe(400);
  gate.open();
  expect(await seenBy(ref)).toEqual(range(501));
});

test("strict halves the default quotas, and leaves those that are given", async () => {
  const { system, spawn } = stage({ memory: { strict: true } });
  const holds = async (mailbox) => {
    const ref = await spawn({ thread: "main", mailbox });
    return range(20_000).filter((n) => ref.tryTell(n) === "ok").length;
  };
  expect([await holds(), await holds({ messages: 10 }), system.buffers.stats().maxBytes]).toEqual([
    8192,
    10,
    128 * 1024 * 1024,
  ]);
});

test("strict puts red at 70% of the limit", async () => {
  const limitBytes = Math.round(process.memoryUsage.rss() / 0.72);
  const { system } = stage({ memory: { strict: true, limitBytes } });
  await once(system, "memory");
  expect(system.memoryLevel).toBe("red");
});

test("watermarks and levels must be in order", async () => {
  await expect(stage().spawn({ mailbox: { lowWatermark: 0.9 } })).rejects.toEqual(
    coded("ERR_INVALID_OPTION"),
  );
  for (const levels of [
    { yellow: 0.5 },
    { yellow: 0.8, orange: 0.7, red: 0.9 },
    { yellow: 60, orange: 75, red: 85 },
  ])
    expect(() => stage({ memory: { levels } })).toThrow(coded("ERR_INVALID_OPTION"));
});
