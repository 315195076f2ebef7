import type { EventEmitter } from "node:events";
import type { Wait } from "@ringstage/base";
import type { Actor } from "./actor.js";
import type { BufferPool } from "./buffers.js";
import type { MemoryLevel } from "./memory.js";
import type { SpawnOptions } from "./options.js";
import type { Ref, Stats, Topic } from "./ref.js";
import type { Source } from "./source.js";
import type { SystemStats } from "./stats.js";
import type { Stream, StreamOptions } from "./stream.js";

/** What a system emits. */
export interface SystemEvents {
  deadLetter: [letter: DeadLetter];
  restart: [actor: string, cause: Error];
  halt: [actor: string, cause: Error];
  stop: [actor: string];
  /** Of an actor or a stream. */
  pressure: [name: string, underPressure: boolean];
  /** It goes through each level on the way, up or down. */
  memory: [level: MemoryLevel];
}

/** Options of `offload`. It has no timeout by default. */
export interface OffloadOptions extends Wait {
  /** Which of the file's exports to run. Default "default". */
  name?: string;
}

/** `args` must be given if the actor's setup needs them. */
type SpawnArguments<A, M> = undefined extends A
  ? [options?: SpawnOptions<A, M>]
  : [options: SpawnOptions<A, M> & { args: A }];

/** Keeps the process alive until it is drained or disposed. */
export interface System extends EventEmitter<SystemEvents>, AsyncDisposable {
  /** Resolves when every worker's setup has finished, and rejects with the setup's own error. */
  spawn<A, M, R>(
    actor: Actor<A, M, R>,
    ...options: SpawnArguments<NoInfer<A>, NoInfer<M>>
  ): Promise<Ref<M, R>>;
  /** A sink that gives each of its subscribers every message. */
  topic<M>(subscribers?: Ref<M>[]): Topic<M>;
  /**
   * Makes a stream, which does nothing until it has a subscriber and is started.
   *
   * @example
   * const orders = system.stream(sqsSource<Order>(client, queueUrl));
   * await orders.subscribe(billing);
   * await orders.start();
   */
  stream<M, Receipt>(source: Source<M, Receipt> | AsyncIterable<M>, options?: StreamOptions): Stream<M>;
  /**
   * Runs an ordinary piscina worker file on a pool thread. A timeout or an abort kills the job, and no actor loses its state.
   *
   * @example
   * const png = await ctx.offload<Uint8Array>(new URL("./render.js", import.meta.url), scene, { signal });
   */
  offload<R = unknown>(file: URL | string, task: unknown, options?: OffloadOptions): Promise<R>;
  /** Every running actor, lane, stream and thread. */
  stats(): SystemStats;
  readonly deadLetters: DeadLetters;
  readonly buffers: BufferPool;
  readonly memoryLevel: MemoryLevel;
  /** Lets the process end once the system is out of work. The system drains first, so stop hooks run. */
  unref(): void;
  /** Finishes all accepted work, then stops every actor. With no `timeoutMs`, it gives up only after 30 s without progress. */
  drain(options?: { timeoutMs?: number }): Promise<DrainReport>;
}

/** How a drain went, with the last stats of each actor. */
export interface DrainReport {
  /** Nothing was cut short or dead-lettered during the drain. */
  clean: boolean;
  actors: Record<string, Stats>;
}

export type DeadReason = "threw" | "crashed" | "timeout" | "undecodable" | "stopped" | "shutdown";

/** An accepted message that could not be handled. */
export interface DeadLetter {
  /** The `delivery.id` that its handler saw. */
  id: string;
  actor: string;
  message: unknown;
  reason: DeadReason;
  error?: Error;
  attempts: number;
  /** A handler started on it, so some of its effects may have happened. */
  mayHaveRun: boolean;
  at: Date;
  /** When it was to be handled, if it was still delayed. A replay keeps to that. */
  dueAt?: Date;
}

/** Oldest first. Still readable after a drain. */
export interface DeadLetters extends AsyncIterable<DeadLetter> {
  readonly size: number;
  /**
   * Sends the letters that match to the running actor of the same name, removes them, and returns how
   * many. A letter whose actor is not running stays. Each leaves the disk once its message has ended.
   */
  replay(match?: (letter: DeadLetter) => boolean): Promise<number>;
  /** Removes the letters that match, and returns how many. */
  discard(match?: (letter: DeadLetter) => boolean): Promise<number>;
}
