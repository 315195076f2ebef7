import { context, propagation, ROOT_CONTEXT, SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import { asError } from "@ringstage/base";
import type { Carrier, Tracer } from "#api";

/** Its code or its class, since the conventions want a value with few variants. */
function typeOf(error: NodeJS.ErrnoException): string {
  if (typeof error.code === "string") return error.code;
  return error.name === "Error" ? error.constructor.name : error.name;
}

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
      "messaging.operation.name": "process",
      "messaging.operation.type": "process",
      "messaging.destination.name": actor,
      "messaging.message.id": id,
      "messaging.batch.message_count": batch,
      "ringstage.attempt": attempt,
    };
    const links = others
      .flatMap((other) => trace.getSpanContext(other) ?? [])
      .map((linked) => ({ context: linked }));
    // Look the tracer up for each span. One from before the SDK was registered is dead if another copy of the API registered it.
    const spans = trace.getTracer("ringstage");
    const span = spans.startSpan(`process ${actor}`, { kind: SpanKind.CONSUMER, attributes, links }, parent);
    began((failure) => {
      if (failure !== undefined) {
        const error = asError(failure.thrown);
        span.setAttribute("error.type", typeOf(error));
        span.recordException(error);
        span.setStatus({ code: SpanStatusCode.ERROR, message: error.message });
      }
      span.end();
    });
    return context.with(trace.setSpan(parent, span), handler);
  },
};

export default tracer;
