import { once } from "node:events";
import { expect, test } from "vitest";
import { coded, range, stage } from "./stage.js";

const deadlock = (path) => coded("ERR_DEADLOCK", { message: expect.stringMatching(path) });
const passOn = ([next, ...rest]) => (next ? next.ask(rest) : "end");

test("an ask that comes back to a busy actor rejects with the path", async () => {
  const { spawn } = stage();
  const [a, b, c] = await Promise.all(["a", "b", "c"].map((name) => spawn({ name, receive: passOn })));
  await expect(a.ask([a])).rejects.toEqual(deadlock("'a' -> 'a'"));
  await expect(a.ask([b, c, b])).rejects.toEqual(deadlock("'b' -> 'c' -> 'b'"));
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

test("an actor cannot flush itself, wait on its own full mailbox, or block its consumer's thread", async () => {
  const receive = (how, { ctx }) => {
    if (how === "flush") return ctx.self.flush();
    if (how === "tell" || how === "tellSync") return Promise.all([1, 2, 3].map((n) => ctx.self[how](n)));
  };
  const ref = await stage().spawn({ receive, mailbox: { messages: 1 } });
  for (const how of ["flush", "tell", "tellSync"])
    await expect(ref.ask(how)).rejects.toEqual(coded("ERR_DEADLOCK"));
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
