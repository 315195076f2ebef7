import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { trace } from "@opentelemetry/api";
import { MeterProvider, MetricReader } from "@opentelemetry/sdk-metrics";
import { createSystem } from "ringstage";
import { observeMetrics, tracing } from "ringstage/otel";
import { expect, onTestFinished, test } from "vitest";
import hop from "./telemetry/hop.js";
import { provider } from "./telemetry/setup.js";

test("a handler's span is a child of its sender's, whichever way the message went", async () => {
  const dataDir = mkdtempSync(join(tmpdir(), "ringstage-otel-"));
  onTestFinished(() => rmSync(dataDir, { recursive: true }));
  process.env.SPANS_FILE = join(dataDir, "spans");
  const system = createSystem({
    log: false,
    dataDir,
    tracing: tracing({ setup: new URL("./telemetry/setup.js", import.meta.url) }),
  });
  const spawn = (name, options) => system.spawn(hop, { name, thread: "shared", ...options });
  const topic = system.topic([await spawn("left"), await spawn("right", { thread: "main" })]);
  const first = await spawn("first", { args: topic, thread: "own" });
  const [tight, spilling] = [
    await spawn("tight", { mailbox: { messages: 1 } }),
    await spawn("spilling", { thread: "main", mailbox: { messages: 1, overflow: "spill" } }),
  ];
  const batched = await spawn("batched", { batch: { max: 2, maxWaitMs: 60_000 } });
  const within = (name, send) =>
    trace.getTracer("test").startActiveSpan(name, (span) => send().finally(() => span.end()));

  await within("ask", () => first.ask(1));
  await within("delay", () => tight.tell("fail", { delayMs: 1 }));
  await tight.flush().catch(() => {});
  await Promise.all(
    [1, 2, 3, 4, 5].map((n) => within(`tell ${n}`, () => Promise.all([tight.tell(n), spilling.tell(n)]))),
  );
  for (const n of [1, 2]) await within(`member ${n}`, () => batched.tell(n));
  await tight.ask("untraced");
  const { actors } = await system.drain();
  await provider.forceFlush();

  const spans = readFileSync(process.env.SPANS_FILE, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const nameOf = (id) => spans.find((span) => span.id === id)?.name;
  const of = (actor) => spans.filter(({ name }) => name === `process ${actor}`);
  const parents = (actor) => of(actor).map(({ parent }) => nameOf(parent));
  const tells = [1, 2, 3, 4, 5].map((n) => `tell ${n}`);
  expect(["first", "left", "right", "tight", "spilling", "batched"].map(parents)).toEqual([
    ["ask"],
    ["process first"],
    ["process first"],
    ["delay", ...tells, undefined],
    tells,
    ["member 1"],
  ]);
  expect([of("batched")[0].links.map(nameOf), of("tight")[0].status]).toEqual([
    ["member 2"],
    { code: 2, message: "failed" },
  ]);
  expect(actors.spilling.spilled).toBeGreaterThan(0);
});

test("metrics are read when the SDK collects, until they are stopped", async () => {
  const reader = new (class extends MetricReader {
    async onForceFlush() {}
    async onShutdown() {}
  })();
  await using system = createSystem({ log: false });
  const stop = observeMetrics(system, new MeterProvider({ readers: [reader] }));
  const ref = await system.spawn(hop, { name: "a" });
  const points = async (name) => {
    const { resourceMetrics, errors } = await reader.collect();
    expect(errors).toEqual([]);
    const metric = resourceMetrics.scopeMetrics[0].metrics.find(
      ({ descriptor }) => descriptor.name === `ringstage.${name}`,
    );
    return metric.dataPoints.map(({ value, attributes }) => ({ value, ...attributes }));
  };
  await Promise.allSettled([ref.ask(1), ref.ask(2), ref.ask("fail")]);
  expect(await points("actor.messages")).toEqual(
    expect.arrayContaining([
      { actor: "a", outcome: "done", value: 2 },
      { actor: "a", outcome: "failed", value: 1 },
    ]),
  );
  expect(
    (await points("actor.handler_time")).map(({ percentile, value }) => [percentile, value > 0]),
  ).toEqual([
    ["p50", true],
    ["p95", true],
    ["p99", true],
  ]);
  expect(
    (await points("thread.utilization")).map(({ kind, value }) => [kind, value > 0 && value <= 1]),
  ).toEqual([
    ["main", true],
    ["own", true],
  ]);
  stop();
  await ref.ask(3);
  expect(await points("actor.messages")).not.toContainEqual({ actor: "a", outcome: "done", value: 3 });
});
