import { once } from "node:events";
import { createTestSystem } from "ringstage/testing";
import { describe, expect, test } from "vitest";
import { coded, logFile, range, seenBy, stage } from "./stage.js";

const deadlock = (path) => coded("ERR_DEADLOCK", { message: expect.stringMatching(path) });
const passOn = ([next, ...rest]) => (next ? next.ask(rest) : "end");

test("an ask that comes back to a busy actor rejects with the path", async () => {
  const { spawn } = stage();
  const [a, b, c] = await Promise.all(["a", "b", "c"].map((name) => spawn({ name, receive: passOn })));
  await expect(a.ask([a])).rejects.toEqual(deadlock("'a' -> 'a'"));
  await expect(a.ask([b, c, b])).rejects.toEqual(deadlock(/'b' -> 'c' -> 'b'|'c' -> 'b' -> 'c'/));
  expect(await a.ask([b, c])).toBe("end");
});

test.each([{ concurrency: 2 }, { workers: 2 }])(
  "with %j it may come back once, and not twice",
  async (options) => {
    const a = await stage().spawn({ receive: passOn, ...options });
    expect(await a.ask([a])).toBe("end");
    await expect(a.ask([a, a])).rejects.toEqual(coded("ERR_DEADLOCK"));
  },
);

test("an ask back to an actor that has moved on is no deadlock", async () => {
  const { spawn, gate } = stage();
  const a = await spawn({
    receive: (to, { ctx }) => (to ? void to.ask(ctx.self) : "free"),
    concurrency: 1,
  });
  const b = await spawn({ receive: (from, { gates }) => gates[0].passBlocking() ?? from.ask(null) });
  await a.ask(b);
  gate.open();
  await expect.poll(() => b.stats().done).toBe(1);
});

test.each(["flush", "delayed flush", "tell", "tellSync"])(
  "a handler that waits for its own mailbox, by %s, is refused",
  async (how) => {
    const receive = async (how, { ctx }) => {
      if (how === "tell" || how === "tellSync") await Promise.all([1, 2, 3].map((n) => ctx.self[how](n)));
      if (!String(how).endsWith("flush")) return;
      await ctx.self.tell(1, { delayMs: how === "flush" ? 0 : 1 });
      await ctx.self.flush();
    };
    const ref = await stage().spawn({ receive, mailbox: { messages: 1 } });
    await expect(ref.ask(how)).rejects.toEqual(coded("ERR_DEADLOCK", { mayHaveRun: true }));
  },
);

test.each(["ask", "tell", "flush"])("a %s that its handler does not await is never refused", async (how) => {
  const { spawn, gate, system } = stage({}, createTestSystem);
  const b = await spawn({ receive: (a) => a.ask("config", { timeoutMs: Infinity }) });
  const receive = async (how, { ctx, data, gates, state }) => {
    if (how === "config") return;
    const tells = () => Promise.all([1, 2, 3].map(() => ctx.self.tell("config")));
    const calls = {
      ask: () => data.ask(ctx.self, { timeoutMs: Infinity }),
      tell: tells,
      flush: () => tells() && ctx.self.flush(),
    };
    calls[how]().then(
      () => state.seen.push("ok"),
      ({ code }) => state.seen.push(code),
    );
    await gates[0].pass();
  };
  const a = await spawn({ receive, data: b, mailbox: { messages: 1 } });
  await a.tell(how);
  await system.advance(40_000);
  gate.open();
  await expect.poll(() => seenBy(a)).toEqual(["ok"]);
});

test("a cycle that cannot be traced is logged, and is broken where nothing else could end it", async () => {
  const receive = async (again, { ctx }) => {
    const asked = again && ctx.self.ask(false, { timeoutMs: Infinity });
    // A second listener hides the first.
    asked?.catch?.(() => {});
    await asked;
  };
  const real = await stage().spawn({ name: "a", receive });
  const refused = expect(real.ask(true, { timeoutMs: Infinity })).rejects.toEqual(deadlock("'a' -> 'a'"));
  const { log, lines } = logFile();
  const { spawn, system } = stage({ log }, createTestSystem);
  await (await spawn({ name: "b", receive })).tell(true);
  await system.advance(30_000);
  expect(lines().filter(({ cycle }) => cycle)).toMatchObject([{ cycle: ["b", "b"] }]);
  await refused;
});

test("a test system finds many cycles at once, though its clock stands still", async () => {
  const { spawn } = stage({}, createTestSystem);
  const refs = await Promise.all(range(300).map(() => spawn({ thread: "shared", receive: passOn })));
  const codes = await Promise.all(refs.map((ref) => ref.ask([ref]).catch(({ code }) => code)));
  expect(new Set(codes)).toEqual(new Set(["ERR_DEADLOCK"]));
});

test("a setup that waits for its own actor is refused", async () => {
  const spawned = stage().spawn({ name: "a", setup: ({ ctx }) => ctx.self.ask(1) });
  await expect(spawned).rejects.toEqual(deadlock("'a' -> 'a'"));
});

test("a cycle is broken at the call that would time out first, so that the other completes", async () => {
  const { spawn, gate } = stage();
  const receive = async (other, { gates, data }) =>
    other && gates[0].pass().then(() => other.ask(null, data));
  const [a, b] = [
    await spawn({ receive, data: { timeoutMs: 25_000 } }),
    await spawn({ receive, data: { timeoutMs: 20_000 } }),
  ];
  const asks = Promise.allSettled([a.ask(b), b.ask(a)]);
  await gate.arrived(2);
  gate.open();
  expect(await asks).toMatchObject([{ status: "fulfilled" }, { reason: { code: "ERR_DEADLOCK" } }]);
});

test("a stuck lane is found while its worker goes on with other traffic", async () => {
  const { spawn, system } = stage();
  const receive = async ({ fan, ...message }, { ctx }) => {
    await null;
    for (let i = 0; fan && i < 100; i++) await ctx.self.tell(message);
  };
  const ref = await spawn({
    name: "a",
    receive,
    key: "user",
    concurrency: 4,
    lanes: { by: "tenant" },
    mailbox: { messages: 8 },
  });
  await ref.tell({ user: 1, tenant: "x", fan: true });
  const letter = once(system, "deadLetter");
  while (system.deadLetters.size === 0) await ref.ask({ user: 2, tenant: "y" });
  expect((await letter)[0].error).toEqual(deadlock("'a' -> 'a'"));
});

describe("a rent", () => {
  const buffers = { maxBytes: 4 * 4096 };
  const receive = async (input, { ctx }) => {
    (await ctx.buffers.rent(4096)).release();
    input.release();
  };

  test.each([8, 1])(
    "is refused if mail for its own actor, with room for %i, holds the pool",
    async (messages) => {
      const { spawn, system } = stage({ buffers });
      const ref = await spawn({ name: "a", receive, mailbox: { messages } });
      const tells = range(4)
        .map(() => system.buffers.tryRent(4096))
        .map((buffer) => ref.tell(buffer));
      expect((await once(system, "deadLetter"))[0].error).toEqual(deadlock("'a' -> 'a'"));
      await Promise.all(tells);
      expect(await ref.stop()).toMatchObject({ done: 3, dead: 1 });
    },
  );

  test("waits for as long as the application holds a buffer", async () => {
    const { spawn, system } = stage({ buffers }, createTestSystem);
    const ref = await spawn({ receive });
    const [kept, ...sent] = range(4).map(() => system.buffers.tryRent(4096));
    for (const buffer of sent) await ref.tell(buffer);
    await system.advance(10_000);
    kept.release();
    expect(await ref.stop()).toMatchObject({ done: 3, dead: 0 });
  });
});

test("a handler with very many asks out is reported without harm, and its cycle is still found", async () => {
  const { spawn, gate } = stage();
  const slow = await spawn({ receive: (_, { gates }) => gates[0].passBlocking() });
  const receive = async (count, { ctx, data }) => {
    const asks = Array.from({ length: count }, () => data.ask(0));
    if (count > 0) await Promise.all([...asks, ctx.self.ask(0)]);
  };
  const ref = await spawn({ name: "a", receive, data: slow });
  await expect(ref.ask(300_000)).rejects.toEqual(deadlock("'a' -> 'a'"));
  gate.open();
  expect([await ref.ask(0), ref.stats().restarts]).toEqual([undefined, 0]);
});

test("two asks that cross, and asks made after an await, end in an error that names the actors", async () => {
  const { spawn, gate } = stage();
  const receive = async (other, { gates }) => other && gates[0].pass().then(() => other.ask(null));
  const [a, b] = await Promise.all(["a", "b"].map((name) => spawn({ name, receive })));
  const asks = Promise.allSettled([a.ask(b), b.ask(a)]);
  await gate.arrived(2);
  gate.open();
  expect((await asks).flatMap(({ reason }) => reason ?? [])).toEqual([
    deadlock(/'a' -> 'b' -> 'a'|'b' -> 'a' -> 'b'/),
  ]);
});

test("an ask for the key that its own chain holds ends in an error", async () => {
  const receive = ({ key, again }, { ctx }) => again && ctx.self.ask({ key });
  const ref = await stage().spawn({ name: "a", receive, key: "key", concurrency: 4 });
  await expect(ref.ask({ key: 1, again: true })).rejects.toEqual(deadlock("'a' -> 'a'"));
});

test.each(["tell", "tellSync"])(
  "a cycle of full mailboxes, by %s, ends in an error that names the actors",
  async (how) => {
    const { spawn, system, gate } = stage();
    const receive = async (other, { gates, data }) => {
      if (!other) return;
      await gates[0].pass();
      for (let i = 0; i < 5; i++) await other[data](null);
    };
    const [a, b] = await Promise.all(
      ["a", "b"].map((name) => spawn({ name, receive, data: how, mailbox: { messages: 1 } })),
    );
    await Promise.all([a.tell(b), b.tell(a), gate.arrived(2)]);
    gate.open();
    expect((await once(system, "deadLetter"))[0].error).toEqual(deadlock(/'a' -> 'b'|'b' -> 'a'/));
    await system.drain();
    expect(system.deadLetters.size).toBe(1);
  },
);

test("a cycle of tellSync calls is broken behind a thousand unread replies", async () => {
  const { spawn, gate } = stage();
  const echo = await spawn({ thread: "main" });
  const receive = (other, { gates, data }) => {
    if (!other) return;
    for (let n = 0; n < 1000; n++) data.ask(n);
    gates[0].passBlocking();
    for (let i = 0; i < 3; i++) other.tellSync(null);
  };
  const options = { receive, data: echo, mailbox: { messages: 1 } };
  const [a, b] = [await spawn(options), await spawn(options)];
  const outcomes = Promise.allSettled([a.ask(b), b.ask(a)]);
  await expect.poll(() => echo.stats().done, { timeout: 5000 }).toBe(2000);
  gate.open();
  expect((await outcomes).flatMap(({ reason }) => reason?.code ?? [])).toEqual(["ERR_DEADLOCK"]);
});

test("plain backpressure is never an error, however long it lasts", async () => {
  const { spawn, system, gate } = stage();
  const mailbox = { messages: 1 };
  const slow = await spawn({ receive: (_, { gates }) => gates[0].pass(), mailbox });
  const middle = await spawn({ receive: (n, { data }) => data.tell(n), data: slow, mailbox });
  const first = await spawn({ receive: (n, { data }) => data.tellSync(n), data: middle, mailbox });
  const feed = ({ ctx, state }) => {
    state.fed = (async () => {
      for (let n = 0; n < 10; n++) await ctx.self.tell(n);
    })();
  };
  await spawn({ name: "feeder", setup: feed, receive: (_, { gates }) => gates[0].pass(), mailbox });
  const tells = range(10).map((n) => first.tell(n));
  // Twice as long as a real cycle takes to be broken.
  await expect(first.flush({ timeoutMs: 4000 })).rejects.toEqual(coded("ERR_TIMEOUT"));
  gate.open();
  await Promise.all(tells);
  expect(await system.drain()).toMatchObject({ clean: true, actors: { feeder: { done: 10, restarts: 0 } } });
});

test("a tell that stands behind a publish to its own full mailbox ends in an error", async () => {
  const { spawn, system, gate } = stage();
  const other = await spawn();
  const receive = (n, { data, gates }) => n === 0 && gates[0].pass().then(() => data.tell("behind"));
  const topic = system.topic([
    other,
    await spawn({ name: "a", thread: "main", receive, data: other, mailbox: { messages: 1 } }),
  ]);
  const tells = range(3).map((n) => topic.tell(n));
  await gate.arrived();
  gate.open();
  expect((await once(system, "deadLetter"))[0].error).toEqual(deadlock("'a'"));
  await Promise.all(tells);
});

test("a cycle through a retry that is still to come is no deadlock", async () => {
  const { spawn, gate } = stage();
  const receive = (to, { gates }, { attempt }) =>
    to ? to.ask(null) : attempt > 1 || gates[0].arrive() || Promise.reject(new Error("later"));
  const a = await spawn({ receive, concurrency: 8, retry: { attempts: 2, minMs: 3000, maxMs: 3000 } });
  const b = await spawn({ receive: (to) => !to || to.ask(null) });
  const first = b.ask(a);
  await gate.arrived();
  expect([await a.ask(b), await first, a.stats().done, b.stats().accepted]).toEqual([true, true, 2, 2]);
});
