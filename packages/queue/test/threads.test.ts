import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { createQueue, EMPTY } from "@ringstage/queue";
import { Arena } from "@ringstage/queue/memory";
import { describe, expect, onTestFinished, test } from "vitest";

function start(file, queue, data) {
  const worker = new Worker(new URL(`./workers/${file}.js`, import.meta.url), {
    workerData: { handle: queue.handle, ...data },
  });
  queue.watch(worker);
  return worker;
}

async function consumer(queue, data) {
  const worker = start("end", queue, { role: "consumer", ...data });
  await once(worker, "message");
  return { seen: once(worker, "message").then(([seen]) => seen) };
}

const range = (length) => Array.from({ length }, (_, i) => i);

describe.each([
  ["spsc", 1],
  ["mpmc", 1],
  ["mpmc", 3],
] as const)("%s with %i at each end", (kind, threads) => {
  test.each([
    ["sync", { messages: 2 }, 10, 5000],
    ["async", { messages: 2 }, 10, 5000],
    ["sync", {}, 300, 50_000],
    ["async", { bytes: 60_000 }, 20_000, 3000],
  ])("%s, %j: each message arrives once, whole and in order", async (mode, options, maxPadding, count) => {
    const queue = createQueue({ kind, ...options });
    const consumers = await Promise.all(range(threads).map(() => consumer(queue, { mode, maxPadding })));
    await Promise.all(
      range(threads).map((id) =>
        once(start("end", queue, { role: "producer", mode, id, count, maxPadding }), "exit"),
      ),
    );
    queue.close();
    const seen = await Promise.all(consumers.map(({ seen }) => seen));
    for (const id of range(threads)) {
      const shares = seen.map((messages) =>
        messages.filter(([producer]) => producer === id).map(([, n]) => n),
      );
      for (const share of shares) expect(share.every((n, i) => i === 0 || n > share[i - 1])).toBe(true);
      expect(shares.flat().sort((a, b) => a - b)).toEqual(range(count));
    }
  });
});

test("a second producer or consumer on spsc throws, until the first has exited", async () => {
  const queue = createQueue({ kind: "spsc" });
  const first = await consumer(queue, { mode: "sync" });
  await once(start("end", queue, { role: "producer", mode: "sync", id: 0, count: 1 }), "exit");
  queue.pushSync([0, 1, ""]);
  const [error] = await once(
    start("end", queue, { role: "producer", mode: "sync", id: 1, count: 1 }),
    "error",
  );
  expect(error).toMatchObject({
    code: "ERR_INVALID_OPTION",
    message: expect.stringContaining("already has a producer"),
  });
  queue.close();
  expect(await first.seen).toHaveLength(2);

  const other = createQueue({ kind: "spsc" });
  other.tryPop();
  const [second] = await once(start("end", other, { role: "consumer", mode: "sync" }), "error");
  expect(second.message).toContain("already has a consumer");
});

describe.each(["spsc", "mpmc"] as const)("%s, when a watched thread dies at each step", (kind) => {
  const pagesInUse = ({ handle }) => {
    if (kind === "spsc") return [1, 0];
    const { chunks, blobs } = new Arena(handle.ring.arena, 0);
    return [chunks.shared().length, blobs.count()];
  };

  test.each([10, 2000, 10_000])(
    "of a push of %i bytes, it is whole or absent, and nothing leaks",
    async (length) => {
      const outcomes = new Set();
      for (let step = 1, code = 7; code === 7; step++) {
        const queue = createQueue({ kind });
        const value = "x".repeat(length);
        const first = queue.pop();
        [code] = await once(start("dying", queue, { step, value }), "exit");
        await queue.push("next");
        const arrived = (await first) === value;
        outcomes.add(arrived);
        expect([arrived ? await queue.pop() : await first, queue.tryPop(), queue.size]).toEqual([
          "next",
          EMPTY,
          0,
        ]);
        expect(pagesInUse(queue)).toEqual([1, 0]);
      }
      expect(outcomes).toEqual(new Set([false, true]));
    },
  );

  test("of a pop, no other message is touched, and a waiting push goes on", async () => {
    for (let step = 1, code = 7; code === 7; step++) {
      const queue = createQueue({ kind, messages: 2 });
      const large = "x".repeat(10_000);
      queue.tryPushMany([large, "second"]);
      const third = queue.push("third");
      [code] = await once(start("dying", queue, { step }), "exit");
      const rest = [];
      while (rest.at(-1) !== "third") rest.push(await queue.pop());
      await third;
      expect(rest.filter((value) => value !== large)).toEqual(["second", "third"]);
      expect(pagesInUse(queue)).toEqual([1, 0]);
    }
  });
});

test.each(["sync", "async"])(
  "a message gets past %s consumers that were woken and are stuck",
  async (mode) => {
    const queue = createQueue();
    const workers = range(4).map((id) => start("sticking", queue, { mode, id }));
    onTestFinished(() => Promise.all(workers.map((worker) => worker.terminate())));
    let answered = (_id) => {};
    for (const worker of workers) worker.on("message", (id) => answered(id));
    const ask = (message) =>
      new Promise((resolve) => {
        answered = resolve;
        queue.tryPush(message);
      });
    const takers = [];
    for (const _ of workers) {
      // Enough to make the consumers compete, and to make their jobs count as quick.
      for (let i = 0; i < 2000; i++) await ask("who");
      takers.push(await ask("stick"));
    }
    expect(takers.sort()).toEqual(range(4));
  },
);
