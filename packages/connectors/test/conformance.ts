// What every source must do. `open(leaseSeconds)` makes an empty queue, and returns:
//   source()       a new source on it
//   send(values)   adds messages
//   sendRaw(text)  adds one that is not JSON, if the queue can hold such a thing
//   size()         how many messages it holds, acknowledged ones aside, if it can say
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { createSystem, defineActor } from "ringstage";
import { expect, onTestFinished, test } from "vitest";

const SHORT_LEASE_SECONDS = 4;
export const range = (length) => Array.from({ length }, (_, i) => i);
export const eventually = (read) => expect.poll(read, { timeout: 30_000 });
const sorted = (numbers) => numbers.toSorted((a, b) => a - b);

/** Streams a source to a handler. `seen` has each message that reached it. */
export async function consume(source, { handle, system: options, ...streamOptions } = {}) {
  const system = createSystem({ log: false, ...options });
  onTestFinished(() => system.drain({ timeoutMs: 0 }));
  const seen = [];
  const receive = (message) => seen.push(message) && handle?.(message);
  const ref = await system.spawn(
    defineActor(import.meta.url, () => ({ receive })),
    { thread: "main" },
  );
  const stream = system.stream(source, { backoff: { minMs: 20 }, ...streamOptions });
  await stream.subscribe(ref);
  await stream.start();
  return { system, stream, seen };
}

function barrier() {
  const gate = {};
  const opened = new Promise((resolve) => Object.assign(gate, { open: resolve }));
  return Object.assign(gate, { handle: () => opened });
}

export function conforms(open, { ordered, largest, takesBack = true, leases = false, raw = false }) {
  test("it delivers and acknowledges every message once", async () => {
    const queue = await open(60);
    await queue.send(range(250));
    const { stream, seen } = await consume(queue.source());
    await eventually(() => stream.stats().acked).toBe(250);
    expect(ordered ? seen : sorted(seen)).toEqual(range(250));
    if (queue.size) await eventually(queue.size).toBe(0);
  });

  test("it waits on an empty queue, keeps text and the largest message whole, and stops at once", async () => {
    const queue = await open(60);
    const { stream, seen } = await consume(queue.source());
    const messages = [{ text: "<&'>\"\r\n東京 😀" }, "x".repeat(largest - 2)];
    for (const [i, message] of messages.entries()) {
      await queue.send([message]);
      await eventually(() => seen.length).toBe(i + 1);
    }
    expect(seen).toEqual(messages);
    expect(await stream.stop()).toMatchObject({ acked: 2, failures: { reads: 0, acks: 0 } });
  });

  test("under pressure the backlog stays in the queue, and what waits in the cache does not come twice", async () => {
    const queue = await open(SHORT_LEASE_SECONDS);
    await queue.send(range(70));
    const { handle, open: release } = barrier();
    const { stream, seen } = await consume(queue.source(), { handle, cache: { messages: 40 } });
    await eventually(() => stream.stats().underPressure).toBe(true);
    expect(stream.stats().pulled).toBeLessThanOrEqual(40);
    // A second reader would get whatever lapsed. Only the broker's own clock can bring that about.
    const rival = leases ? await consume(queue.source()) : { seen: [] };
    if (leases) await setTimeout(SHORT_LEASE_SECONDS * 1500);
    release();
    await eventually(() => seen.length + rival.seen.length).toBeGreaterThanOrEqual(70);
    expect(await stream.stop()).toMatchObject({ unacked: 0, abandoned: 0, lastError: undefined });
    expect(sorted([...seen, ...rival.seen])).toEqual(range(70));
  });

  test.runIf(takesBack)("a message that fails is handed back, and comes again", async () => {
    const queue = await open(60);
    await queue.send([7]);
    const failures = [new Error("once")];
    const { stream, seen } = await consume(queue.source(), {
      handle: () => failures.length > 0 && Promise.reject(failures.pop()),
    });
    await eventually(() => stream.stats()).toMatchObject({ acked: 1, handedBack: 1, lastError: undefined });
    expect(seen).toEqual([7, 7]);
  });

  test.runIf(takesBack)("what is unfinished at a deadline goes to the next reader", async () => {
    const queue = await open(60);
    await queue.send(range(5));
    const first = await consume(queue.source(), { handle: barrier().handle });
    await eventually(() => first.stream.stats().pulled).toBe(5);
    expect(await first.stream.stop({ timeoutMs: 0 })).toMatchObject({ handedBack: 5, lastError: undefined });
    const { seen } = await consume(queue.source());
    await eventually(() => sorted(seen)).toEqual(range(5));
  });

  test.runIf(raw)(
    "a message that cannot be decoded is kept as a dead letter, and the rest go on",
    async () => {
      const dataDir = mkdtempSync(join(tmpdir(), "ringstage-conformance-"));
      onTestFinished(() => rmSync(dataDir, { recursive: true }));
      const queue = await open(60);
      await queue.sendRaw("{oops");
      await queue.send([1]);
      const { system, stream, seen } = await consume(queue.source(), { system: { dataDir } });
      await eventually(() => stream.stats()).toMatchObject({ acked: 2, undecodable: 1 });
      const { value } = await system.deadLetters[Symbol.asyncIterator]().next();
      expect([seen, String(value.message), value.error.name]).toEqual([[1], "{oops", "SyntaxError"]);
    },
  );
}
