// Registers the real SDK on whichever thread imports it. Spans go to a file, in batches that only a flush sends.
import { appendFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { BatchSpanProcessor, NodeTracerProvider } from "@opentelemetry/sdk-trace-node";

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

export const provider = new NodeTracerProvider({
  spanProcessors: [new BatchSpanProcessor(exporter, { scheduledDelayMillis: 600_000 })],
});
provider.register();
