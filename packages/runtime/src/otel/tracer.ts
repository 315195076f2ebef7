import { context, propagation, ROOT_CONTEXT, SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import type { Carrier, Tracer } from "../contract/tracing.js";
import { asError } from "../settle/errors.js";

interface Flushable {
  getDelegate?(): Flushable;
  forceFlush?(): Promise<void>;
}

const spans = trace.getTracer("ringstage");

/** Each thread has a copy of its own, which uses the SDK that was registered there. */
const tracer: Tracer = {
  capture() {
    const carrier: Carrier = {};
    propagation.inject(context.active(), carrier);
    for (const _ in carrier) return carrier;
    return undefined;
  },

  run({ actor, id, attempt, batch, carriers }, handler, began) {
    const [parent = ROOT_CONTEXT, ...others] = carriers.map((carrier) =>
      propagation.extract(ROOT_CONTEXT, carrier),
    );
    const attributes = {
      "messaging.system": "ringstage",
      "messaging.operation.type": "process",
      "messaging.destination.name": actor,
      "messaging.message.id": id,
      "messaging.batch.message_count": batch,
      "ringstage.attempt": attempt,
    };
    const links = others
      .flatMap((other) => trace.getSpanContext(other) ?? [])
      .map((linked) => ({ context: linked }));
    const span = spans.startSpan(`process ${actor}`, { kind: SpanKind.CONSUMER, attributes, links }, parent);
    began((failure) => {
      if (failure !== undefined) {
        const error = asError(failure.thrown);
        span.recordException(error);
        span.setStatus({ code: SpanStatusCode.ERROR, message: error.message });
      }
      span.end();
    });
    return context.with(trace.setSpan(parent, span), handler);
  },

  async flush() {
    await (trace.getTracerProvider() as Flushable).getDelegate?.().forceFlush?.();
  },
};

export default tracer;
