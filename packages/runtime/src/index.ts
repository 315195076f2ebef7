export {
  type Codec,
  type ErrorCode,
  f64,
  i32,
  type PushResult,
  RingstageError,
  struct,
  type Wait,
} from "#queue";
export { type Actor, defineActor, lazyActor, PermanentError } from "./contract/actor.js";
export type { Batch, Behavior, Context, Delivery, Trigger } from "./contract/behavior.js";
export type { BufferPool, BufferStats, RentedBuffer, RentOptions } from "./contract/buffers.js";
export type { MemoryLevel, MemoryOptions } from "./contract/memory.js";
export { type Calls, currentCall, type MethodCall, methods } from "./contract/methods.js";
export type { SpawnOptions, SystemOptions } from "./contract/options.js";
export type { ActorState, Ref, Sink, Stats, Subscription, Topic } from "./contract/ref.js";
export type { Source, SourceContext, SourceItem, SourceLimits } from "./contract/source.js";
export type { ActorStats, Latencies, LetterSummary, Percentiles, SystemStats } from "./contract/stats.js";
export type {
  MonitorOptions,
  Stream,
  StreamOptions,
  StreamStats,
  StreamSubscription,
} from "./contract/stream.js";
export type {
  DeadLetter,
  DeadLetters,
  DrainReport,
  OffloadOptions,
  System,
  SystemEvents,
} from "./contract/system.js";
export type { Tracing } from "./contract/tracing.js";
export { createSystem } from "./system.js";
