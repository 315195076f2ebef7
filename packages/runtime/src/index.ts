export { type ErrorCode, RingstageError, type Wait } from "@ringstage/base";
export { type Codec, f64, i32, type PushResult, struct } from "@ringstage/queue";
export { type Actor, defineActor, lazyActor, PermanentError } from "./api/actor.js";
export type { Batch, Behavior, Context, Delivery, Trigger } from "./api/behavior.js";
export type { BufferPool, BufferStats, RentedBuffer, RentOptions } from "./api/buffers.js";
export type { MemoryLevel, MemoryOptions } from "./api/memory.js";
export { type Calls, currentCall, type MethodCall, methods } from "./api/methods.js";
export type { SpawnOptions, SystemOptions } from "./api/options.js";
export type { ActorState, Ref, Sink, Stats, Subscription, Topic } from "./api/ref.js";
export type { Source, SourceContext, SourceItem, SourceLimits } from "./api/source.js";
export type { ActorStats, Latencies, LetterSummary, Percentiles, SystemStats } from "./api/stats.js";
export type { MonitorOptions, Stream, StreamOptions, StreamStats, StreamSubscription } from "./api/stream.js";
export type {
  DeadLetter,
  DeadLetters,
  DrainReport,
  OffloadOptions,
  System,
  SystemEvents,
} from "./api/system.js";
export type { Tracing } from "./api/tracing.js";
export { createSystem } from "./create-system.js";
