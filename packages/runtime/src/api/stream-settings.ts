// Checks a stream's options, and fills in the defaults.

import type { Rule } from "@ringstage/base";
import {
  duration,
  fields,
  integer,
  invalidOption,
  label,
  positive,
  rule,
  share,
  timeout,
} from "@ringstage/base";
import { type Filled, fill, MIB } from "./rules.js";
import type { MonitorOptions, StreamOptions } from "./stream.js";

export type Monitor = Filled<MonitorOptions>;

export interface StreamSettings {
  readonly cache: Filled<StreamOptions["cache"]>;
  /** The user chose `cache.messages`, so the source's advice does not apply. */
  readonly sized: boolean;
  readonly slowest: Monitor | undefined;
  readonly average: Monitor | undefined;
  readonly backoff: Filled<StreamOptions["backoff"]>;
  readonly maxDeliveryMs: number;
}

const monitorRule: Rule = (value, name) => {
  if (value !== false) fields({ threshold: share, windowMs: positive })(value, name);
};

const streamRule = fields({
  name: label,
  cache: fields({
    messages: integer(10),
    bytes: integer(10, 4096 * MIB),
    minTimeMs: duration,
    maxAgeMs: duration,
  }),
  monitors: fields({ slowest: monitorRule, average: monitorRule }),
  backoff: fields({ minMs: positive, maxMs: positive }),
  maxDeliveryMs: timeout,
});

export const subscribeRule: Rule = fields({
  from: rule(
    'a token, "oldest" or "latest"',
    (from) => from === "oldest" || from === "latest" || Number.isInteger(from),
  ),
});

export function streamSettings(options: StreamOptions, quotaScale: number): StreamSettings {
  streamRule(options, "options");
  const { cache, monitors, backoff, maxDeliveryMs = 60_000 } = options;
  const monitor = (given: MonitorOptions | false | undefined, threshold: number): Monitor | undefined =>
    given === false ? undefined : fill({ threshold, windowMs: 1000 }, given);
  const { maxMs = Math.max(30_000, backoff?.minMs ?? 0), minMs = Math.min(1000, maxMs) } = backoff ?? {};
  if (minMs > maxMs) throw invalidOption("options.backoff.minMs is more than its maxMs");
  const quota = { messages: 16_384 * quotaScale, bytes: 32 * MIB * quotaScale };
  return {
    cache: fill({ ...quota, minTimeMs: 0, maxAgeMs: 300_000 }, cache),
    sized: cache?.messages !== undefined,
    slowest: monitor(monitors?.slowest, 0.5),
    average: monitor(monitors?.average, 1 / 3),
    backoff: { minMs, maxMs },
    maxDeliveryMs,
  };
}
