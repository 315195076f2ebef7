import { once } from "node:events";
import { expect, test } from "vitest";
import { coded, range, stage } from "./stage.js";

/** Tells its log about each batch. */
async function logged(options) {
  const staged = stage();
  const log = await staged.spawn({
    thread: "main",
    receive: (entry, { state }) => void state.seen.push(entry),
  });
  const receiveBatch = (batch, { data }) => data.tell([batch.trigger, ...batch]);
  const ref = await staged.spawn({ receiveBatch, data: log, ...options });
  return { ...staged, ref, batches: async () => (await log.ask("state")).seen };
}
const FOREVER = 600_000;

test("a batch closes on its count, and the tail leaves on the drain", async () => {
  const { ref, batches } = await logged({ batch: { max: 3, maxWaitMs: FOREVER } });
  for (const n of range(8)) await ref.tell(n);
  expect((await ref.stop()).batches).toEqual({ count: 2, bytes: 0, time: 0, pressure: 0, drain: 1 });
  expect(await batches()).toEqual([
    ["count", 0, 1, 2],
    ["count", 3, 4, 5],
    ["drain", 6, 7],
  ]);
});

test("the tail leaves on a timer, counted from the oldest message", async () => {
  const { ref, batches } = await logged({ batch: { maxWaitMs: 300 } });
  const began = performance.now();
  for (const n of range(3)) ref.tell(n);
  await ref.flush();
  expect(performance.now() - began).toBeGreaterThan(295);
  expect([await batches(), ref.stats().batches.time]).toEqual([[["time", 0, 1, 2]], 1]);
});

test.each([
  ["bytes", { batch: { maxBytes: 2500, maxWaitMs: FOREVER } }],
  ["pressure", { batch: { maxWaitMs: FOREVER }, mailbox: { messages: 2 } }],
])("a batch closes on %s, and stays within the bound", async (trigger, options) => {
  const { ref, batches } = await logged(options);
  for (const _ of range(5)) await ref.tell("x".repeat(1000));
  expect((await ref.stop()).batches[trigger]).toBe(2);
  expect((await batches()).map(([why, ...members]) => [why, members.length])).toEqual([
    [trigger, 2],
    [trigger, 2],
    ["drain", 1],
  ]);
});

test("a batch comes from one lane, which is charged for each message", async () => {
  const receiveBatch = async (batch, { data, gates }) => {
    await gates[0].pass();
    await data.tell([...batch].map(({ lane }) => lane).join(""));
  };
  const { ref, gate, batches } = await logged({
    receiveBatch,
    batch: { max: 10 },
    lanes: { by: "lane", weights: { a: 3, b: 1 } },
  });
  await ref.tell({ lane: "c" });
  await gate.arrived();
  for (const n of range(2000)) await ref.tell({ lane: "ab"[n % 2] });
  gate.open();
  await ref.flush();
  const all = (await batches()).slice(1);
  expect(new Set(all)).toEqual(new Set(["a".repeat(10), "b".repeat(10)]));
  expect(all.slice(0, 100).filter((lanes) => lanes[0] === "a")).toHaveLength(75);
});

test("a batch holds its keys", async () => {
  const receiveBatch = async (batch, { state }) => {
    const keys = [...batch].map(({ key }) => key);
    if (keys.some((key) => state[`busy ${key}`])) throw new Error("two batches hold one key");
    for (const key of keys) state[`busy ${key}`] = true;
    await new Promise((resolve) => setImmediate(resolve));
    for (const { key, n } of batch) {
      if ((state[key] ?? -1) >= n) throw new Error("out of order");
      Object.assign(state, { [key]: n, [`busy ${key}`]: false });
    }
  };
  const ref = await stage().spawn({
    receiveBatch,
    key: "key",
    workers: 2,
    concurrency: 4,
    batch: { max: 3 },
  });
  for (const n of range(5000)) await ref.tell({ key: (n * n) % 41, n });
  await ref.flush();
  expect(ref.stats().done).toBe(5000);
});

test.each(["throw", "exit"])(
  "after a %s it retries with the same members and id, then each is dead-lettered",
  async (how) => {
    const receiveBatch = async (batch, { data }, { id, attempt }) => {
      await data.ask({
        id,
        attempt,
        members: [...batch].map(({ n }) => n),
        ids: [0, 1, 2].map((i) => batch.idAt(i)),
      });
      if (batch.at(0).n === 0) throw batch.at(-1).how === "exit" ? process.exit(1) : new Error("no");
    };
    const { ref, batches, letters } = await logged({
      receiveBatch,
      batch: { max: 3, maxWaitMs: FOREVER },
      retry: { attempts: 2, minMs: 1 },
    });
    const sends = [
      ref.tell({ n: 0 }),
      ref.ask({ n: 1 }),
      ref.tell({ n: 2, how }),
      ref.ask({ n: 3 }),
      ref.tell({ n: 4 }),
      ref.tell({ n: 5 }),
    ];
    expect((await Promise.allSettled(sends)).map(({ status }) => status[0]).join("")).toBe("frffff");
    const [first, second, third] = await batches();
    expect([first.members, second, third.members]).toEqual([[0, 1, 2], { ...first, attempt: 2 }, [3, 4, 5]]);
    const dead = await letters();
    expect(dead).toMatchObject([0, 2].map((n) => ({ id: first.ids[n], attempts: 2, mayHaveRun: true })));
  },
);

test("a halt keeps the batch whole", async () => {
  const receiveBatch = (batch, { data, gates }) =>
    gates[0].words[1] === 0 ? Promise.reject(new Error("down")) : data.tell([...batch]);
  const { ref, gate, system, batches } = await logged({
    receiveBatch,
    batch: { max: 2, maxWaitMs: FOREVER },
    retry: { exhausted: "halt" },
  });
  for (const n of range(4)) ref.tell(n);
  await once(system, "halt");
  gate.open();
  await ref.resume();
  await ref.flush();
  expect(await batches()).toEqual([
    [0, 1],
    [2, 3],
  ]);
});

test("a batch cannot be read after its handler, and `batch` needs receiveBatch", async () => {
  const { spawn } = stage();
  const receiveBatch = (batch, { state }) => {
    state.last?.at(0);
    state.last = batch;
  };
  const ref = await spawn({ receiveBatch });
  await ref.ask(1);
  await expect(ref.ask(2)).rejects.toEqual(coded("ERR_CLOSED"));
  await expect(spawn({ batch: { max: 5 } })).rejects.toEqual(coded("ERR_INVALID_OPTION"));
});

test("a message that did not fit in one batch leaves in the next, on its own timer", async () => {
  const { ref } = await logged({ batch: { maxBytes: 1000, maxWaitMs: 400 } });
  await ref.tell("x".repeat(600));
  while (ref.stats().queued > 0) await new Promise((resolve) => setImmediate(resolve));
  await ref.tell("y".repeat(600));
  await ref.flush();
  expect(ref.stats().done).toBe(2);
});
