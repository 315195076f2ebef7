// Checks an actor's options, and fills in the defaults. What comes out is plain data that any thread can use.

import type { ResourceLimits } from "node:worker_threads";
import {
  anything,
  duration,
  fields,
  integer,
  invalidOption,
  label,
  numberRule,
  oneOf,
  orInfinity,
  positive,
  rule,
  share,
  show,
  timeout,
} from "@ringstage/base";
import { FixedCodec, type Schema } from "@ringstage/queue/codec";
import type { Definition } from "./actor.js";
import type { SpawnOptions } from "./options.js";
import { type Filled, fill, limitsRule, MIB } from "./rules.js";
import { MAX_THREADS } from "./system-settings.js";

export const DEFAULT_BATCH: BatchSettings = { max: 1000, maxBytes: Infinity, maxWaitMs: 0 };

type AnySpawnOptions = SpawnOptions<unknown, Record<string, unknown>>;

export type BatchSettings = Filled<AnySpawnOptions["batch"]>;

export type RetrySettings = Filled<AnySpawnOptions["retry"]>;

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
  readonly retry: RetrySettings;
  readonly restart: Filled<AnySpawnOptions["restart"]>;
  readonly handlerTimeoutMs: number | undefined;
  readonly killAfterMs: number;
  readonly resourceLimits: ResourceLimits | undefined;
}

const weight = numberRule("a positive number", (n) => n > 0 && n < Infinity);
const fieldName = rule("the name of a field", (key) => typeof key === "string" || typeof key === "number");

const spawnRule = fields({
  args: anything,
  name: label,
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
    highWatermark: share,
    lowWatermark: share,
  }),
  lanes: (value, name) => {
    fields({ by: anything, weights: anything, otherWeight: weight, max: integer(0, 10_000) })(value, name);
    const { by, weights = {} } = value as NonNullable<AnySpawnOptions["lanes"]>;
    fieldName(by, `${name}.by`);
    const weightRules = Object.fromEntries(Object.keys(weights ?? {}).map((lane) => [lane, weight]));
    fields(weightRules)(weights, `${name}.weights`);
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
  resourceLimits: limitsRule,
});

export function actorSettings(
  actor: Definition,
  given: unknown,
  isChild: boolean,
  scale: number,
): ActorSettings {
  if (typeof actor?.url !== "string")
    throw invalidOption(`spawn takes what defineActor or lazyActor returns, not ${show(actor)}`);
  spawnRule(given, "options");
  const options = given as AnySpawnOptions;
  const { workers = 1, concurrency = 1, killAfterMs = 1000, retry, lanes, batch } = options;
  const minMs = retry?.minMs ?? Math.min(100, retry?.maxMs ?? Infinity);
  const maxMs = Math.max(30_000, minMs);
  const highWatermark = options.mailbox?.highWatermark ?? 0.8;
  const quota = { messages: 16_384 * scale, bytes: 4 * MIB * scale };
  const watermarks = { highWatermark, lowWatermark: highWatermark * 0.625 };
  const settings: ActorSettings = {
    url: actor.url,
    ordinal: actor.ordinal,
    name: options.name,
    thread: options.thread ?? (isChild && workers === 1 ? "parent" : "own"),
    workers,
    key: options.key?.toString(),
    concurrency,
    schema: (options.codec as FixedCodec<unknown> | undefined)?.schema,
    mailbox: fill<ActorSettings["mailbox"]>({ ...quota, overflow: "wait", ...watermarks }, options.mailbox),
    lanes: lanes && {
      by: String(lanes.by),
      weights: new Map(Object.entries(fill({}, lanes.weights))),
      otherWeight: lanes.otherWeight ?? 10,
      max: lanes.max ?? 64,
    },
    batch: batch && fill(DEFAULT_BATCH, batch),
    retry: fill<RetrySettings>({ attempts: 1, minMs, maxMs, exhausted: "dead-letter" }, retry),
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
  if (retry.exhausted === "halt" && mailbox.overflow.startsWith("drop"))
    return `retry.exhausted "halt" keeps every message, and overflow "${mailbox.overflow}" drops them; choose one`;
  if (mailbox.lowWatermark > mailbox.highWatermark)
    return "mailbox.lowWatermark is more than mailbox.highWatermark";
  if (retry.minMs > retry.maxMs) return "retry.minMs is more than retry.maxMs";
  if (options.killAfterMs !== undefined && thread === "main") return "killAfterMs cannot end the main thread";
  if (options.killAfterMs !== undefined && options.handlerTimeoutMs === undefined)
    return "killAfterMs counts from handlerTimeoutMs; set both";
  if (options.resourceLimits !== undefined && thread !== "own") return 'resourceLimits need thread "own"';
  for (const field of schema === undefined ? [] : [key, settings.lanes?.by]) {
    if (field !== undefined && !(typeof schema === "object" && Object.hasOwn(schema, field)))
      return `The codec has no field ${show(field)}`;
  }
  return undefined;
}
