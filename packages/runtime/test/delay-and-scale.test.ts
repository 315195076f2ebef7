import { describe, expect, test } from "vitest";
import { coded, gated, range, record, seenBy, stage } from "./stage.js";

describe("delayMs", () => {
  test("a message is accepted now, joins the tail when it is due, and is covered by flush", async () => {
    const ref = await stage().spawn({ receive: record, mailbox: { messages: 1 } });
    const began = performance.now();
    await Promise.all([
      ref.tell("late", { delayMs: 400 }),
      ref.tell("sooner", { delayMs: 200 }),
      ref.tell("now", { delayMs: 0 }),
    ]);
    expect(ref.stats().accepted).toBe(3);
    await ref.flush();
    expect(performance.now() - began).toBeGreaterThanOrEqual(400);
    expect([await seenBy(ref), ref.stats()]).toMatchObject([
      ["now", "sooner", "late"],
      { accepted: 4, done: 4, queued: 0, spilled: 0 },
    ]);
    await expect(ref.tell(1, { delayMs: -1 })).rejects.toEqual(coded("ERR_INVALID_OPTION"));
  });

  test("it outlives its sender's thread", async () => {
    const { spawn } = stage();
    const ref = await spawn({ receive: record });
    const sender = await spawn({
      receive: (n, { data }) => data.tell(n, { delayMs: 50 }).then(() => process.exit(1)),
      data: ref,
    });
    await sender.ask(7).catch(() => {});
    expect((await ref.stop()).done).toBe(1);
  });

  test("100,000 wait on one timer; a drain waits for the near ones and dead-letters the far", async () => {
    const { spawn, system } = stage();
    const ref = await spawn({ name: "a" });
    const timers = () => process.getActiveResourcesInfo().filter((type) => type === "Timeout").length;
    const before = timers();
    for (const n of range(100_000)) await ref.tell(n, { delayMs: 3_600_000 + n });
    expect([ref.stats().queued, timers() - before <= 1]).toEqual([100_000, true]);
    await Promise.allSettled(range(50).map(() => ref.flush({ timeoutMs: 20 })));
    expect(timers() - before).toBeLessThanOrEqual(1);
    await ref.tell("near", { delayMs: 50 });
    expect((await system.drain({ timeoutMs: 60_000 })).actors.a).toMatchObject({
      done: 1,
      dead: 100_000,
      queued: 0,
    });
    await expect(ref.flush()).rejects.toEqual(coded("ERR_UNDELIVERED"));
  });

  test("what is pending is bounded", async () => {
    const ref = await stage().spawn();
    const large = Buffer.alloc(32 << 20);
    const fill = async () => {
      for (const _ of range(12)) await ref.tell(large, { delayMs: 60_000 });
    };
    await expect(fill()).rejects.toEqual(coded("ERR_OVERLOADED"));
  });
});

describe("scale", () => {
  test("adds and removes competing workers, and one that leaves finishes first", async () => {
    const { spawn, gates } = stage({ maxThreads: 3 });
    const ref = await spawn({ receive: gated, stop: ({ gates }) => gates[1].arrive() });
    for (const n of range(5)) await ref.tell(n);
    await ref.scale(3);
    await gates[0].arrived(3);
    await expect(ref.scale(4)).rejects.toEqual(coded("ERR_OVERLOADED"));
    const scaled = ref.scale(1);
    gates[0].open();
    await Promise.all([scaled, ref.flush()]);
    expect([ref.stats(), gates[1].arrivals]).toMatchObject([{ workers: 1, done: 5 }, 2]);
    await spawn({ workers: 2 });
  });

  test.each([{}, { thread: "shared", lanes: { by: "lane", weights: {}, max: 2 } }])(
    "under load with %j, each key keeps its order",
    async (options) => {
      const { spawn, system, gate } = stage();
      const next = new Int32Array(new SharedArrayBuffer(4 * 200));
      const receive = async ({ key, n }, { data }) => {
        if (n % 16 === 0) await new Promise((resolve) => setImmediate(resolve));
        if (Atomics.add(data, key, 1) !== n) throw new Error("out of order");
      };
      const ref = await spawn({
        receive,
        data: next,
        key: "key",
        concurrency: 3,
        mailbox: { messages: 16 },
        ...options,
      });
      const send = async (base, { data, gates }) => {
        let n = 0;
        for (; gates[0].words[1] === 0; n++) {
          const sends = Array.from({ length: 50 }, (_, i) =>
            data[base === 100 ? "tellSync" : "tell"]({ key: base + i, n, lane: i % 3 }),
          );
          await Promise.all(n % 5 === 0 ? [data.flush(), ...sends] : sends);
        }
        await data.flush();
        return n * 50;
      };
      const senders = await Promise.all(
        [ref, system.topic([ref]), ref].map((data) => spawn({ receive: send, data })),
      );
      const sent = Promise.all(senders.map((sender, i) => sender.ask(i * 50)));
      for (const workers of [3, 2, 4, 1, 2]) await ref.scale(workers);
      gate.open();
      const total = (await sent).reduce((a, b) => a + b);
      expect(ref.stats()).toMatchObject({ accepted: total, done: total, workers: 2 });
      expect(Object.values(ref.stats().lanes).reduce((sum, { done }) => sum + done, 0)).toBe(total);
    },
  );

  test("a handler that waits on its own actor during a keyed scale gets an error", async () => {
    const { spawn, gate } = stage();
    const receive = ({ again }, { ctx, gates }) =>
      again && gates[0].pass().then(() => ctx.self.ask({ key: 2 }));
    const ref = await spawn({ receive, key: "key", concurrency: 2 });
    const asked = ref.ask({ key: 1, again: true });
    const scaled = ref.scale(2);
    await expect.poll(() => ref.stats().workers, { timeout: 10_000 }).toBe(2);
    gate.open();
    await expect(asked).rejects.toEqual(coded("ERR_DEADLOCK"));
    await scaled;
  });

  test("only the new worker's share of the keys moves", async () => {
    const ref = await stage().spawn({ receive: (_, { ctx }) => ctx.index, key: "key", workers: 2 });
    const homes = () => Promise.all(range(3000).map((key) => ref.ask({ key })));
    const before = await homes();
    await ref.scale(3);
    const moved = (await homes()).filter((home, key) => home !== before[key]);
    expect([new Set(moved), Math.round(moved.length / 100)]).toEqual([new Set([2]), 10]);
  });

  test("a scale that fails, or meets a stop, leaves nothing behind", async () => {
    const { spawn, gate, system } = stage();
    const setup = ({ ctx }) => (ctx.index === 2 ? Promise.reject(new Error("no third")) : undefined);
    const ref = await spawn({ setup, receive: gated, key: "key" });
    await expect(ref.scale(3)).rejects.toThrow("no third");
    await expect(ref.scale(0)).rejects.toEqual(coded("ERR_INVALID_OPTION"));
    await expect((await spawn({ thread: "main" })).scale(2)).rejects.toEqual(coded("ERR_INVALID_OPTION"));
    await ref.tell({ key: 1 });
    await gate.arrived();
    const scaled = ref.scale(2).catch(({ code }) => code);
    await expect.poll(() => ref.stats().workers, { timeout: 10_000 }).toBe(2);
    await ref.tell({ key: 1 });
    expect([(await ref.stop({ timeoutMs: 0 })).dead, await scaled, system.deadLetters.size]).toEqual([
      2,
      "ERR_CLOSED",
      2,
    ]);
  });
});
