// Registers the real SDK on whichever thread imports it. Spans go to a file, in batches that only a flush sends.
import { appendFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { context, propagation, trace } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { W3CTraceContextPropagator } from "@opentelemetry/core";
import { BatchSpanProcessor, TracerProvider } from "@opentelemetry/sdk-trace";

const exporter = {
  async export(spans, done) {
    await setTimeout(Number(process.env.EXPORT_MS ?? 0));
    for (const span of spans) {
      const { name, parentSpanContext, links, status, attributes } = span;
      const line = {
        name,
        id: span.spanContext().spanId,
        parent: parentSpanContext?.spanId,
        links: links.map(({ context }) => context.spanId),
        status,
        attributes,
      };
      appendFileSync(process.env.SPANS_FILE, `${JSON.stringify(line)}\n`);
    }
    done({ code: 0 });
  },
  async shutdown() {},
};

export const provider = new TracerProvider({
  spanProcessors: [new BatchSpanProcessor({ exporter, scheduledDelayMillis: 600_000 })],
});
context.setGlobalContextManager(new AsyncLocalStorageContextManager());
propagation.setGlobalPropagator(new W3CTraceContextPropagator());
trace.setGlobalTracerProvider(provider);
