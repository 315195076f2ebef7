import { once } from "node:events";
import { describe, expect, test } from "vitest";
import { coded, gated, logFile, range, seenBy, stage } from "./stage.js";

describe("workers and concurrency", () => {
  test.each(["own", "shared"])(
    "%s workers compete, on different threads, and none hoards",
    async (thread) => {
      const { spawn, gate } = stage();
      const receive = (_, { gates, threadId, ctx }) =>
        gates[0].passBlocking() ?? `${ctx.index} on ${threadId}`;
      const ref = await spawn({ thread, receive, workers: 3 });
      const asks = range(3).map((n) => ref.ask(n));
      await gate.arrived(3);
      gate.open();
      const places = (await Promise.all(asks)).map((place) => place.split(" on "));
      expect([
        new Set(places.map(([index]) => index)).size,
        new Set(places.map(([, id]) => id)).size,
      ]).toEqual([3, 3]);
    },
  );

  test("concurrency bounds the handlers in progress, across awaits", async () => {
    const { spawn, gate } = stage();
    const ref = await spawn({ receive: gated, concurrency: 5 });
    for (const n of range(20)) await ref.tell(n);
    await gate.arrived(5);
    await expect(ref.flush({ timeoutMs: 20 })).rejects.toEqual(coded("ERR_TIMEOUT"));
    expect(ref.stats()).toMatchObject({ inFlight: 5, queued: 15 });
  });
});

describe("key", () => {
  test("equal keys go to one worker, in order and one at a time, through retries", async () => {
    const receive = async ({ key, n }, { state, ctx }, { attempt }) => {
      const before = state[key] ?? { busy: false, n: -1 };
      state[key] = { ...before, busy: true };
      await new Promise((resolve) => setImmediate(resolve));
      state[key] = before;
      if (n % 7 === 0 && attempt < 3) throw new Error("again");
      state[key] = { busy: false, n };
      return { worker: ctx.index, inTurn: !before.busy && before.n === n - 1 };
    };
    const ref = await stage().spawn({
      receive,
      key: "key",
      workers: 3,
      concurrency: 4,
      retry: { attempts: 3, minMs: 1 },
    });
    const replies = await Promise.all(
      range(1200).map((i) => ref.ask({ key: `k${i % 30}`, n: Math.floor(i / 30) })),
    );
    expect(replies.filter(({ inTurn }) => !inTurn)).toEqual([]);
    expect(replies.filter(({ worker }, i) => worker !== replies[i % 30].worker)).toEqual([]);
    expect(new Set(replies.map(({ worker }) => worker)).size).toBe(3);
  });

  test("a busy key holds up no other, and what waits for it is bounded", async () => {
    const { spawn } = stage();
    const receive = ({ key }, { gates }) => (key === "slow" ? gates[0].pass() : key);
    const ref = await spawn({ receive, key: "key", concurrency: 2, mailbox: { messages: 5 } });
    for (const _ of range(3)) await ref.tell({ key: "slow" });
    expect(await ref.ask({ key: 1n })).toBe(1n);
    for (const _ of range(8)) await ref.tell({ key: "slow" });
    await expect(ref.tell({ key: "slow" }, { timeoutMs: 30 })).rejects.toEqual(coded("ERR_TIMEOUT"));
  });

  test("a missing or non-primitive key is refused", async () => {
    const ref = await stage().spawn({ key: "key", thread: "main" });
    for (const message of [{}, { key: {} }, { key: null }, null, 5, Object.create({ key: 1 })]) {
      await expect(ref.tell(message)).rejects.toEqual(coded("ERR_INVALID_MESSAGE"));
    }
  });
});

describe("retry", () => {
  test("each attempt gets the same id and a fresh copy, after a growing pause, and nothing passes it", async () => {
    const receive = (message, { state }, { id, attempt }) => {
      state.seen.push({ ...message, id, attempt, at: performance.now() });
      message.spoiled = true;
      if (message.n === 0 && attempt < 3) throw new Error("again");
    };
    const ref = await stage().spawn({ receive, retry: { attempts: 3, minMs: 20 } });
    await Promise.all([ref.tell({ n: 0 }), ref.tell({ n: 1 })]);
    const seen = await seenBy(ref);
    expect(seen.map(({ n, attempt, spoiled }) => [n, attempt, spoiled])).toEqual([
      [0, 1, undefined],
      [0, 2, undefined],
      [0, 3, undefined],
      [1, 1, undefined],
    ]);
    expect(seen.map(({ id }) => id === seen[0].id)).toEqual([true, true, true, false]);
    expect(seen[2].at - seen[1].at).toBeGreaterThan(35);
  });

  test("when attempts run out a tell is dead-lettered and an ask rejects; PermanentError skips the rest", async () => {
    const { spawn, letters } = stage();
    const receive = (kind, { PermanentError }, { attempt }) => {
      throw kind === "permanent" ? new PermanentError("never") : new Error(`attempt ${attempt}`);
    };
    const ref = await spawn({ name: "failing", receive, retry: { attempts: 3, minMs: 1 } });
    await ref.tell("plain");
    await ref.tell("permanent");
    await expect(ref.ask("plain")).rejects.toThrow("attempt 3");
    expect(await letters()).toMatchObject([
      {
        actor: "failing",
        message: "plain",
        reason: "threw",
        attempts: 3,
        mayHaveRun: true,
        error: { message: "attempt 3" },
        at: expect.any(Date),
      },
      { message: "permanent", attempts: 1, error: { name: "PermanentError" } },
    ]);
  });

  test('"halt" keeps the message and the mail, rejects asks, and resume goes on from that message', async () => {
    const { spawn, system, gate } = stage();
    const receive = (n, { state, gates }) => {
      if (n === "ask" || (n === 1 && gates[0].words[1] === 0)) throw new Error("database down");
      state.seen.push(n);
    };
    const ref = await spawn({ name: "writer", receive, retry: { attempts: 2, minMs: 1, exhausted: "halt" } });
    await expect(ref.ask("ask")).rejects.toThrow("database down");
    const halted = once(system, "halt");
    for (const n of range(3)) ref.tell(n);
    await expect(ref.ask("queued")).rejects.toEqual(coded("ERR_HALTED"));
    expect(await halted).toMatchObject(["writer", { message: "database down" }]);
    await expect(ref.ask("later")).rejects.toEqual(coded("ERR_HALTED"));
    await ref.tell(3);
    expect(ref.state).toBe("halted");
    gate.open();
    await ref.resume();
    expect([ref.state, await seenBy(ref), system.deadLetters.size]).toEqual(["running", [0, 1, 2, 3], 0]);
  });
});

describe("an ask that is given up", () => {
  test("after its failure was posted still gets that failure", async () => {
    const ref = await stage().spawn({ receive: (n) => n || undefined.field });
    const controller = new AbortController();
    const asked = ref.ask(0, { signal: controller.signal });
    ref.tell(1);
    while (ref.stats().done === 0);
    controller.abort();
    await expect(asked).rejects.toThrow(TypeError);
  });

  test("is skipped if it has not started", async () => {
    const { spawn, gate } = stage();
    const ref = await spawn({ receive: gated });
    await ref.tell("first");
    await expect(ref.ask("expired", { timeoutMs: 1 })).rejects.toEqual(coded("ERR_TIMEOUT"));
    gate.open();
    expect([await seenBy(ref), ref.stats().failed]).toEqual([["first"], 1]);
  });

  test.each(["own", "main"])(
    "aborts the signal of its handler on thread %s, whose failure is logged and makes no letter",
    async (thread) => {
      const { log, lines } = logFile();
      const { spawn, system, gate } = stage({ log });
      const receive = (_, { gates }, { signal }) =>
        new Promise((_resolve, reject) => {
          signal.addEventListener("abort", () => reject(new Error("cancelled")));
          gates[0].arrive();
        });
      const ref = await spawn({ thread, receive, retry: { attempts: 5 } });
      const controller = new AbortController();
      const asked = ref.ask("work", { signal: controller.signal });
      await gate.arrived();
      controller.abort("not needed");
      await expect(asked).rejects.toBe("not needed");
      expect(await ref.stop()).toMatchObject({ failed: 1, dead: 0 });
      expect([system.deadLetters.size, gate.arrivals]).toEqual([0, 1]);
      expect(lines()).toMatchObject([{ actor: ref.name, error: { message: "cancelled" } }]);
    },
  );
});

describe("handlerTimeoutMs", () => {
  test("aborts the signal, and holds the slot until the handler settles", async () => {
    const { spawn, gate, letters } = stage();
    const receive = async (n, { gates }, { signal }) => {
      if (n === 0)
        await new Promise((resolve) => signal.addEventListener("abort", resolve)).then(() => gates[0].pass());
    };
    const ref = await spawn({ receive, handlerTimeoutMs: 200, killAfterMs: 60_000 });
    await ref.tell(0);
    const next = ref.ask(1);
    await gate.arrived();
    expect(ref.stats()).toMatchObject({ inFlight: 1, queued: 1 });
    gate.open();
    await next;
    expect(await letters()).toMatchObject([
      { message: 0, reason: "timeout", mayHaveRun: true, error: { code: "ERR_TIMEOUT" } },
    ]);
  });

  test.each(["loop", "loop after an await", "hang"])(
    "kills the thread of a handler that will %s",
    async (kind) => {
      const receive = (kind) => {
        const loop = () => {
          for (;;);
        };
        if (kind === "loop") loop();
        if (kind === "hang") return new Promise(() => {});
        return kind === "fine" ? kind : Promise.resolve().then(loop);
      };
      const ref = await stage().spawn({ receive, handlerTimeoutMs: 200, killAfterMs: 20 });
      const [stuck, next] = [ref.ask(kind), ref.ask("fine")];
      await expect(stuck).rejects.toEqual(coded("ERR_TIMEOUT", { mayHaveRun: true }));
      expect([await next, ref.stats().restarts]).toEqual(["fine", 1]);
    },
  );
});
