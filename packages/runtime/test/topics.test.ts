import { describe, expect, test, vi } from "vitest";
import { coded, gated, range, record, seenBy, stage } from "./stage.js";

test("each subscriber gets its own copy, in order with direct tells", async () => {
  const { spawn, system } = stage();
  const refs = await Promise.all(
    ["own", "shared", "main"].map((thread) => spawn({ thread, receive: record, mailbox: { messages: 2 } })),
  );
  const topic = system.topic(refs);
  for (const n of range(600)) (n % 3 === 0 ? refs[0] : topic).tell(n);
  await topic.flush();
  const published = range(600).filter((n) => n % 3 !== 0);
  expect(await Promise.all(refs.map(seenBy))).toEqual([range(600), published, published]);
});

test("a publish reaches all or none, and the slowest sets the pace unless it drops", async () => {
  const { spawn, system, gate } = stage();
  const fast = await spawn({ receive: record });
  const slow = await spawn({ receive: gated, mailbox: { messages: 3 } });
  const lossy = await spawn({ receive: gated, mailbox: { messages: 1, overflow: "drop-oldest" } });
  const topic = system.topic([lossy, fast, slow]);
  await topic.tell(0);
  await gate.arrived(2);
  expect([1, 2, 3, 4].map((n) => topic.tryTell(n))).toEqual(["ok", "ok", "ok", "full"]);
  await expect(topic.tell(5, { timeoutMs: 5 })).rejects.toEqual(coded("ERR_TIMEOUT"));
  await expect(topic.ready({ timeoutMs: 5 })).rejects.toEqual(coded("ERR_TIMEOUT"));
  gate.open();
  await topic.flush();
  expect(await Promise.all([fast, slow, lossy].map(seenBy))).toEqual([range(4), range(4), [0, 3]]);
});

test("a message that one subscriber cannot take reaches none", async () => {
  const { spawn, system } = stage();
  const [plain, keyed] = [await spawn({ thread: "main" }), await spawn({ thread: "main", key: "id" })];
  await expect(system.topic([plain, keyed]).tell({})).rejects.toEqual(coded("ERR_INVALID_MESSAGE"));
  await expect(system.topic().tell(() => {})).rejects.toEqual(coded("ERR_UNCLONEABLE"));
  expect(plain.stats().accepted).toBe(0);
});

test("one that subscribes and leaves while a worker publishes sees an unbroken run", async () => {
  const { spawn, system, gate } = stage();
  const steady = await spawn({
    receive: (n, { state }) => {
      state.next = n === (state.next ?? 0) ? n + 1 : -1;
    },
  });
  const topic = system.topic([steady]);
  const publish = async (_, { data, gates }) => {
    let n = 0;
    while (gates[0].words[1] === 0) await data.tell(n++);
    return n;
  };
  const published = (await spawn({ receive: publish, data: topic })).ask("go");
  for (const _ of range(5)) {
    const visitor = await spawn({ thread: "shared", receive: record, mailbox: { messages: 8 } });
    const subscription = await topic.subscribe(visitor);
    await expect.poll(() => visitor.stats().done, { timeout: 20_000 }).toBeGreaterThan(50);
    await subscription.unsubscribe();
    const seen = await seenBy(visitor);
    expect(seen).toEqual(range(seen.length).map((i) => seen[0] + i));
  }
  gate.open();
  const count = await published;
  expect((await steady.ask("state")).next).toBe(count);
});

test.each(["unsubscribes", "stops"])(
  "a publish that waits for a subscriber goes on when it %s",
  async (how) => {
    const { spawn, system, gate } = stage();
    const [fast, stuck] = [
      await spawn({ receive: record }),
      await spawn({ receive: gated, mailbox: { messages: 1 } }),
    ];
    const topic = system.topic([fast]);
    const subscription = await topic.subscribe(stuck);
    const tells = range(4).map((n) => topic.tell(n));
    await gate.arrived();
    await (how === "stops" ? stuck.stop({ timeoutMs: 0 }) : subscription.unsubscribe());
    await Promise.all(tells);
    expect(await seenBy(fast)).toEqual(range(4));
  },
);

test("subscribing twice gives one copy, a stopped actor cannot subscribe, and a closed topic refuses", async () => {
  const { spawn, system } = stage();
  const ref = await spawn({ thread: "main", receive: record });
  const topic = system.topic([ref]);
  await (await topic.subscribe(ref)).unsubscribe();
  await topic.subscribe(ref);
  await topic.tell(1);
  expect(await seenBy(ref)).toEqual([1]);
  await ref.stop();
  await topic.tell(2);
  await expect(topic.subscribe(ref)).rejects.toEqual(coded("ERR_CLOSED"));
  await expect(topic.subscribe({})).rejects.toEqual(coded("ERR_INVALID_OPTION"));
  await topic.close();
  expect(topic.tryTell(3)).toBe("closed");
});

describe("a publish never succeeds by finding its subscribers stopped", () => {
  const outcomesOf = async (tells) =>
    (await Promise.allSettled(tells)).map(({ reason }) => reason?.code ?? "ok");

  test.each(["stop", "drain"])("when it waits for room at the deadline of a %s", async (how) => {
    const { spawn, system, gate } = stage();
    const ref = await spawn({ receive: gated, mailbox: { messages: 1 } });
    const topic = system.topic([ref]);
    const outcomes = outcomesOf(range(4).map((n) => topic.tell(n)));
    await gate.arrived();
    await expect.poll(() => ref.stats().accepted).toBe(2);
    await (how === "stop" ? ref.stop({ timeoutMs: 0 }) : system.drain({ timeoutMs: 0 }));
    expect([await outcomes, system.deadLetters.size]).toEqual([["ok", "ok", "ERR_CLOSED", "ERR_CLOSED"], 2]);
  });

  test("when its thread is busy until the stop is over", async () => {
    const { spawn, system, gates } = stage();
    const ref = await spawn({ receive: gated, mailbox: { messages: 1 } });
    await Promise.all([ref.tell(0), ref.tell(1), gates[0].arrived()]);
    const receive = (_, { data, gates }) => {
      const told = data.tell(2);
      gates[1].passBlocking();
      return told;
    };
    const asked = (await spawn({ receive, data: system.topic([ref]) })).ask(0);
    await gates[1].arrived();
    await ref.stop({ timeoutMs: 0 });
    gates[1].open();
    await expect(asked).rejects.toEqual(coded("ERR_CLOSED"));
  });

  test("when one of several is stopped, whose copies become dead letters", async () => {
    const { spawn, system, gate, letters } = stage();
    const stuck = await spawn({ receive: gated, mailbox: { messages: 1 } });
    const topic = system.topic([await spawn(), stuck]);
    const outcomes = outcomesOf(range(4).map((n) => topic.tell(n)));
    await gate.arrived();
    await stuck.stop({ timeoutMs: 0 });
    expect(await outcomes).toEqual(range(4).map(() => "ok"));
    expect((await letters()).sort((a, b) => a.message - b.message)).toMatchObject(
      range(4).map((message) => ({ message, actor: stuck.name })),
    );
    await expect(topic.flush()).rejects.toEqual(coded("ERR_UNDELIVERED"));
  });

  test("and goes on to the others when a subscriber of a closed topic has stopped", async () => {
    const { spawn, system, gate } = stage();
    const receive = (topic, { gates }) => {
      const told = [0, 1, 2, 3, 4].map((n) => topic.tell(n, { timeoutMs: 5000 }));
      gates[0].arrive();
      return Promise.all(told);
    };
    const publisher = await spawn({ receive });
    const hold = (n) => n === 0 && new Promise((resolve) => globalThis.held(resolve));
    // The publisher has to look between two steps of the stop, which it does in about one round of four.
    for (const round of range(30)) {
      const held = new Promise((resolve) => vi.stubGlobal("held", resolve));
      const slow = await spawn({ thread: "main", receive: hold, mailbox: { messages: 1 } });
      const stopping = await spawn({ thread: "main" });
      const topic = system.topic([slow, stopping]);
      const published = publisher.ask(topic);
      const release = await held;
      await gate.arrived(round + 1);
      await expect.poll(() => slow.stats().accepted, { interval: 2 }).toBe(2);
      await topic.close();
      await stopping.stop({ timeoutMs: 0 });
      release();
      await published;
      expect(await slow.stop()).toMatchObject({ done: 5 });
    }
  });

  test("when its only subscriber is stopping", async () => {
    const { spawn, system, gate } = stage();
    const ref = await spawn({ receive: gated });
    const topic = system.topic([ref]);
    await topic.tell(0);
    const stopped = ref.stop();
    expect(topic.tryTell(1)).toBe("closed");
    gate.open();
    expect(await stopped).toMatchObject({ accepted: 1, done: 1 });
  });

  test.each(["stop", "drain"])("when a parent publishes to its child during a %s", async (how) => {
    const { spawn, system, gate } = stage();
    const log = await spawn({ thread: "main" });
    const refusals = new Int32Array(new SharedArrayBuffer(4));
    const setup = async ({ ctx, puppet, data }) =>
      data.topic.subscribe(
        await ctx.spawn(puppet, { args: { receive: "(n, { data }) => data.tell(n)", data: data.log } }),
      );
    const parent = await spawn({
      setup,
      receive: (n, { data, gates }) => gates[0].pass().then(() => data.topic.tell(n)),
      stop: ({ data }) => data.topic.tell(0).catch(() => Atomics.add(data.refusals, 0, 1)),
      data: { topic: system.topic(), log, refusals },
    });
    await parent.tell(0);
    const stopped = how === "stop" ? parent.stop() : system.drain();
    gate.open();
    await stopped;
    expect([log.stats().accepted, refusals[0]]).toEqual([1, 1]);
  });
});
