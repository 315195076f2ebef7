import type { BufferStats } from "./buffers.js";
import type { MemoryLevel } from "./memory.js";
import type { ActorState, Stats } from "./ref.js";
import type { StreamStats } from "./stream.js";
import type { DeadReason } from "./system.js";

/** Milliseconds, from samples taken in the last 10 to 20 s or, if the stats are read less often, since they were last read. */
export interface Percentiles {
  p50: number;
  p95: number;
  p99: number;
}

/** Each is undefined if there was no sample. */
export interface Latencies {
  /** From the send to the first attempt, in whole milliseconds. For a batch, of its oldest message. */
  queueWaitMs: Percentiles | undefined;
  handlerMs: Percentiles | undefined;
}

/** A running actor, as `system.stats()` shows it. */
export interface ActorStats extends Stats, Latencies {
  state: ActorState;
  underPressure: boolean;
  lanes: Record<string, Stats["lanes"][string] & Latencies>;
}

/** All that is running. It is plain data, and holds no message. */
export interface SystemStats {
  actors: Record<string, ActorStats>;
  streams: Record<string, StreamStats>;
  /** `utilization` is the share of the time that its event loop was busy, over the same span as the percentiles. */
  threads: { id: number; kind: "main" | "own" | "shared"; actors: string[]; utilization: number }[];
  offload: { running: number; queued: number };
  buffers: BufferStats;
  memory: { level: MemoryLevel; usedBytes: number; limitBytes: number };
  /** `latest` has up to 20 of this process's letters, newest first. `lost` counts the records of damaged or missing files. */
  deadLetters: { size: number; lost: number; latest: LetterSummary[] };
}

/** A dead letter without its message. */
export interface LetterSummary {
  id: string;
  actor: string;
  reason: DeadReason;
  /** The start of its error's message. */
  error: string | undefined;
  attempts: number;
  at: number;
}
