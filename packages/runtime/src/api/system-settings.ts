// Checks a system's options, and fills in the defaults. What comes out is plain data that any thread can use.

import { resolve } from "node:path";
import type { ResourceLimits } from "node:worker_threads";
import {
  fields,
  flag,
  integer,
  invalidOption,
  memoryLimit,
  oneOf,
  rule,
  share,
  strings,
  usableCores,
} from "@ringstage/base";
import type { MemoryOptions } from "./memory.js";
import type { LogOptions, SystemOptions } from "./options.js";
import { type Filled, fill, limitsRule, MIB } from "./rules.js";
import type { Tracing } from "./tracing.js";

export const MAX_THREADS = 255;
/** The share of `maxSharedBytes` that is the buffer pool's. A larger pool adds the difference. */
export const POOL_SHARE: number = 1 / 8;
const STRICT_RED = 0.7;

export interface SystemSettings {
  readonly log: LogOptions;
  readonly maxThreads: number;
  readonly maxMessageBytes: number;
  readonly maxSharedBytes: number;
  readonly dataDir: string | undefined;
  readonly maxDiskBytes: number;
  readonly deadLetters: Filled<SystemOptions["deadLetters"]>;
  readonly buffers: Filled<SystemOptions["buffers"]>;
  /** `quotaScale` is what the default quotas are multiplied by. */
  readonly memory: {
    readonly limitBytes: number;
    readonly thresholds: number[];
    readonly quotaScale: number;
  };
  readonly offload: Filled<SystemOptions["offload"]>;
  readonly tracing: Omit<Tracing, "tracer"> | undefined;
  /** How many the process may use. */
  readonly cores: number;
  readonly resourceLimits: ResourceLimits | undefined;
}

const logRule = fields({
  level: oneOf("trace", "debug", "info", "warn", "error", "fatal", "silent"),
  redact: strings("paths"),
  destination: rule("a file path or descriptor", (to) => typeof to === "string" || Number.isInteger(to)),
});

const systemRule = fields({
  log: (value, name) => {
    if (value !== false) logRule(value, name);
  },
  maxThreads: integer(1, MAX_THREADS),
  maxMessageBytes: integer(1, 512 * MIB),
  maxSharedBytes: integer(16 * MIB, 6144 * MIB),
  dataDir: rule("the path of a folder", (path) => typeof path === "string" && path !== ""),
  maxDiskBytes: integer(1),
  deadLetters: fields({ max: integer(1), maxBytes: integer(1), overflow: oneOf("halt", "drop-oldest") }),
  buffers: fields({ maxBytes: integer(4096, 2047 * MIB), wipe: flag }),
  memory: fields({
    limitBytes: integer(1),
    levels: fields({ yellow: share, orange: share, red: share }),
    strict: flag,
  }),
  offload: fields({ maxThreads: integer(1, MAX_THREADS), maxQueue: integer(0) }),
  tracing: rule(
    'what tracing() from "ringstage/otel" returns',
    (value) => typeof (value as Tracing | null)?.tracer?.run === "function",
  ),
  resourceLimits: limitsRule,
});

export function systemSettings(options: SystemOptions): SystemSettings {
  systemRule(options, "options");
  const { maxThreads = 64, maxSharedBytes = 2048 * MIB } = options;
  const roomForOne = Math.floor(maxSharedBytes / 4);
  const { maxMessageBytes = Math.min(64 * MIB, roomForOne) } = options;
  if (maxMessageBytes > roomForOne) {
    const problem = `options.maxMessageBytes may be a quarter of maxSharedBytes at most, which is ${roomForOne}`;
    throw invalidOption(problem);
  }
  const memory = memorySettings(options.memory);
  const { quotaScale } = memory;
  const cores = usableCores();
  return {
    log: options.log === false ? { level: "silent" } : fill<LogOptions>({ level: "warn" }, options.log),
    maxThreads,
    maxMessageBytes,
    maxSharedBytes,
    dataDir: options.dataDir && resolve(options.dataDir),
    maxDiskBytes: options.maxDiskBytes ?? 4096 * MIB,
    deadLetters: fill<SystemSettings["deadLetters"]>(
      { max: 100_000 * quotaScale, maxBytes: 64 * MIB * quotaScale, overflow: "halt" },
      options.deadLetters,
    ),
    buffers: fill<SystemSettings["buffers"]>(
      { maxBytes: Math.floor(Math.min(256 * MIB, maxSharedBytes * POOL_SHARE) * quotaScale), wipe: true },
      options.buffers,
    ),
    memory,
    offload: fill({ maxThreads: cores, maxQueue: 262_144 }, options.offload),
    tracing: options.tracing && { url: options.tracing.url, setup: options.tracing.setup },
    cores,
    resourceLimits: options.resourceLimits && { ...options.resourceLimits },
  };
}

function memorySettings(options: MemoryOptions = {}): SystemSettings["memory"] {
  const { limitBytes = memoryLimit(), levels, strict = false } = options;
  const { yellow, orange, red } = levels ?? { yellow: 0.6, orange: 0.75, red: 0.85 };
  if (!(yellow < orange && orange < red))
    throw invalidOption("options.memory.levels needs yellow, orange and red, in rising order");
  const scale = strict ? Math.min(1, STRICT_RED / red) : 1;
  const thresholds = [yellow, orange, red].map((level) => level * scale);
  return { limitBytes, thresholds, quotaScale: strict ? 0.5 : 1 };
}
