import { once } from "node:events";
import { describe, expect, test } from "vitest";
import { coded, gated, logFile, range, seenBy, stage } from "./stage.js";

const job = new URL("./actors/job.js", import.meta.url);
const shared = (length) => new Int32Array(new SharedArrayBuffer(4 * length));

describe("mayHaveRun", () => {
  test("on a timeout is true in a handler, and false in the mailbox or before it", async () => {
    const { spawn, gate } = stage();
    const ref = await spawn({ receive: gated, mailbox: { messages: 1 } });
    const asks = range(3).map((n) => ref.ask(n, { timeoutMs: 500 - n * 100 }).catch((error) => error));
    await gate.arrived();
    expect(await Promise.all(asks)).toEqual(
      [true, false, false].map((mayHaveRun) => coded("ERR_TIMEOUT", { mayHaveRun })),
    );
    gate.open();
    expect(await seenBy(ref)).toEqual([0]);
  });

  test.each([
    ["receive", (n, { data }) => void Atomics.store(data, n, 1)],
    ["receiveBatch", (batch, { data }) => void [...batch].map((n) => Atomics.store(data, n, 1))],
  ])(
    "is never false for a message that %s gets, however the timeout races the worker",
    async (kind, handler) => {
      const ran = shared(20_000);
      const { spawn } = stage();
      const ref = await spawn({ [kind]: handler, data: ran, workers: 2 });
      const denied = [];
      for (const round of range(200)) {
        const asks = range(100)
          .map((i) => round * 100 + i)
          .map((n) => ref.ask(n, { timeoutMs: 0 }).catch(({ mayHaveRun }) => mayHaveRun || denied.push(n)));
        await Promise.all(asks);
      }
      await ref.stop();
      expect(denied.filter((n) => ran[n] === 1)).toEqual([]);
    },
  );

  test("is true for an ask that waits for its retry, at a timeout, a halt or a stop", async () => {
    const receive = (_, { gates }) => gates[0].arrive() ?? Promise.reject(new Error("no"));
    for (const [code, end] of [
      ["ERR_TIMEOUT", () => {}],
      ["ERR_CLOSED", (ref) => ref.stop({ timeoutMs: 0 })],
      ["ERR_HALTED", (ref) => ref.tell("permanent")],
    ]) {
      const { spawn, gate } = stage();
      const handler =
        code === "ERR_HALTED"
          ? (m, { gates, PermanentError }) =>
              gates[0].arrive() ?? Promise.reject(new (m ? PermanentError : Error)("no"))
          : receive;
      const ref = await spawn({
        receive: handler,
        concurrency: 2,
        retry: { attempts: 2, minMs: 30_000, exhausted: "halt" },
      });
      const asked = ref
        .ask(0, { timeoutMs: code === "ERR_TIMEOUT" ? 500 : Infinity })
        .catch((error) => error);
      await gate.arrived();
      await end(ref);
      expect(await asked).toEqual(coded(code, { mayHaveRun: true }));
      await ref.stop({ timeoutMs: 0 });
    }
  });

  test("speaks of the outer message when a handler passes on the error of its own call", async () => {
    const { spawn } = stage();
    const gone = await spawn({ thread: "main" });
    await gone.stop();
    await expect(gone.ask(1)).rejects.toEqual(coded("ERR_CLOSED", { mayHaveRun: false }));
    const ref = await spawn({ receive: (_, { data }) => data.ask(1), data: gone });
    await expect(ref.ask(1)).rejects.toEqual(coded("ERR_CLOSED", { mayHaveRun: true }));
  });

  test("is true for a flush, and for an offloaded job only once it has started", async () => {
    const { spawn, system, gates } = stage({ offload: { maxThreads: 1 } });
    const ref = await spawn({ receive: gated });
    await ref.tell(1);
    await expect(ref.flush({ timeoutMs: 1 })).rejects.toEqual(coded("ERR_TIMEOUT", { mayHaveRun: true }));
    gates[0].open();
    const block = (timeoutMs) =>
      system.offload(job, gates[1].buffer, { name: "block", timeoutMs }).catch((error) => error);
    const last = [block(Infinity), block(Infinity)];
    await gates[1].arrived();
    expect(await block(1)).toEqual(coded("ERR_TIMEOUT", { mayHaveRun: false }));
    await system.drain({ timeoutMs: 0 });
    expect(await Promise.all(last)).toEqual(
      [true, false].map((mayHaveRun) => coded("ERR_CLOSED", { mayHaveRun })),
    );
  });

  test("stays true on a letter that is replayed, and is left over at a stop", async () => {
    const { spawn, system, gate, letters } = stage();
    const ref = await spawn({ receive: (fails, { gates }) => (fails ? undefined.field : gates[0].pass()) });
    await Promise.all([ref.tell(true), ref.tell(false), gate.arrived()]);
    await system.deadLetters.replay();
    await ref.stop({ timeoutMs: 0 });
    expect((await letters())[1]).toMatchObject({ message: true, reason: "stopped", mayHaveRun: true });
  });
});

test("a halt leaves the asks of a running batch to their handler", async () => {
  const { spawn, system, gate } = stage();
  const receiveBatch = (batch, { gates }) => (batch.at(0) === "bad" ? undefined.field : gates[0].pass());
  const ref = await spawn({
    receiveBatch,
    concurrency: 2,
    batch: { max: 2, maxWaitMs: 10_000 },
    retry: { exhausted: "halt" },
  });
  const asks = Promise.all([ref.ask("a"), ref.ask("b")]);
  await gate.arrived();
  ref.tell("bad");
  const inBadBatch = ref.ask("c").catch((error) => error);
  await once(system, "halt");
  expect(await inBadBatch).toEqual(coded("ERR_HALTED", { mayHaveRun: true }));
  gate.open();
  expect(await asks).toEqual([undefined, undefined]);
});

describe("an ask whose caller has given up", () => {
  test("is counted, and makes no letter and no log line if its handler obeys the signal", async () => {
    const { log, lines } = logFile();
    const { spawn, system, gate } = stage({ log, deadLetters: { max: 1 } });
    const receive = (_, { gates }, { signal }) =>
      new Promise((_resolve, reject) =>
        gates[0].arrive(signal.addEventListener("abort", () => reject(signal.reason))),
      );
    const ref = await spawn({ receive, concurrency: 50 });
    const controller = new AbortController();
    const asks = Promise.allSettled(range(50).map((n) => ref.ask(n, { signal: controller.signal })));
    await gate.arrived(50);
    controller.abort();
    await asks;
    expect(await ref.stop()).toMatchObject({ failed: 50, dead: 0 });
    expect([system.deadLetters.size, lines()]).toEqual([0, []]);
  });

  test.each(["crash", "stop"])("makes no letter at a %s either", async (how) => {
    const { spawn, system, gate } = stage();
    const ref = await spawn({
      receive: (_, { gates }) => gates[0].pass().then(() => process.exit(1)),
      retry: { attempts: 2 },
    });
    const controller = new AbortController();
    const asked = ref.ask(1, { signal: controller.signal }).catch(() => {});
    await gate.arrived();
    controller.abort();
    await asked;
    if (how === "crash") await Promise.all([once(system, "restart"), gate.open()]);
    expect(await ref.stop({ timeoutMs: 0 })).toMatchObject({ failed: 1, dead: 0 });
    expect(gate.arrivals).toBe(1);
  });
});

describe("an ask whose caller's thread dies", () => {
  const askThenDie = (_, { data, gates }) => {
    data.ask({ n: 7 });
    gates[1].passBlocking();
    process.exit(1);
  };

  test.each(["before", "after"])("%s its failure is posted is dead-lettered", async (when) => {
    const { spawn, system, gates, letters } = stage();
    const target = await spawn({
      receive: (_, { gates }) => gates[0].pass().then(() => Promise.reject(new Error("no"))),
    });
    const asker = await spawn({ receive: askThenDie, data: target });
    await Promise.all([asker.tell(0), gates[0].arrived(), gates[1].arrived()]);
    if (when === "after") {
      gates[0].open();
      await expect.poll(() => target.stats().failed).toBe(1);
    }
    await Promise.all([once(system, "restart"), gates[1].open()]);
    gates[0].open();
    await expect.poll(() => system.deadLetters.size).toBe(2);
    expect((await letters()).filter(({ actor }) => actor === target.name)).toMatchObject([
      { message: { n: 7 }, reason: "threw", error: { message: "no" }, mayHaveRun: true },
    ]);
    expect(target.stats()).toMatchObject({ failed: 0, dead: 1 });
  });

  test.each([
    ["stays empty", 0],
    ["has a new thread", 10],
  ])(
    "while its answer is being written loses neither a failure nor a buffer, if its thread slot %s",
    async (_, max) => {
      for (const fails of [true, false]) {
        const { spawn, system, gates } = stage();
        const receive = async (_, { ctx, gates, data }) => {
          const answer = Object.defineProperty({}, "pause", {
            enumerable: true,
            get: () => gates[0].passBlocking(),
          });
          if (data) throw answer;
          return Object.assign(answer, { buffer: await ctx.buffers.rent(4096) });
        };
        const target = await spawn({ receive, data: fails });
        const asker = await spawn({ receive: askThenDie, data: target, restart: { max } });
        await Promise.all([asker.tell(0), gates[0].arrived(), gates[1].arrived()]);
        await Promise.all([once(system, max === 0 ? "halt" : "restart"), gates[1].open()]);
        if (max > 0) await asker.ask("state");
        gates[0].open();
        await expect
          .poll(() => [target.stats().inFlight, system.deadLetters.size, system.buffers.stats().buffers])
          .toEqual([0, fails ? 2 : 1, 0]);
      }
    },
  );
});

test("a stop keeps its deadline while an asker's inbox is full", async () => {
  const { spawn, gate } = stage({ maxSharedBytes: 32 << 20, maxMessageBytes: 4 << 20 });
  const big = await spawn({ receive: () => new Uint8Array(3 << 20) });
  const receive = (_, { data, gates }) => {
    const asks = Array.from({ length: 8 }, (_, i) =>
      data.ask(i).then(
        () => "ok",
        ({ code, mayHaveRun }) => `${code} ${mayHaveRun}`,
      ),
    );
    gates[0].passBlocking();
    return Promise.all(asks);
  };
  const outcomes = (await spawn({ receive, data: big })).ask(0);
  await expect.poll(() => big.stats()).toMatchObject({ done: 1, inFlight: 1, queued: 6 });
  expect(await big.stop({ timeoutMs: 0 })).toMatchObject({ done: 1, failed: 7 });
  gate.open();
  expect(await outcomes).toEqual(["ok", "ERR_CLOSED true", ...range(6).map(() => "ERR_CLOSED false")]);
});

describe("the retry of a message whose thread died", () => {
  test("runs while no other actor on the thread has a message in a handler", async () => {
    const { spawn, gate } = stage({ maxThreads: 1 });
    // The most handlers that a retry has seen beside itself. They are counted on the thread, so a dead thread's count goes with it.
    const counts = shared(1);
    const neighbour = await spawn({
      thread: "shared",
      concurrency: 4,
      receive: async (_, { gates }) => {
        gates[0].arrive();
        globalThis.neighbours = (globalThis.neighbours ?? 0) + 1;
        await new Promise(setImmediate);
        globalThis.neighbours--;
      },
    });
    const receive = async (_, { data }, { attempt }) => {
      for (let turn = 0; turn < 50; turn++) {
        if (attempt > 1) data[0] = Math.max(data[0], globalThis.neighbours ?? 0);
        await new Promise(setImmediate);
      }
      process.exit(1);
    };
    const poison = await spawn({ thread: "shared", receive, data: counts, retry: { attempts: 4 } });
    await neighbour.tell(0);
    await gate.arrived();
    await poison.tell(0);
    while (poison.stats().dead === 0) await neighbour.tell(0);
    expect(counts[0]).toBe(0);
    expect((await neighbour.stop()).dead).toBeLessThanOrEqual(4);
  });

  test("is not charged to a neighbour that waits for its actor", async () => {
    const { spawn, gate } = stage({ maxThreads: 1 });
    const options = { thread: "shared", retry: { attempts: 2, minMs: 0 } };
    // The neighbour's retry starts first, as it sets up at once.
    const setup = ({ data, gates }) => Atomics.add(data, 0, 1) > 0 && gates[1].pass();
    const receive = async (message, { gates }) => message === "poison" && process.exit(await gates[0].pass());
    const poison = await spawn({ ...options, setup, receive, data: shared(1) });
    const neighbour = await spawn({
      ...options,
      data: poison,
      receive: (_, { data, gates }, { attempt }) => {
        gates[attempt - 1].open();
        return data.ask("harmless");
      },
    });
    await Promise.all([poison.tell("poison"), gate.arrived()]);
    expect(await neighbour.ask(0)).toBe(false);
    expect(poison.stats().dead).toBe(1);
  });

  test("frees the thread if its actor halts before it can start", async () => {
    const { spawn, system, gates } = stage({ maxThreads: 2 });
    const receive = (gate, { gates, threadId }) => gates[gate]?.pass() ?? threadId;
    const neighbours = [
      await spawn({ thread: "shared", receive }),
      await spawn({ thread: "shared", receive }),
    ];
    const starts = shared(1);
    const ref = await spawn({
      thread: "shared",
      workers: 2,
      data: starts,
      retry: { attempts: 2, minMs: 0, exhausted: "halt" },
      setup: ({ data, gates }) => Atomics.add(data, 0, 1) >= 2 && gates[0].pass(),
      receive: (message) => (message === "crash" ? process.exit(1) : undefined.field),
    });
    await Promise.all([ref.tell("crash"), gates[0].arrived()]);
    await Promise.all([...neighbours.map((neighbour) => neighbour.tell(1)), gates[1].arrived(2)]);
    gates[0].open();
    await expect.poll(() => ref.state).toBe("running");
    await Promise.all([ref.tell("fail"), once(system, "halt")]);
    gates[1].open();
    const threads = await Promise.all(neighbours.map((each) => each.ask("thread", { timeoutMs: 5000 })));
    expect(new Set(threads).size).toBe(2);
  });

  test("can still ask its own child", async () => {
    const setup = async ({ ctx, puppet, state }) => {
      state.child = await ctx.spawn(puppet, { args: {} });
    };
    const receive = (n, { state }, { attempt }) =>
      attempt === 1 ? process.exit(1) : state.child.ask(n, { timeoutMs: 5000 });
    expect(await (await stage().spawn({ setup, receive, retry: { attempts: 2 } })).ask(7)).toBe(7);
  });
});

test("an offloaded job's error keeps its code", async () => {
  await expect(stage().system.offload(job, "/no/such/file", { name: "read" })).rejects.toEqual(
    coded("ENOENT"),
  );
});
