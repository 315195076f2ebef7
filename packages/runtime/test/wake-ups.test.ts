import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { range, stage } from "./stage.js";

/** It can leave its thread stuck in a timer, where the loop does not know of it. */
function receive(message, { ctx, gates }) {
  if (message === "stick") setTimeout(() => gates[1].passBlocking());
  if (message === "block") gates[0].passBlocking();
  if (message === "wait") return gates[0].pass();
  return ctx.index;
}

/** Asks one at a time until a thousand asks in a row have gone to one worker, and returns its index. */
async function settleOnOne(ref) {
  let [last, run] = [-1, 0];
  for (let asks = 0; run < 1000 && asks < 200_000; asks++) {
    await setImmediate();
    const index = await ref.ask("who");
    [last, run] = [index, index === last ? run + 1 : 0];
  }
  expect(run).toBe(1000);
  return last;
}

test("messages that come one at a time stay with one worker", async () => {
  const ref = await stage().spawn({ receive, workers: 4 });
  expect(range(4)).toContain(await settleOnOne(ref));
});

test.each([
  ["block", {}],
  ["wait", {}],
  ["block", { thread: "shared" }],
])("8 jobs that %s start on 8 workers after many quick ones, with %j", async (message, options) => {
  const { spawn, gate } = stage();
  const ref = await spawn({ receive, workers: 8, ...options });
  for (let i = 0; i < 200_000; i++) await ref.tell("quick");
  await settleOnOne(ref);
  for (const _ of range(8)) ref.tryTell(message);
  await gate.arrived(8);
  expect(ref.stats()).toMatchObject({ queued: 0, inFlight: 8 });
});

test("a message reaches the one idle worker while the sender and all the others are stuck", async () => {
  const { spawn, gates } = stage();
  const ref = await spawn({ receive, workers: 4 });
  await settleOnOne(ref);
  const stuck = new Set();
  for (const count of [1, 2, 3]) {
    stuck.add(await ref.ask("stick"));
    await gates[1].arrived(count);
  }
  ref.tryTell("block");
  expect(Atomics.wait(gates[0].words, 0, 0, 20_000)).not.toBe("timed-out");
  expect(stuck.size).toBe(3);
});

test("work in a second lane starts while a worker is busy with the first", async () => {
  const { spawn, gate } = stage();
  const blocks = ({ blocks }, { gates }) => void (blocks && gates[0].passBlocking());
  const ref = await spawn({ receive: blocks, workers: 3, lanes: { by: "tenant" } });
  for (let i = 0; i < 20_000; i++) await ref.ask({ tenant: i % 3 });
  for (const tenant of range(3)) ref.tryTell({ tenant, blocks: true });
  await gate.arrived(3);
  expect(ref.stats().inFlight).toBe(3);
});

test("the workers that a scale leaves get the messages of those that it removed", async () => {
  const ref = await stage().spawn({ receive, workers: 4 });
  await settleOnOne(ref);
  await ref.scale(2);
  expect(await settleOnOne(ref)).toBeLessThan(2);
  await ref.scale(1);
  expect(await settleOnOne(ref)).toBe(0);
});

test("room that is too small for one thread's message goes to another thread", async () => {
  const { spawn, gates } = stage();
  const to = await spawn({
    receive: ({ gate }, { gates }) => gates[gate].pass(),
    mailbox: { bytes: 4096 },
  });
  const pass = (message, { data }) => data.tell(message);
  const [large, small] = await Promise.all(range(2).map(() => spawn({ receive: pass, data: to })));
  const message = (gate, size) => ({ gate, text: "x".repeat(size) });
  await to.tell(message(0, 0));
  await gates[0].arrived();
  await to.tell(message(1, 1000));
  await to.tell(message(1, 2800));
  const sent = [large.ask(message(2, 3000)), small.ask(message(2, 800))];
  while (large.stats().inFlight + small.stats().inFlight < 2) await setImmediate();
  gates[0].open();
  await sent[1];
  expect(to.stats().queued).toBe(2);
  for (const gate of gates) gate.open();
  await sent[0];
});
