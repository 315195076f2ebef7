import type { ResourceLimits } from "node:worker_threads";
import type { Codec } from "@ringstage/queue";
import type { MemoryOptions } from "./memory.js";
import type { Tracing } from "./tracing.js";

export type Overflow = "wait" | "drop-incoming" | "drop-oldest" | "spill";

/** Options of `spawn`. */
export interface SpawnOptions<A, M> {
  /** Copied to each worker's setup. They may also hold SharedArrayBuffers and MessagePorts. */
  args?: A;
  /** Unique among running actors. By default it is made from the file's name. */
  name?: string;
  /** Default "own", a thread for each worker; for a child, its parent's thread. */
  thread?: "own" | "shared" | "main";
  /** Default 1. Several compete for one mailbox, on different threads. */
  workers?: number;
  /** Messages with equal values in this field go to one worker, in order, one at a time. */
  key?: keyof M;
  /** How many messages a worker has in handlers at once, across awaits too. Default 1. */
  concurrency?: number;
  /** `f64`, `i32` or a `struct`. By default a message is any value that structuredClone takes. */
  codec?: Codec<M>;
  mailbox?: {
    /** Default 16,384 for each lane, not counting those that a worker has taken. */
    messages?: number;
    /** Default 4 MiB for each lane. A quota, not a reservation; an empty lane admits one larger message. */
    bytes?: number;
    /** What a send to a full lane does. Default "wait"; "spill" needs `dataDir`. */
    overflow?: Overflow;
    /** The share of a lane's quota at which the actor comes under pressure. Default 0.8. */
    highWatermark?: number;
    /** The pressure ends when every lane is below this share. Default: five eighths of the high one. */
    lowWatermark?: number;
  };
  /** Gives each value of a field a queue of its own, and serves the queues in proportion to their weights. */
  lanes?: {
    by: keyof M;
    weights?: Record<string, number>;
    /** Of each value that is not listed. Default 10. */
    otherWeight?: number;
    /** How many unlisted values can have a lane of their own at once. An empty lane is reused; with none, values share one. Default 64. */
    max?: number;
  };
  /** For an actor with `receiveBatch`. */
  batch?: {
    /** Default 1,000. */
    max?: number;
    maxBytes?: number;
    /** How long the oldest message may wait for others. Default 0: a batch is what has arrived. */
    maxWaitMs?: number;
  };
  retry?: {
    /** Default 1. May be Infinity. */
    attempts?: number;
    /** The first pause, which then doubles, with jitter. Default 100. */
    minMs?: number;
    /** Default 30,000. */
    maxMs?: number;
    /** Default "dead-letter". With "halt" the actor keeps the message and waits for `resume`. */
    exhausted?: "dead-letter" | "halt";
  };
  /** After more than `max` (10) restarts within `withinMs` (60,000), the actor halts. */
  restart?: { max?: number; withinMs?: number };
  /** Aborts `delivery.signal` and fails the attempt. Only time in the handler counts. No default. */
  handlerTimeoutMs?: number;
  /** If the handler is still running this long after its timeout, its thread is terminated. Default 1,000. */
  killAfterMs?: number;
  /** For the actor's own threads, in place of the system's. */
  resourceLimits?: ResourceLimits;
}

export interface LogOptions {
  level?: string;
  redact?: string[];
  /** A file path or descriptor. */
  destination?: string | number;
}

/** Options of `createSystem`. */
export interface SystemOptions {
  /** Plain data, applied on every thread. Default: level "warn", on stderr. */
  log?: LogOptions | false;
  /** Default 64; at most 255. */
  maxThreads?: number;
  /** Default 64 MiB. */
  maxMessageBytes?: number;
  /** The address space that the system reserves, of which about half is for mail. Only what is used is resident. Default 2 GiB. */
  maxSharedBytes?: number;
  /** A folder for spilled messages and dead letters. Without it nothing touches the disk. */
  dataDir?: string;
  /** Default 4 GiB. */
  maxDiskBytes?: number;
  deadLetters?: {
    /** Default 100,000. */
    max?: number;
    /** Default 64 MiB. An empty store admits one larger letter. */
    maxBytes?: number;
    /** Default "halt": an actor that fails while the store is full halts, and keeps its message. */
    overflow?: "halt" | "drop-oldest";
  };
  /** The pool behind `system.buffers` and `ctx.buffers`. */
  buffers?: {
    /** The budget. Default 256 MiB, or an eighth of `maxSharedBytes` if less; at most 2,047 MiB. Only what is used is resident. */
    maxBytes?: number;
    /** Zero each buffer as it is rented. Default true. */
    wipe?: boolean;
  };
  memory?: MemoryOptions;
  /** The pool behind `offload`. It starts at the first job. */
  offload?: {
    /** Default: one for each core that the process may use. */
    maxThreads?: number;
    /** How many jobs may wait for a thread. Default 262,144. */
    maxQueue?: number;
  };
  /** `tracing()`, from "ringstage/otel". */
  tracing?: Tracing;
  /** Passed to every worker thread. */
  resourceLimits?: ResourceLimits;
}
