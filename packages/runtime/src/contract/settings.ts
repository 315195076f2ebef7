// Checks users' options, and fills in the defaults. What comes out is plain data that any thread can use.
import { totalmem } from "node:os";
import { resolve } from "node:path";
import type { ResourceLimits } from "node:worker_threads";
import {
  duration,
  FixedCodec,
  fields,
  integer,
  invalidOption,
  MAX_MS,
  oneOf,
  type Rule,
  rule,
  type Schema,
  show,
  timeout,
} from "#queue";
import type { Definition } from "./actor.js";
import type { LogOptions, SpawnOptions, SystemOptions } from "./options.js";

const MIB = 1024 * 1024;
export const MAX_THREADS = 255;
export const DEFAULT_BATCH: BatchSettings = { max: 1000, maxBytes: Infinity, maxWaitMs: 0 };

type Filled<T> = Readonly<Required<NonNullable<T>>>;
type AnySpawnOptions = SpawnOptions<unknown, Record<string, unknown>>;

export interface SystemSettings {
  readonly log: LogOptions;
  readonly maxThreads: number;
  readonly maxMessageBytes: number;
  readonly maxSharedBytes: number;
  readonly dataDir: string | undefined;
  readonly maxDiskBytes: number;
  readonly deadLetters: Filled<SystemOptions["deadLetters"]>;
  readonly resourceLimits: ResourceLimits | undefined;
}

export type BatchSettings = Filled<AnySpawnOptions["batch"]>;

export interface ActorSettings {
  readonly url: string;
  readonly ordinal: number | undefined;
  readonly name: string | undefined;
  /** "parent" is the thread of the worker that spawns it. */
  readonly thread: "own" | "shared" | "main" | "parent";
  readonly workers: number;
  readonly key: string | undefined;
  readonly concurrency: number;
  readonly schema: Schema | undefined;
  readonly mailbox: Filled<AnySpawnOptions["mailbox"]>;
  readonly lanes: { by: string; weights: Map<string, number>; otherWeight: number; max: number } | undefined;
  readonly batch: BatchSettings | undefined;
  readonly retry: Filled<AnySpawnOptions["retry"]>;
  readonly restart: Filled<AnySpawnOptions["restart"]>;
  readonly handlerTimeoutMs: number | undefined;
  readonly killAfterMs: number;
  readonly resourceLimits: ResourceLimits | undefined;
}

const anything: Rule = () => {};
const positive = rule("a positive number", (n) => typeof n === "number" && n > 0 && n <= MAX_MS);
const weight = rule("a positive number", (n) => typeof n === "number" && n > 0 && n < Infinity);
const fieldName = rule("the name of a field", (key) => typeof key === "string" || typeof key === "number");

function orInfinity(finite: Rule): Rule {
  return (value, name) => {
    if (value !== Infinity) finite(value, name);
  };
}

const resourceLimits = fields({
  maxOldGenerationSizeMb: positive,
  maxYoungGenerationSizeMb: positive,
  codeRangeSizeMb: positive,
  stackSizeMb: positive,
});

const logRule = fields({
  level: oneOf("trace", "debug", "info", "warn", "error", "fatal", "silent"),
  redact: rule(
    "an array of paths",
    (paths) => Array.isArray(paths) && paths.every((path) => typeof path === "string"),
  ),
  destination: rule("a file path or descriptor", (to) => typeof to === "string" || Number.isInteger(to)),
});

const systemRule = fields({
  log: (value, name) => {
    if (value !== false) logRule(value, name);
  },
  maxThreads: integer(1, MAX_THREADS),
  maxMessageBytes: integer(1, 512 * MIB),
  maxSharedBytes: integer(16 * MIB, 3072 * MIB),
  dataDir: rule("the path of a folder", (path) => typeof path === "string" && path !== ""),
  maxDiskBytes: integer(1),
  deadLetters: fields({ max: integer(1), maxBytes: integer(1), overflow: oneOf("halt", "drop-oldest") }),
  resourceLimits,
});

const spawnRule = fields({
  args: anything,
  name: rule(
    "a string of 1 to 256 characters",
    (name) => typeof name === "string" && /^.{1,256}$/s.test(name),
  ),
  thread: oneOf("own", "shared", "main"),
  workers: integer(1, MAX_THREADS),
  key: fieldName,
  concurrency: integer(1, 1_000_000),
  codec: rule(
    "f64, i32 or a struct, since other codecs cannot reach other threads",
    (c) => c instanceof FixedCodec,
  ),
  mailbox: fields({
    messages: integer(1),
    bytes: integer(1, 1024 * MIB),
    overflow: oneOf("wait", "drop-incoming", "drop-oldest", "spill"),
  }),
  lanes: (value, name) => {
    fields({ by: anything, weights: anything, otherWeight: weight, max: integer(0, 10_000) })(value, name);
    const { by, weights = {} } = value as NonNullable<AnySpawnOptions["lanes"]>;
    fieldName(by, `${name}.by`);
    fields(Object.fromEntries(Object.keys(weights ?? {}).map((lane) => [lane, weight])))(
      weights,
      `${name}.weights`,
    );
  },
  batch: fields({ max: integer(1), maxBytes: integer(1), maxWaitMs: duration }),
  retry: fields({
    attempts: orInfinity(integer(1)),
    minMs: duration,
    maxMs: duration,
    exhausted: oneOf("dead-letter", "halt"),
  }),
  restart: fields({ max: orInfinity(integer(0)), withinMs: duration }),
  handlerTimeoutMs: positive,
  killAfterMs: timeout,
  resourceLimits,
});

const deadlineRule = fields({ timeoutMs: timeout });

function fill<T extends object>(defaults: T, given: Partial<T> = {}): T {
  return {
    ...defaults,
    ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
  };
}

export function systemSettings(options: SystemOptions): SystemSettings {
  systemRule(options, "options");
  const { maxThreads = 64, maxSharedBytes = Math.min(2048 * MIB, totalmem()) } = options;
  const roomForOne = Math.floor(maxSharedBytes / 4);
  const { maxMessageBytes = Math.min(64 * MIB, roomForOne) } = options;
  if (maxMessageBytes > roomForOne) {
    throw invalidOption(
      `options.maxMessageBytes may be a quarter of maxSharedBytes at most, which is ${roomForOne}`,
    );
  }
  return {
    log: options.log === false ? { level: "silent" } : fill<LogOptions>({ level: "warn" }, options.log),
    maxThreads,
    maxMessageBytes,
    maxSharedBytes,
    dataDir: options.dataDir && resolve(options.dataDir),
    maxDiskBytes: options.maxDiskBytes ?? 4096 * MIB,
    deadLetters: fill<SystemSettings["deadLetters"]>(
      { max: 100_000, maxBytes: 64 * MIB, overflow: "halt" },
      options.deadLetters,
    ),
    resourceLimits: options.resourceLimits && { ...options.resourceLimits },
  };
}

export function actorSettings(actor: Definition, given: unknown, isChild: boolean): ActorSettings {
  if (typeof actor?.url !== "string") {
    throw invalidOption(`spawn takes what defineActor or lazyActor returns, not ${show(actor)}`);
  }
  spawnRule(given, "options");
  const options = given as AnySpawnOptions;
  const { workers = 1, concurrency = 1, killAfterMs = 1000, retry, lanes, batch } = options;
  const minMs = retry?.minMs ?? Math.min(100, retry?.maxMs ?? Infinity);
  const settings: ActorSettings = {
    url: actor.url,
    ordinal: actor.ordinal,
    name: options.name,
    thread: options.thread ?? (isChild && workers === 1 ? "parent" : "own"),
    workers,
    key: options.key?.toString(),
    concurrency,
    schema: (options.codec as FixedCodec<unknown> | undefined)?.schema,
    mailbox: fill<ActorSettings["mailbox"]>(
      { messages: 16_384, bytes: 4 * MIB, overflow: "wait" },
      options.mailbox,
    ),
    lanes: lanes && {
      by: String(lanes.by),
      weights: new Map(Object.entries(fill({}, lanes.weights))),
      otherWeight: lanes.otherWeight ?? 10,
      max: lanes.max ?? 64,
    },
    batch: batch && fill(DEFAULT_BATCH, batch),
    retry: fill<ActorSettings["retry"]>(
      { attempts: 1, minMs, maxMs: Math.max(30_000, minMs), exhausted: "dead-letter" },
      retry,
    ),
    restart: fill({ max: 10, withinMs: 60_000 }, options.restart),
    handlerTimeoutMs: options.handlerTimeoutMs,
    killAfterMs,
    resourceLimits: options.resourceLimits && { ...options.resourceLimits },
  };
  const problem = conflict(settings, options);
  if (problem !== undefined) throw invalidOption(problem);
  return settings;
}

function conflict(settings: ActorSettings, options: AnySpawnOptions): string | undefined {
  const { thread, workers, retry, mailbox, key, schema } = settings;
  if (thread === "main" && workers > 1)
    return 'Several workers need several threads; use thread "own" or "shared"';
  if (retry.exhausted === "halt" && mailbox.overflow.startsWith("drop")) {
    return `retry.exhausted "halt" keeps every message, and overflow "${mailbox.overflow}" drops them; choose one`;
  }
  if (retry.minMs > retry.maxMs) return "retry.minMs is more than retry.maxMs";
  if (options.killAfterMs !== undefined && thread === "main") return "killAfterMs cannot end the main thread";
  if (options.killAfterMs !== undefined && options.handlerTimeoutMs === undefined) {
    return "killAfterMs counts from handlerTimeoutMs; set both";
  }
  if (options.resourceLimits !== undefined && thread !== "own") return 'resourceLimits need thread "own"';
  for (const field of schema === undefined ? [] : [key, settings.lanes?.by]) {
    if (field !== undefined && !(typeof schema === "object" && Object.hasOwn(schema, field)))
      return `The codec has no field ${show(field)}`;
  }
  return undefined;
}

/** The time that a stop or a drain is given. */
export function deadlineMs(options: { timeoutMs?: number } = {}): number {
  deadlineRule(options, "options");
  return options.timeoutMs ?? 30_000;
}
