import { once } from "node:events";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import * as fc from "fast-check";
import { createSystem } from "ringstage";
import { memorySource } from "ringstage/memory";
import { createTestSystem } from "ringstage/testing";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { diskBytes, fail, folder, leaveLetters, segments, spill } from "./data-dir.js";
import { coded, gated, logFile, range, record, seenBy, stage } from "./stage.js";

const poll = (read) => expect.poll(read, { timeout: 20_000 });
const messagesOf = async (letters) => (await letters()).map(({ message }) => message);

/** Puts `wrap(real)` in place of those functions of node:fs, and returns what puts them back. */
function replace(target, names, wrap) {
  const spies = names
    .map((name) => [name, target[name]])
    .map(([name, real]) => vi.spyOn(target, name).mockImplementation(wrap(real)));
  const restore = () => {
    for (const spy of spies) spy.mockRestore();
    syncBuiltinESMExports();
  };
  syncBuiltinESMExports();
  onTestFinished(restore);
  return restore;
}

/** Makes every change to files in the folder fail with that code. */
function refuseChanges(dataDir, code) {
  const refuse =
    (real) =>
    (path, ...rest) => {
      if (String(path).startsWith(dataDir) && rest[0] !== "r") throw Object.assign(new Error(code), { code });
      return real(path, ...rest);
    };
  const restores = [
    replace(fs, ["writeFileSync", "rmSync", "chmodSync"], refuse),
    replace(
      fs.promises,
      ["open", "writeFile", "rm", "rename", "truncate"],
      (real) =>
        async (...args) =>
          refuse(real)(...args),
    ),
  ];
  return () => restores.map((restore) => restore());
}

async function fileMethods() {
  const file = await fs.promises.open(import.meta.filename);
  await file.close();
  return Object.getPrototypeOf(file);
}

/** What a SIGKILL would leave of a folder now. */
function snapshot(dataDir) {
  const copy = folder();
  fs.cpSync(dataDir, copy, { recursive: true, filter: (path) => !path.includes("lock-") });
  return copy;
}

/** Holds up every sync of a file until `release`. */
async function holdSyncs() {
  const held = { count: 0, release: () => {} };
  const released = new Promise((resolve) => (held.release = resolve));
  const wrap = (real) =>
    async function () {
      held.count++;
      await released;
      return real.call(this);
    };
  replace(await fileMethods(), ["datasync"], wrap);
  onTestFinished(held.release);
  return held;
}

describe("a file system that fails", () => {
  test("ends nothing when the log is on it", async () => {
    const { spawn, system } = stage({ log: { destination: "/dev/full" } });
    const ref = await spawn({
      receive: (how, { ctx }) => ctx.log.error(how) ?? (how === "die" ? process.exit(1) : how.field.field),
    });
    for (const how of ["throw", "die"]) await ref.tell(how);
    expect([await seenBy(ref), ref.stats().restarts, system.deadLetters.size]).toEqual([[], 1, 2]);
  });

  test.each(["EROFS", "EIO"])(
    "with %s lets spilled mail come back, and keeps letters in memory",
    async (code) => {
      const dataDir = folder();
      const { log, lines } = logFile();
      const { spawn, system, gate } = stage({ dataDir, log });
      const ref = await spawn({ receive: gated, mailbox: spill });
      const failing = await spawn({ receive: fail });
      await Promise.all([failing.tell("saved"), once(system, "deadLetter")]);
      for (const n of range(500)) await ref.tell(n);
      await poll(() => segments(dataDir).length).toBeGreaterThan(1);
      const mend = refuseChanges(dataDir, code);
      gate.open();
      expect(await seenBy(ref)).toEqual(range(500));
      await Promise.all([failing.tell("unsaved"), once(system, "deadLetter")]);
      expect(await system.deadLetters.discard(({ message }) => message === "saved")).toBe(1);
      expect(lines().map(({ msg }) => msg)).toEqual(
        expect.arrayContaining(["dead letters are in memory only", "a removed dead letter is still on disk"]),
      );
      mend();
      await system.drain();
      expect(await messagesOf(stage({ dataDir }).letters)).toEqual(["unsaved"]);
    },
  );

  test("throughout a drain is reported, and the drain ends", async () => {
    const dataDir = folder();
    const { spawn, system } = stage({ dataDir });
    const ref = await spawn({ receive: gated, mailbox: spill });
    for (const n of range(500)) await ref.tell(n);
    await poll(() => diskBytes(dataDir)).toBeGreaterThan(0);
    refuseChanges(dataDir, "EROFS");
    expect([(await system.drain({ timeoutMs: 0 })).clean, system.deadLetters.size]).toEqual([false, 500]);
  });

  test("to read a file once loses none of its letters", async () => {
    const dataDir = folder();
    await leaveLetters(dataDir, range(3));
    const { system, spawn, gate, letters } = stage({ dataDir });
    const ref = await spawn({ name: "a", receive: gated });
    await system.deadLetters.replay(({ message }) => message === 0);
    const mend = replace(
      fs.promises,
      ["readFile"],
      () => () => Promise.reject(Object.assign(new Error("EIO"), { code: "EIO" })),
    );
    expect(await letters()).toEqual([]);
    mend();
    gate.open();
    await ref.stop();
    expect(await messagesOf(letters)).toEqual([1, 2]);
  });

  test("to sync a letter and to undo its write does not bring it back after a discard", async () => {
    const dataDir = folder();
    const { system, spawn } = stage({ dataDir });
    const ref = await spawn({ receive: fail });
    await Promise.all([ref.tell("kept"), once(system, "deadLetter")]);
    const refuse = () => () => Promise.reject(new Error("EIO"));
    const mends = [
      replace(await fileMethods(), ["datasync"], refuse),
      replace(fs.promises, ["truncate"], refuse),
    ];
    await Promise.all([ref.tell("discarded"), once(system, "deadLetter")]);
    for (const mend of mends) mend();
    await system.deadLetters.discard(({ message }) => message === "discarded");
    await system.drain();
    expect(await messagesOf(stage({ dataDir }).letters)).toEqual(["kept"]);
  });

  test("to take a letter is forgotten once a replay has handled it", async () => {
    const { system, spawn } = stage({ dataDir: folder(), maxDiskBytes: 4096 });
    const ref = await spawn({ receive: (_, { state }) => state.seen.push(0) > 1 || undefined.field });
    await Promise.all([ref.tell("x".repeat(10_000)), once(system, "deadLetter")]);
    await system.deadLetters.replay();
    expect((await system.drain()).clean).toBe(true);
  });

  test("for want of room does not prevent a start, even with a torn file to mend", async () => {
    const dataDir = folder();
    await leaveLetters(dataDir, range(10));
    fs.truncateSync(segments(dataDir)[0], diskBytes(dataDir) - 20);
    refuseChanges(dataDir, "ENOSPC");
    expect(await messagesOf(stage({ dataDir }).letters)).toEqual(range(9));
  });

  test("to change the folder's mode does not prevent a start, and the files are private", async () => {
    const dataDir = folder();
    fs.chmodSync(dataDir, 0o777);
    replace(fs, ["chmodSync"], () => () => {
      throw Object.assign(new Error("EPERM"), { code: "EPERM" });
    });
    await leaveLetters(dataDir, [1]);
    expect(fs.readdirSync(dataDir).map((name) => fs.statSync(join(dataDir, name)).mode & 0o777)).toEqual([
      0o600, 0o600,
    ]);
  });
});

describe("a damaged or missing file", () => {
  const remove = (path) => fs.rmSync(path);
  const flip = (path, at = fs.statSync(path).size - 20, bit = 0) => {
    const data = fs.readFileSync(path);
    data[at] ^= 1 << bit;
    fs.writeFileSync(path, data);
  };
  const cases = [
    ["missing", remove],
    ["flipped", flip],
    ["a folder", (path) => remove(path) ?? fs.mkdirSync(path)],
  ];

  test.each(cases.flatMap(([kind, damage]) => ["before", "after"].map((when) => [kind, when, damage])))(
    "of letters, %s %s the start, costs its own, which are counted and logged",
    async (kind, when, damage) => {
      const dataDir = folder();
      for (const messages of [[1, 2, 3], [4]]) await leaveLetters(dataDir, messages);
      const { log, lines } = logFile();
      if (when === "before") damage(segments(dataDir)[0]);
      const { system, letters } = stage({ dataDir, log });
      if (when === "after") damage(segments(dataDir)[0]);
      const left = kind === "flipped" ? [1, 2, 4] : [4];
      const lost = 4 - left.length;
      expect([await messagesOf(letters), system.stats().deadLetters]).toMatchObject([
        left,
        { size: left.length, lost },
      ]);
      expect(lines()).toMatchObject([{ level: 50, lost }]);
    },
  );

  test.each(cases)("of spilled mail, %s, costs its own, and the lane goes on in order", async (_, damage) => {
    const dataDir = folder();
    const { spawn, system, gate, letters } = stage({ dataDir, maxDiskBytes: 4 << 20 });
    const receive = ({ n }, { state, gates }) => gates[0].pass().then(() => void state.seen.push(n));
    const ref = await spawn({ receive, mailbox: spill });
    for (const n of range(3000)) await ref.tell({ n, text: "x".repeat(1000) });
    await poll(() => diskBytes(dataDir)).toBeGreaterThan(3_000_000);
    damage(segments(dataDir).at(-2));
    gate.open();
    await expect(ref.flush()).rejects.toEqual(coded("ERR_UNDELIVERED"));
    const seen = await seenBy(ref);
    const lost = 3000 - seen.length;
    expect([seen, seen.at(-1)]).toEqual([seen.toSorted((a, b) => a - b), 2999]);
    expect([ref.stats().dead, system.stats().deadLetters.lost, await letters()]).toMatchObject([
      lost,
      lost,
      [{ reason: "undecodable", error: { message: expect.stringContaining(`${lost} spilled`) } }],
    ]);
  });

  test.each([
    { paid: true, qty: 2, price: 9.99 },
    Int32Array.of(1, 2, 3, 4, 5, 0, 7, 8),
    { geo: "[[1,2]]" },
    new Int32Array(400_000).map((_, i) => [200_000, 7, 4, 0][i % 4]),
  ])("costs one letter if it is torn, whatever that letter holds (%#)", async (message) => {
    const dataDir = folder();
    await leaveLetters(dataDir, [...range(5), message]);
    fs.truncateSync(segments(dataDir)[0], diskBytes(dataDir) - 8);
    expect(await messagesOf(stage({ dataDir }).letters)).toEqual(range(5));
  });

  /** The messages have several shapes, which enter the file as it grows. */
  const messageOf = (n) => ({ n, [`key${n >> 3}`]: `text ${n}` });
  const isKept = ({ n }) => n % 3 !== 0;

  /** Opens copies of the folder's one file, each damaged in another way, twice each. */
  async function eachDamage(source, kinds, check) {
    const [path] = segments(source);
    const whole = fs.readFileSync(path);
    const dataDir = folder();
    const damage = fc.record({
      kind: fc.constantFrom(...kinds),
      at: fc.nat(whole.length - 1),
      bit: fc.nat(7),
    });
    const holds = fc.asyncProperty(fc.array(damage, { minLength: 1, maxLength: 2 }), async (damages) => {
      let data = Buffer.from(whole);
      for (const { kind, at, bit } of damages) {
        if (kind === "flip") data[at] ^= 1 << bit;
        else if (kind === "zero") data.fill(0, Math.min(at, data.length), Math.min(at + 512, data.length));
        else data = data.subarray(0, at);
      }
      // Two flips can make the header that of a later version.
      fc.pre(damages.filter(({ at }) => at === 4).length < 2);
      for (const name of fs.readdirSync(dataDir)) fs.rmSync(join(dataDir, name));
      fs.cpSync(source, dataDir, { recursive: true });
      fs.writeFileSync(segments(dataDir)[0], data);
      const open = async () => {
        const system = createSystem({ dataDir, log: false, maxSharedBytes: 16 << 20 });
        const found = [];
        for await (const { message } of system.deadLetters) found.push(message);
        const { size, lost } = system.stats().deadLetters;
        await system.drain();
        expect(size).toBe(found.length);
        return { found, lost };
      };
      const { found, lost } = await open();
      expect(found).toEqual(found.map(({ n }) => messageOf(n)).filter(isKept));
      check(found, lost, damages);
      expect(await open()).toEqual({ found, lost: 0 });
    });
    await fc.assert(holds, { seed: 13, numRuns: 150 });
  }

  test("brings back no discarded letter and changes none, however it is flipped or cut", async () => {
    const source = folder();
    const { system, spawn } = stage({ dataDir: source });
    const ref = await spawn({
      thread: "main",
      receive: () => Promise.reject(Object.assign(new Error("no"), { stack: "" })),
    });
    for (const n of range(30)) await Promise.all([ref.tell(messageOf(n)), once(system, "deadLetter")]);
    await system.deadLetters.discard(({ message }) => !isKept(message));
    await system.drain();
    let cheap = 0;
    await eachDamage(source, ["flip", "flip", "cut", "zero"], (found, lost) => {
      expect(found.length + lost).toBe(20);
      if (lost === 1) cheap++;
    });
    expect(cheap).toBeGreaterThan(20);
  });

  test("nor if its letters were discarded by ranges, and it is flipped", async () => {
    expect(await messagesOf(stage({ dataDir: folder("version-1-ranges") }).letters)).toEqual(
      range(30).map(messageOf).filter(isKept),
    );
    await eachDamage(folder("version-1-ranges"), ["flip"], (found, lost) =>
      expect(found.length + lost).toBeGreaterThanOrEqual(20),
    );
  });

  test("nor if it is cut once those ranges have been read", async () => {
    const source = folder("version-1-ranges");
    await createSystem({ dataDir: source }).drain();
    await eachDamage(source, ["cut"], (found, lost) => expect(found.length + lost).toBe(20));
  });
});

describe("a replayed message", () => {
  const noteId = (_, { state }, { id }) => void state.seen.push(id);

  test("has the id that it had when it came back from a spill", async () => {
    const dataDir = folder();
    const first = stage({ dataDir });
    const receive = (n, { state, gates }, { id }) =>
      gates[0].pass().then(() => void Reflect.set(state.seen, n, id));
    const ref = await first.spawn({ name: "a", receive, mailbox: spill });
    for (const n of range(50)) await ref.tell(n);
    await poll(() => diskBytes(dataDir)).toBeGreaterThan(1000);
    const copy = snapshot(dataDir);
    first.gate.open();
    const ids = await seenBy(ref);

    const second = stage({ dataDir: copy });
    const expected = (await messagesOf(second.letters)).map((n) => ids[n]);
    const heir = await second.spawn({ name: "a", receive: noteId });
    expect(await second.system.deadLetters.replay()).toBeGreaterThan(0);
    expect(await seenBy(heir)).toEqual(expected);
  });

  test("may have run if its process dies, though its letter had not; the rest have not after a drain", async () => {
    const dataDir = folder();
    const first = stage({ dataDir });
    const ref = await first.spawn({ name: "a", receive: gated });
    await Promise.all([...range(3).map((n) => ref.tell(n)), first.gate.arrived()]);
    await first.system.drain({ timeoutMs: 0 });
    const { system, spawn, gate } = stage({ dataDir });
    await spawn({ name: "a", receive: gated });
    await Promise.all([system.deadLetters.replay(({ message }) => message === 1), gate.arrived()]);
    expect((await stage({ dataDir: snapshot(dataDir) }).letters())[1]).toMatchObject({
      message: 1,
      mayHaveRun: true,
    });
    gate.open();
    await system.drain();
    expect((await stage({ dataDir }).letters())[1]).toMatchObject({ message: 2, mayHaveRun: false });
  });

  test("keeps its due time and its id through two deploys", async () => {
    const dataDir = folder();
    const seen = [];
    for (const deploy of range(3)) {
      const { system, spawn, letters } = stage({ dataDir }, createTestSystem);
      const ref = await spawn({ name: "a", receive: noteId });
      seen.push(await letters());
      if (deploy === 0) await ref.tell("tomorrow", { delayMs: 86_400_000 });
      await system.deadLetters.replay();
      await system.advance(86_000_000);
      expect(ref.stats()).toMatchObject({ done: 0, queued: 1 });
      if (deploy === 2) {
        await system.advance(400_000);
        expect(await seenBy(ref)).toEqual([seen[1][0].id]);
      }
      await system.drain();
    }
    expect(seen).toMatchObject([
      [],
      [{ dueAt: expect.any(Date) }],
      [{ id: seen[1][0].id, dueAt: seen[1][0].dueAt }],
    ]);
    expect(fs.readdirSync(dataDir)).toEqual([]);
  });

  test.each(["an earlier", "this"])(
    "stays on disk until it has ended, if %s system made its letter",
    async (which) => {
      const dataDir = folder();
      if (which !== "this") await leaveLetters(dataDir, ["precious"]);
      const { system, spawn, gate } = stage({ dataDir });
      if (which === "this")
        await spawn({ name: "a", receive: fail }).then((ref) => ref.tell("precious").then(() => ref.stop()));
      await spawn({ name: "a", receive: gated });
      expect([
        await system.deadLetters.replay(),
        await gate.arrived(),
        await system.deadLetters.discard(),
      ]).toEqual([1, undefined, 0]);
      const copy = snapshot(dataDir);
      expect(await messagesOf(stage({ dataDir: copy }).letters)).toEqual(["precious"]);
      gate.open();
      await poll(() => segments(dataDir)).toEqual([]);
    },
  );
});

test("a crash while a stop makes letters of spilled mail keeps its order, and brings back none that had run", async () => {
  const dataDir = folder();
  const { spawn, gates } = stage({ dataDir, maxDiskBytes: 2 << 20 });
  const receive = ({ n }, { gates }) => gates[n < 100 ? 0 : 1].pass();
  const ref = await spawn({ receive, mailbox: spill });
  for (const n of range(1500)) await ref.tell({ n, text: "x".repeat(1000) });
  await poll(() => diskBytes(dataDir)).toBeGreaterThan(1_500_000);
  gates[0].open();
  await gates[1].arrived();
  const copies = [];
  replace(
    fs.promises,
    ["rename"],
    (real) => (from, to) => real(from, to).then(() => copies.push(snapshot(dataDir))),
  );
  await ref.stop({ timeoutMs: 0 });
  expect(copies.length).toBeGreaterThan(1);
  for (const copy of copies) {
    const numbers = (await messagesOf(stage({ dataDir: copy }).letters)).map(({ n }) => n);
    // Those from the lane are in a file of their own.
    expect(numbers.filter((n) => n < 100 || n > 110)).toEqual(range(1500).slice(111));
  }
});

describe("letters", () => {
  test("are synced in groups, before their events, a flush or an acknowledgement", async () => {
    const { system, spawn } = stage({ dataDir: folder() });
    const ref = await spawn({ receive: fail });
    const source = memorySource();
    const stream = system.stream(source);
    await stream.subscribe(ref);
    await stream.start();
    const syncs = await holdSyncs();
    const heard = [];
    system.on("deadLetter", () => heard.push("event"));
    await source.push("streamed");
    for (const n of range(999)) await ref.tell(n);
    const flushed = ref.flush().catch(() => heard.push("flush"));
    await poll(() => [system.deadLetters.size, syncs.count]).toEqual([1000, 1]);
    await ref.ask("state");
    expect([heard, stream.stats().acked]).toEqual([[], 0]);
    syncs.release();
    await flushed;
    await poll(() => stream.stats().acked).toBe(1);
    expect([heard.length, heard.at(-1)]).toEqual([1001, "flush"]);
    expect(syncs.count).toBeLessThanOrEqual(2);
  });

  test("are neither written nor read synchronously after the start", async () => {
    const dataDir = folder();
    await leaveLetters(dataDir, range(5));
    const { system, spawn, letters } = stage({ dataDir });
    const touched = [];
    const note =
      (real) =>
      (path, ...rest) =>
        (String(path).endsWith(".seg") && touched.push(path)) || real(path, ...rest);
    replace(
      fs,
      ["openSync", "readFileSync", "appendFileSync", "writeFileSync", "truncateSync", "renameSync", "rmSync"],
      note,
    );
    const ref = await spawn({ name: "b", receive: gated, mailbox: spill });
    for (const n of range(100)) await ref.tell(n);
    await poll(() => segments(dataDir).length).toBeGreaterThan(1);
    await ref.stop({ timeoutMs: 0 });
    await spawn({ name: "a", receive: record });
    expect([
      (await letters()).length,
      await system.deadLetters.replay(),
      await system.deadLetters.discard(),
    ]).toEqual([105, 5, 100]);
    await system.drain();
    expect(touched).toEqual([]);
  });
});
