import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { coded, range, seenBy, stage } from "./stage.js";

/** Fails until the first gate is opened. */
function flaky(message, { gates, state }, { id }) {
  if (gates[0].words[1] === 0) throw new Error("down");
  state.seen.push({ message, id });
}

test("letters can be picked, replayed with their ids, and discarded", async () => {
  const { spawn, system, gate, letters } = stage();
  const ref = await spawn({ receive: flaky, mailbox: { messages: 1 } });
  for (const n of range(10)) await ref.tell(n);
  await expect(ref.flush()).rejects.toEqual(coded("ERR_UNDELIVERED"));
  const before = await letters();
  expect(await system.deadLetters.replay()).toBe(10);
  await expect(ref.flush()).rejects.toEqual(coded("ERR_UNDELIVERED"));
  gate.open();
  const counts = await Promise.all(
    range(2).map(() => system.deadLetters.replay(({ message }) => message % 2 === 0)),
  );
  expect([counts[0] + counts[1], await system.deadLetters.discard(), system.deadLetters.size]).toEqual([
    5, 5, 0,
  ]);
  await ref.flush();
  const seen = (await seenBy(ref)).sort((a, b) => a.message - b.message);
  expect(seen).toEqual(
    before.filter(({ message }) => message % 2 === 0).map(({ message, id }) => ({ message, id })),
  );
});

test("a letter waits for an actor of its name, and is readable after the drain", async () => {
  const { spawn, system, gate, letters } = stage();
  const first = await spawn({ name: "mailer", receive: flaky });
  for (const n of range(2)) await first.tell({ n, replyTo: first });
  await first.stop();
  expect([await system.deadLetters.replay(), system.deadLetters.size]).toEqual([0, 2]);
  gate.open();
  const second = await spawn({ name: "mailer", receive: flaky });
  expect(await system.deadLetters.replay(({ message }) => message.n === 0)).toBe(1);
  expect(await seenBy(second)).toHaveLength(1);
  await system.drain();
  const [{ message }] = await letters();
  expect([message.n, message.replyTo.state]).toEqual([1, "stopped"]);
});

test.each([{ max: 3 }, { maxBytes: 35_000 }])(
  "a store that is full at %j halts the failing actor, and loses nothing",
  async (deadLetters) => {
    const { spawn, system, gate } = stage({ deadLetters });
    const ref = await spawn({ receive: flaky });
    const halted = once(system, "halt");
    for (const n of range(6)) await ref.tell(String(n).repeat(10_000));
    expect((await halted)[1].message).toContain("dead-letter store is full");
    expect([system.deadLetters.size, ref.stats()]).toMatchObject([3, { dead: 3, inFlight: 1, queued: 2 }]);
    gate.open();
    await system.deadLetters.replay();
    await ref.resume();
    expect((await seenBy(ref)).map(({ message }) => message[0]).join("")).toBe("345012");
  },
);

test("a store may drop its oldest letters instead", async () => {
  const { spawn, letters } = stage({ deadLetters: { max: 2, overflow: "drop-oldest" } });
  const ref = await spawn({ receive: flaky });
  for (const n of range(50)) await ref.tell(n);
  await seenBy(ref);
  expect((await letters()).map(({ message }) => message)).toEqual([48, 49]);
});

test("every thread logs to the destination; letters are named, sparingly and without their payload", async () => {
  const folder = mkdtempSync(join(tmpdir(), "ringstage-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const destination = join(folder, "log");
  const { spawn, system, letters } = stage({ log: { level: "info", destination, redact: ["password"] } });
  const setup = ({ ctx }) => ctx.log.info({ password: "hunter2" }, "started");
  const receive = (message) => {
    throw Object.assign(new Error("down"), { request: message });
  };
  const ref = await spawn({ name: 'a"b\n', setup, receive });
  for (const _ of range(200)) await ref.tell("secret");
  await system.drain();
  const text = readFileSync(destination, "utf8");
  const lines = text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(lines.slice(0, 2)).toMatchObject([
    { msg: "started", actor: 'a"b\n', worker: 0, password: "[Redacted]" },
    { msg: "dead letter", id: (await letters())[0].id, reason: "threw", error: { message: "down" } },
  ]);
  expect([lines.length < 20, text.includes("secret")]).toEqual([true, false]);
});

test("a flush never resolves for a message that keeps failing and being replayed", async () => {
  const { spawn, system } = stage();
  const ref = await spawn({ receive: flaky });
  let replays = 0;
  system.on("deadLetter", () => replays-- > 0 && system.deadLetters.replay());
  for (const n of range(20)) {
    replays = 3;
    await ref.tell(n);
    await expect(ref.flush()).rejects.toEqual(coded("ERR_UNDELIVERED"));
    await system.deadLetters.discard();
  }
});

test("there is room for a letter even when mail has taken all the shared memory", async () => {
  const { spawn, gate, system } = stage({ maxSharedBytes: 16 << 20, maxMessageBytes: 1 << 20 });
  const receive = (_, { gates }) =>
    gates[0].pass().then(() => Promise.reject(new Error("no", { cause: () => {} })));
  const ref = await spawn({ receive, mailbox: { bytes: 1 << 30 } });
  const fill = async () => {
    for (const _ of range(16)) await ref.tell(Buffer.alloc(1_000_000));
  };
  await expect(fill()).rejects.toEqual(coded("ERR_OVERLOADED"));
  gate.open();
  await expect(ref.flush()).rejects.toEqual(coded("ERR_UNDELIVERED"));
  expect(await system.deadLetters.discard(({ error }) => error.message === "no")).toBe(ref.stats().accepted);
});

test("a stop files the message that halted its actor before those behind it", async () => {
  const { system, spawn, letters } = stage({ deadLetters: { max: 1 } });
  const ref = await spawn({ receive: () => Promise.reject(new Error("no")) });
  const halted = new Promise((resolve) => system.once("halt", resolve));
  for (const n of range(100)) await ref.tell(n);
  await halted;
  await ref.stop();
  expect((await letters()).map(({ message }) => message)).toEqual(range(100));
});
