import { anything, fields } from "@ringstage/base";
import { fileUrl, ownFile, type Tracing } from "#api";
import tracer from "./tracer.js";

export { observeMetrics } from "./metrics.js";

const optionsRule = fields({ setup: anything });

/**
 * The `tracing` option of `createSystem`. Each attempt becomes a span, which is a child of the span that sent its message.
 * Every thread needs an SDK of its own: `setup` is a file that registers one, which each imports as it starts.
 *
 * @example
 * import "./telemetry.js";
 * const system = createSystem({ tracing: tracing({ setup: new URL("./telemetry.js", import.meta.url) }) });
 */
export function tracing(options: { setup?: URL | string } = {}): Tracing {
  optionsRule(options, "options");
  const example = 'new URL("./telemetry.js", import.meta.url)';
  const setup = options.setup === undefined ? undefined : fileUrl(options.setup, "tracing", example);
  return { url: ownFile(() => require.resolve("./tracer.cjs")), setup, tracer };
}
