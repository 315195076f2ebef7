import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { FairQueue } from "../dist/policy/fair-queue.js";
import { coded, gated, range, scratch, seenBy, stage } from "./stage.js";

describe("the fair queue", () => {
  function schedule(weights) {
    const lanes = FairQueue.strides(weights).map((stride) => ({ stride, rank: 0, place: -1 }));
    const queue = new FairQueue(lanes);
    const serve = (turns, messages = 1) => {
      const served = lanes.map(() => 0);
      for (let i = 0; i < turns; i++) {
        served[lanes.indexOf(queue.first)]++;
        queue.charge(queue.first, messages);
      }
      return served;
    };
    return { lanes, queue, serve };
  }

  test("gives any positive weights their shares within 1%", () => {
    const weight = fc.double({ min: 0.5, max: 50, noNaN: true });
    const isFair = (relative, scale) => {
      const { lanes, queue, serve } = schedule(relative.map((each) => each * scale));
      for (const lane of lanes) queue.wake(lane);
      const total = relative.reduce((a, b) => a + b);
      return serve(100_000).every((count, i) => Math.abs(count / 100_000 / (relative[i] / total) - 1) < 0.01);
    };
    fc.assert(
      fc.property(
        fc.array(weight, { minLength: 1, maxLength: 8 }),
        fc.constantFrom(1e-200, 1, 1e200),
        isFair,
      ),
      { seed: 5, numRuns: 30 },
    );
  });

  test("does not round 1000:501 to 1:1", () => {
    const { lanes, queue, serve } = schedule([1000, 501]);
    for (const lane of lanes) queue.wake(lane);
    expect(serve(150_100)).toEqual([100_000, 50_100]);
  });

  test("gives a waking lane no credit for its idle time", () => {
    const { lanes, queue, serve } = schedule([1, 1]);
    queue.wake(lanes[0]);
    serve(10_000);
    queue.wake(lanes[1]);
    expect(serve(101)).toEqual([50, 51]);
  });

  test("does not forget what a lane has had when it empties", () => {
    const { lanes, queue, serve } = schedule([10, 1]);
    let light = 0;
    for (const lane of lanes) queue.wake(lane);
    for (let i = 0; i < 1100; i++) {
      light += serve(1)[1];
      queue.rest(lanes[1]);
      queue.wake(lanes[1]);
    }
    expect(light).toBe(100);
  });

  test("is still exact after far more than 2^53 of virtual time", () => {
    const { lanes, queue, serve } = schedule([3, 1]);
    queue.wake(lanes[1]);
    serve(10_000, 1e15);
    serve(1);
    queue.wake(lanes[0]);
    expect(serve(4001)).toEqual([3001, 1000]);
  });
});

describe("a mailbox with lanes", () => {
  async function backlogged(options, messages) {
    const staged = stage();
    const ref = await staged.spawn({ receive: gated, ...options });
    await ref.tell({ lane: "blocker", id: 0 });
    await staged.gate.arrived();
    for (const message of messages) await ref.tell(message);
    return { ...staged, ref };
  }
  const many = (lane, count) => range(count).map((id) => ({ lane, id }));
  const lanes = { by: "lane", weights: { heavy: 30, light: 5 } };

  test("serves backlogged lanes by weight, each in order, with unlisted values at the default", async () => {
    const { ref, gate } = await backlogged(
      { lanes },
      ["light", "new", "heavy"].flatMap((lane) => many(lane, 3000)),
    );
    expect(ref.stats().lanes).toMatchObject({ heavy: { queued: 3000, done: 0 }, new: { queued: 3000 } });
    gate.open();
    await ref.flush();
    const seen = (await seenBy(ref)).slice(1);
    for (const [lane, share] of Object.entries({ heavy: 3000, new: 1000, light: 500 })) {
      expect(
        Math.abs(seen.slice(0, 4500).filter((message) => message.lane === lane).length - share),
      ).toBeLessThanOrEqual(2);
      expect(seen.filter((message) => message.lane === lane)).toEqual(many(lane, 3000));
    }
  });

  test("bounds each lane apart, and values past `max` share one", async () => {
    const options = { lanes: { ...lanes, max: 2 }, mailbox: { messages: 2 } };
    const { ref } = await backlogged(options, [
      ...many("heavy", 2),
      ...many("x".repeat(200), 2),
      { lane: "y" },
      {},
    ]);
    expect(["heavy", "light", "z", "blocker"].map((lane) => ref.tryTell({ lane }))).toEqual([
      "full",
      "ok",
      "full",
      "ok",
    ]);
    expect(Object.keys(ref.stats().lanes)).toEqual([
      "heavy",
      "light",
      "*",
      "blocker",
      expect.stringMatching(/^x+~/),
    ]);
  });

  test("an urgent message is next, however long the other lane is", async () => {
    const receive = (message, { state, ctx }) => {
      state.seen.push(message.lane);
      if (message.id === 500) ctx.self.tryTell({ lane: "heavy" });
    };
    const ref = await stage().spawn({ lanes, receive });
    for (const message of many("light", 2000)) ref.tryTell(message);
    await ref.flush();
    expect((await seenBy(ref)).indexOf("heavy")).toBe(501);
  });

  test("a retry holds up its own lane, and no other", async () => {
    const receive = ({ lane, id }, { state, gates }) => {
      if (lane === "light" && gates[0].words[1] === 0) throw new Error("down");
      state.seen.push(`${lane} ${id}`);
    };
    const { spawn, gate } = stage();
    const ref = await spawn({ lanes, receive, retry: { attempts: Infinity, minMs: 1, maxMs: 2 } });
    for (const message of many("light", 2)) await ref.tell(message);
    await ref.ask({ lane: "heavy", id: 0 });
    gate.open();
    await ref.flush();
    expect(await seenBy(ref)).toEqual(["heavy 0", "light 0", "light 1"]);
  });

  test("a blocked key's backlog holds up no other lane", async () => {
    const receive = ({ lane }, { gates }) => lane === "heavy" || gates[0].pass();
    const ref = await stage().spawn({ lanes, receive, key: "key", concurrency: 2 });
    for (const _ of range(1100)) await ref.tell({ lane: "light", key: 1 });
    await expect.poll(() => ref.stats().inFlight, { timeout: 10_000 }).toBe(1025);
    expect(await ref.ask({ lane: "heavy", key: 2 })).toBe(true);
  });

  test("senders on several threads agree on the lanes, with keys and workers", async () => {
    const { spawn } = stage();
    const receive = ({ lane, key, n }, { state }) => {
      if ((state[`${lane} ${key}`] ?? -1) >= n) throw new Error("out of order");
      state[`${lane} ${key}`] = n;
    };
    const ref = await spawn({
      lanes,
      receive,
      key: "key",
      workers: 2,
      concurrency: 4,
      mailbox: { messages: 8 },
    });
    const send = async (from, { data }) => {
      for (let n = 0; n < 4000; n++)
        await data.tell({ lane: `t${(n * (from * 2 + 1)) % 20}`, key: from * 7 + (n % 7), n });
      await data.flush();
    };
    await Promise.all([0, 1].map(async (from) => (await spawn({ receive: send, data: ref })).ask(from)));
    expect(range(20).map((i) => ref.stats().lanes[`t${i}`].done)).toEqual(range(20).map(() => 400));
  });

  test.each([
    { weights: {} },
    { by: "a", weights: [] },
    { by: "a", weights: { x: 0 } },
    { by: "a", weights: { x: Infinity } },
  ])("refuses %j", async (bad) => {
    await expect(stage().spawn({ lanes: bad })).rejects.toEqual(coded("ERR_INVALID_OPTION"));
  });
});

test("an empty lane goes to a new value, and its earlier count to the shared lane", async () => {
  const { spawn, gate } = stage();
  const receive = ({ tenant, wait }, { state, gates }) =>
    wait ? gates[0].pass() : void state.seen.push(tenant);
  const ref = await spawn({ receive, lanes: { by: "tenant", max: 3 } });
  for (const n of range(10)) await ref.ask({ tenant: `gone-${n}` });
  await ref.flush();
  await Promise.all([ref.tell({ tenant: "noisy", wait: true }), gate.arrived()]);
  for (const _ of range(100)) await ref.tell({ tenant: "noisy" });
  await ref.tell({ tenant: "quiet" });
  expect(ref.stats().lanes).toMatchObject({
    noisy: { queued: 100, done: 0 },
    quiet: { queued: 1, done: 0 },
    "*": { done: 9 },
  });
  gate.open();
  await ref.flush();
  expect((await seenBy(ref)).indexOf("quiet")).toBeLessThan(12);
});

test("a value stays in the shared lane while it has mail there, whichever thread sends the next", async () => {
  const { spawn, gates } = stage();
  const receive = async ({ tenant, n, gate }, { state, gates }) => {
    await gates[gate]?.pass();
    state.seen.push(`${tenant}${n}`);
  };
  const ref = await spawn({ receive, lanes: { by: "tenant", max: 1 } });
  const other = await spawn({ receive: (message, { data }) => data.tell(message), data: ref });
  await Promise.all([ref.tell({ tenant: "a", n: 0, gate: 0 }), gates[0].arrived()]);
  for (const n of range(5)) await ref.tell({ tenant: "b", n, gate: 1 });
  gates[0].open();
  await gates[1].arrived();
  await ref.tell({ tenant: "b", n: 5 });
  await other.ask({ tenant: "b", n: 6 });
  await ref.tell({ tenant: "c", n: 0 });
  expect(ref.stats().lanes).toMatchObject({ "*": { queued: 6 }, c: { queued: 1 } });
  gates[1].open();
  expect((await seenBy(ref)).filter((name) => name[0] === "b")).toEqual(range(7).map((n) => `b${n}`));
});

test("a value stays in the shared lane for another thread, however many values have come after it", async () => {
  const { spawn, gates } = stage();
  const receive = async ({ tenant, n, gate }, { state, gates }) => {
    await gates[gate]?.pass();
    if (tenant === "b") state.seen.push(n);
  };
  const ref = await spawn({ receive, lanes: { by: "tenant", max: 1 } });
  const other = await spawn({ receive: (message, { data }) => data.tell(message), data: ref });
  await Promise.all([ref.tell({ tenant: "a", gate: 0 }), gates[0].arrived()]);
  for (const n of range(20)) await ref.tell({ tenant: "b", n, gate: 1 });
  for (const n of range(200)) await ref.tell({ tenant: `once-${n}` });
  gates[0].open();
  await gates[1].arrived();
  await other.ask({ tenant: "b", n: 20 });
  gates[1].open();
  await other.ask({ tenant: "c" });
  await ref.ask({ tenant: "b", n: 21 });
  await expect.poll(() => ref.stats().queued).toBe(0);
  expect(await seenBy(ref)).toEqual(range(22));
});

test("a value stays in the shared lane while a message of its is held there, though later ones are done", async () => {
  const { spawn, gates } = stage();
  const ref = await spawn({
    receive: ({ gate }, { gates }) => gates[gate]?.pass(),
    lanes: { by: "tenant", max: 1 },
    key: "tenant",
    concurrency: 4,
  });
  const first = ref.ask({ tenant: "a", gate: 0 });
  await Promise.all([ref.tell({ tenant: "b", gate: 1 }), gates[0].arrived(), gates[1].arrived()]);
  for (const n of range(10)) await ref.ask({ tenant: `once-${n}` });
  gates[0].open();
  await first;
  await ref.tell({ tenant: "b" });
  expect(Object.keys(ref.stats().lanes)).toEqual(["*", "a"]);
});

test("values leave the shared lane as it moves, though a busy one keeps it from being empty", async () => {
  const { spawn, gates } = stage();
  const ref = await spawn({
    receive: ({ gate }, { gates }) => gates[gate]?.pass(),
    lanes: { by: "tenant", max: 4 },
    mailbox: { messages: 4096 },
  });
  await Promise.all([ref.tell({ tenant: "first", gate: 0 }), gates[0].arrived()]);
  for (const n of range(3000)) await ref.tell({ tenant: `once-${n}` });
  await ref.tell({ tenant: "busy", gate: 1 });
  gates[0].open();
  await gates[1].arrived();
  await ref.tell({ tenant: "new" });
  expect(ref.stats().lanes.new).toMatchObject({ queued: 1 });
  for (const gate of [undefined, undefined, 2]) await ref.tell({ tenant: "busy", gate });
  gates[1].open();
  await gates[2].arrived();
  for (const tenant of ["busy", "once-7"]) await ref.tell({ tenant });
  expect(ref.stats().lanes).toMatchObject({ "*": { queued: 1 }, "once-7": { queued: 1 } });
});

test.each([
  {},
  { key: "tenant", workers: 2, concurrency: 4 },
  { mailbox: { messages: 1, overflow: "spill" } },
])("each sender's order holds while lanes change hands, with %j", async (options) => {
  const { spawn } = stage({ dataDir: scratch() });
  const next = new Int32Array(new SharedArrayBuffer(4 * 3 * 12));
  const receive = ({ from, tenant, n }, { data }) =>
    Atomics.add(data, from * 12 + tenant, 1) === n || undefined.field;
  const ref = await spawn({
    receive,
    data: next,
    lanes: { by: "tenant", max: 4 },
    mailbox: { messages: 4 },
    ...options,
  });
  const send = async (from, { data }) => {
    const counts = new Array(12).fill(0);
    for (let i = 0, seed = from + 1; i < 6000; i++) {
      seed = (Math.imul(seed, 1103515245) + 12345) >>> 0;
      const tenant = (seed >>> 16) % 12;
      for (let run = (seed >>> 8) % 3; run >= 0; run--) data.tell({ from, tenant, n: counts[tenant]++ });
      if (seed % 5 === 0) await data.flush();
    }
    await data.flush();
  };
  await Promise.all(range(3).map(async (from) => (await spawn({ receive: send, data: ref })).ask(from)));
  expect(ref.stats()).toMatchObject({ dead: 0, done: next.reduce((sum, count) => sum + count) });
});
