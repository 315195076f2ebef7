import { fork } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { createSystem, struct } from "ringstage";
import { describe, expect, onTestFinished, test } from "vitest";
import { diskBytes, fail, folder, leaveLetters, segments, spill } from "./data-dir.js";
import { coded, gated, range, record, seenBy, stage } from "./stage.js";

const numbers = (letters) => letters.map(({ message }) => message.n);

describe("spill", () => {
  test("one reader is never blocked by a lane's storm, which comes back in order and leaves no file", async () => {
    const dataDir = folder();
    const { spawn, gate } = stage({ dataDir });
    const receive = ({ lane, n }, { state, gates }) => {
      if (lane === "urgent") return;
      if (gates[0].words[1] === 0) throw new Error("stalled");
      state.next = n === (state.next ?? 0) ? n + 1 : -1;
    };
    const retry = { attempts: Infinity, minMs: 1, maxMs: 5 };
    const ref = await spawn({ receive, retry, mailbox: spill, lanes: { by: "lane", weights: {} } });
    for (const n of range(60_000))
      await ref.tell({ lane: "storm", n, text: "x".repeat(n % 20_000 === 0 ? 500_000 : 200) });
    await ref.ask({ lane: "urgent" });
    await expect.poll(() => diskBytes(dataDir), { timeout: 20_000 }).toBeGreaterThan(12e6);
    expect(ref.stats()).toMatchObject({
      accepted: 60_001,
      queued: 59_999,
      lanes: { storm: { queued: 59_999 } },
    });
    gate.open();
    for (const n of range(20_000)) await ref.tell({ lane: "storm", n: 60_000 + n });
    await ref.flush();
    expect([(await ref.ask("state")).next, statSync(dataDir).mode & 0o777]).toEqual([80_000, 0o700]);
    await expect.poll(() => segments(dataDir), { timeout: 20_000 }).toEqual([]);
    expect(ref.stats().spilled).toBeGreaterThan(59_000);
  });

  test("keys keep their order through spills, delays, asks and a scale", async () => {
    const { spawn } = stage({ dataDir: folder() });
    const next = new Int32Array(new SharedArrayBuffer(4 * 51));
    const receive = ({ key, n }, { data }) =>
      Atomics.add(data, key, 1) === n || key === 50 ? n : Promise.reject(new Error("out of order"));
    const ref = await spawn({
      receive,
      data: next,
      key: "key",
      codec: struct({ key: "u8", n: "u32" }),
      mailbox: { ...spill, messages: 1 },
    });
    const scaled = ref.scale(3).then(() => ref.scale(2));
    let n = 0;
    for (let done = false; !done; n++) {
      done = (await Promise.race([scaled, "not yet"])) === undefined;
      await Promise.all([
        ...range(50).map((key) => ref[key === n % 500 ? "ask" : "tell"]({ key, n })),
        ref.tell({ key: 50, n }, { delayMs: 1 }),
      ]);
    }
    await ref.flush();
    expect([...next]).toEqual(range(51).map(() => n));
    expect(ref.stats()).toMatchObject({ accepted: n * 51, done: n * 51 });
  });

  test("a write that fails with ENOSPC is logged and tried again", async () => {
    const dataDir = folder();
    const destination = join(dataDir, "log");
    const { spawn, gate } = stage({ dataDir, log: { destination } });
    symlinkSync("/dev/full", join(dataDir, "000000000001.seg"));
    const ref = await spawn({ receive: gated, mailbox: spill });
    for (const n of range(500)) await ref.tell(n);
    await expect.poll(() => readFileSync(destination, "utf8"), { timeout: 20_000 }).toContain("ENOSPC");
    gate.open();
    expect(await seenBy(ref)).toEqual(range(500));
  });

  test("when the disk is full, senders wait and nothing is lost", async () => {
    const dataDir = folder();
    const { spawn, gate } = stage({ dataDir, maxDiskBytes: 1 << 20 });
    const receive = async ({ n }, { state, gates }) => gates[0].pass().then(() => void state.seen.push(n));
    const ref = await spawn({ receive, mailbox: spill });
    let accepted = 0;
    const fill = async () => {
      for (; accepted < 10_000; accepted++)
        await ref.tell({ n: accepted, text: "x".repeat(5000) }, { timeoutMs: 300 });
    };
    await expect(fill()).rejects.toEqual(coded("ERR_TIMEOUT"));
    expect(diskBytes(dataDir)).toBeLessThanOrEqual(1 << 20);
    gate.open();
    await ref.flush();
    expect(await seenBy(ref)).toEqual(range(accepted));
  });

  test("what a drain leaves is dead-lettered once, and a later system can replay it", async () => {
    const dataDir = folder();
    const first = stage({ dataDir });
    const ref = await first.spawn({
      name: "a",
      receive: (message, env) => env.gates[0].pass().then(() => message.n < 100 || env.gates[1].pass()),
      mailbox: spill,
    });
    for (const n of range(30_000)) await ref.tell({ n, text: "x".repeat(200) });
    await expect.poll(() => diskBytes(dataDir), { timeout: 20_000 }).toBeGreaterThan(7e6);
    first.gate.open();
    await first.gates[1].arrived();
    expect(await first.system.drain({ timeoutMs: 0 })).toMatchObject({
      clean: false,
      actors: { a: { done: 100, dead: 29_900 } },
    });
    await expect(ref.flush()).rejects.toEqual(coded("ERR_UNDELIVERED"));
    expect(await first.system.deadLetters.discard(({ message }) => message.n % 1000 === 999)).toBe(30);

    const second = stage({ dataDir });
    const heir = await second.spawn({ name: "a", receive: ({ n }, { state }) => void state.seen.push(n) });
    expect([second.system.deadLetters.size, await seenBy(heir)]).toEqual([29_870, []]);
    expect(await second.system.deadLetters.replay()).toBe(29_870);
    expect((await seenBy(heir)).sort((a, b) => a - b)).toEqual(
      range(30_000).filter((n) => n >= 100 && n % 1000 !== 999),
    );
    await second.system.drain();
    expect(readdirSync(dataDir)).toEqual([]);
  });

  test("order holds in rings whose numbers a stopped actor had", async () => {
    const { spawn } = stage({ dataDir: folder() });
    const receive = ({ n }, { state }) => void state.seen.push(n);
    for (const round of range(14)) {
      const ref = await spawn({
        thread: "main",
        receive,
        mailbox: { ...spill, messages: 2 },
        lanes: { by: "lane", weights: {} },
      });
      const count = 3000 - round * 150;
      for (const n of range(count)) await ref.tell({ n, lane: n % 64 });
      await ref.flush();
      const seen = await seenBy(ref);
      expect(seen.toSorted((a, b) => (a % 64) - (b % 64))).toEqual(
        range(count).sort((a, b) => (a % 64) - (b % 64)),
      );
      await ref.stop();
    }
  });

  test("needs a dataDir", async () => {
    await expect(stage().spawn({ mailbox: spill })).rejects.toEqual(coded("ERR_INVALID_OPTION"));
  });
});

describe("dataDir", () => {
  test("is refused while another process has it, and after a SIGKILL holds that one's letters and spilled mail", async () => {
    const dataDir = folder();
    const child = fork(join(import.meta.dirname, "actors/doomed-process.js"), [dataDir], { execArgv: [] });
    onTestFinished(() => void child.kill("SIGKILL"));
    await once(child, "message");
    await expect
      .poll(() => segments(dataDir).some((path) => readFileSync(path).includes("the end")), {
        timeout: 20_000,
      })
      .toBe(true);
    expect(() => createSystem({ dataDir })).toThrow(
      coded("ERR_INVALID_OPTION", { message: expect.stringContaining(`process ${child.pid}`) }),
    );
    child.kill("SIGKILL");
    await once(child, "exit");

    const found = numbers(await stage({ dataDir }).letters());
    expect([found.slice(0, 2), found.at(-1)]).toEqual([[0, 1], 25]);
    expect(() => createSystem({ dataDir })).toThrow(coded("ERR_INVALID_OPTION"));
  });

  test("reads format version 1", async () => {
    const letters = await stage({ dataDir: folder("version-1") }).letters();
    expect(letters[1]).toMatchObject({
      actor: "writer",
      reason: "threw",
      attempts: 1,
      error: { code: "E_NO" },
      message: { at: new Date(1), replyTo: { state: "stopped" } },
    });
    expect([letters[2], letters.at(-1)]).toMatchObject(
      [true, false].map((mayHaveRun) => ({ actor: "writer", reason: "shutdown", mayHaveRun })),
    );
    expect(letters.at(-1).message).toEqual({ n: 24, text: "é世", tags: new Set([24]), bytes: Buffer.of(24) });
    expect([letters.length, new Set(letters.map(({ id }) => id)).size]).toEqual([22, 22]);
  });

  test.each([
    ["a torn tail", (path) => truncateSync(path, statSync(path).size - 5)],
    [
      "a flipped bit",
      (path) =>
        writeFileSync(
          path,
          readFileSync(path).map((byte, i, all) => (i === all.length - 20 ? byte ^ 1 : byte)),
        ),
    ],
  ])("%s costs that record alone, whose bytes are kept", async (_, damage) => {
    const dataDir = folder("version-1");
    damage(segments(dataDir).at(-1));
    const { system, letters } = stage({ dataDir });
    expect(numbers(await letters()).slice(-2)).toEqual([22, 23]);
    await system.deadLetters.discard(({ message }) => message.n === 23);
    await system.drain();
    expect(numbers(await stage({ dataDir }).letters()).at(-1)).toBe(22);
    expect(readdirSync(dataDir).filter((name) => name.includes(".cut-at-"))).toHaveLength(1);
  });

  test("a later format is refused and left untouched", () => {
    const dataDir = folder("version-1");
    const [path] = segments(dataDir);
    const later = readFileSync(path).fill(2, 4, 5);
    writeFileSync(path, later);
    expect(() => createSystem({ dataDir })).toThrow("format version 2");
    expect([readFileSync(path), readdirSync(dataDir).length]).toEqual([later, 3]);
  });

  test("with no room for a letter, it stays in memory and the next failure halts", async () => {
    const { spawn, system } = stage({ dataDir: folder(), maxDiskBytes: 100 });
    const ref = await spawn({ receive: fail });
    await ref.tell(1);
    await once(system, "deadLetter");
    await ref.tell(2);
    expect((await once(system, "halt"))[1].message).toContain("dead-letter store is full");
    expect([system.deadLetters.size, ref.stats().inFlight]).toEqual([1, 1]);
  });
});

test.each(["the same", "a later"])(
  "what a stop leaves of a spilling lane is replayed in order, by %s system",
  async (which) => {
    const dataDir = folder();
    const first = stage({ dataDir });
    const ref = await first.spawn({ name: "a", receive: gated, mailbox: spill });
    for (const n of range(3000)) await ref.tell({ n });
    await first.gate.arrived();
    await expect.poll(() => diskBytes(dataDir)).toBeGreaterThan(0);
    for (let n = 3000; n < 3100; n++) ref.tryTell({ n });
    await ref.stop({ timeoutMs: 0 });
    if (which === "a later") await first.system.drain();
    const { system, spawn } = which === "a later" ? stage({ dataDir }) : first;
    const again = await spawn({ name: "a", receive: record });
    await system.deadLetters.replay();
    expect(await seenBy(again)).toEqual(range(3100).map((n) => ({ n })));
  },
);

test("a discard does not wait behind a replay from disk that is stuck", async () => {
  const dataDir = folder();
  await leaveLetters(dataDir, range(100));
  const { system, spawn, gate } = stage({ dataDir });
  const ref = await spawn({ name: "a", receive: gated, mailbox: { messages: 4 } });
  const replayed = system.deadLetters.replay();
  await gate.arrived();
  expect(await system.deadLetters.discard(({ message }) => message >= 50)).toBe(50);
  gate.open();
  expect([await replayed, await seenBy(ref)]).toEqual([50, range(50)]);
  await expect.poll(() => segments(dataDir), { timeout: 20_000 }).toEqual([]);
});

test("a drained system leaves the folder alone once another has changed it", async () => {
  const dataDir = folder();
  const first = await leaveLetters(dataDir, ["A", "B"]);
  const second = stage({ dataDir }).system;
  await second.deadLetters.discard();
  await second.drain();
  // Its file has the name that the first system's had.
  await leaveLetters(dataDir, ["C", "D"]);
  await first.deadLetters.discard();
  expect((await stage({ dataDir }).letters()).map(({ message }) => message)).toEqual(["C", "D"]);
});

test("a drained system still owns its letters when a file of the user's joins the folder", async () => {
  const dataDir = folder();
  const first = await leaveLetters(dataDir, ["A", "B"]);
  writeFileSync(join(dataDir, "export.json"), "[]");
  expect([await first.deadLetters.discard(), segments(dataDir)]).toEqual([2, []]);
});

test("a drained system neither reads nor writes a later system's files", async () => {
  const dataDir = folder();
  await leaveLetters(dataDir, ["A"]);
  const { system, spawn } = stage({ dataDir });
  let answer = (_items) => {};
  const stream = system.stream({ pull: () => new Promise((resolve) => (answer = resolve)) });
  await stream.subscribe(await spawn({ thread: "main" }));
  await stream.start();
  await system.drain({ timeoutMs: 0 });
  const later = stage({ dataDir });
  await later.system.deadLetters.discard();
  await later.system.drain();
  await leaveLetters(dataDir, ["B"]);
  await leaveLetters(dataDir, ["C"]);
  const buried = once(system, "deadLetter");
  answer([{ message: "late" }]);
  await buried;
  const messages = async ({ deadLetters }) =>
    (await Readable.from(deadLetters).toArray()).map(({ message }) => message);
  expect([await messages(system), await messages(stage({ dataDir }).system)]).toEqual([["late"], ["B", "C"]]);
});

test("a stop during a keyed scale leaves one key's letters in order", async () => {
  const { spawn, gate, letters } = stage({ dataDir: folder() });
  const ref = await spawn({ receive: gated, key: "k", mailbox: spill });
  for (const n of range(100)) await ref.tell({ k: 1, n });
  await gate.arrived();
  const scaled = ref.scale(2).catch(() => {});
  await expect.poll(() => ref.stats().workers).toBe(2);
  for (let n = 100; n < 130; n++) await ref.tell({ k: 1, n });
  await ref.stop({ timeoutMs: 0 });
  await scaled;
  expect(numbers(await letters())).toEqual(range(130));
});
