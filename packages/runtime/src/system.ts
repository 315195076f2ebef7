import { EventEmitter } from "node:events";
import { clearInterval, invalidOption, MAX_MS, setInterval, show } from "@ringstage/base";
import type { Payload } from "@ringstage/queue/memory";
import type {
  BufferPool,
  DeadLetters,
  DrainReport,
  MemoryLevel,
  Ref,
  Source,
  Stream,
  StreamOptions,
  System,
  SystemEvents,
  SystemOptions,
  SystemStats,
  Topic,
} from "#api";
import { deadlineMs, draining, MEMORY_LEVELS, systemSettings } from "#api";
import { subscriberId } from "#send";
import { CachedStream, iterableSource } from "#streams";
import { cancelIdleDrain, drainWhenIdle, type Platform, Supervisor } from "#supervise";
import { offload, spawn } from "#thread";

export class ActorSystem extends EventEmitter<SystemEvents> implements System {
  readonly spawn: System["spawn"];
  readonly offload: System["offload"];
  readonly deadLetters: DeadLetters;
  readonly buffers: BufferPool;
  readonly #supervisor: Supervisor;
  readonly #keepAlive: NodeJS.Timeout;
  #drained: Promise<DrainReport> | undefined;

  constructor(options: SystemOptions, platform: Platform) {
    super();
    const supervisor = new Supervisor(systemSettings(options), this, platform);
    const { context } = supervisor;
    this.#supervisor = supervisor;
    this.#keepAlive = setInterval(() => {}, MAX_MS);
    if (!platform.keepsProcessAlive) this.#keepAlive.unref();
    this.spawn = spawn.bind(undefined, context, context.application, undefined) as System["spawn"];
    this.offload = offload.bind(undefined, context, undefined) as System["offload"];

    this.deadLetters = supervisor.parts.letters.deadLetters;
    this.buffers = context.application.buffers;
  }

  get memoryLevel(): MemoryLevel {
    return MEMORY_LEVELS[this.#supervisor.context.status.memory];
  }

  topic<M>(subscribers: Ref<M>[] = []): Topic<M> {
    const { callers, application, routes, topics } = this.#supervisor.parts;
    if (!callers.admits(undefined)) throw draining();
    if (!Array.isArray(subscribers))
      throw invalidOption(`topic takes an array of refs, not ${show(subscribers)}`);
    return application.topic(topics.create(subscribers.map((ref) => subscriberId(routes, ref))));
  }

  stream<M, Receipt>(source: Source<M, Receipt> | AsyncIterable<M>, options: StreamOptions = {}): Stream<M> {
    const { streams, status, values, application } = this.#supervisor.parts;
    if (status.draining) throw draining();
    if (!(Symbol.asyncIterator in Object(source))) return streams.create(source as Source<M>, options);
    const encode = (value: unknown): Payload => values.encode(value, application);
    const iterable = iterableSource(source as AsyncIterable<M>, encode, (items) =>
      CachedStream.handBack(stream, items),
    );
    const stream: CachedStream = streams.create(iterable, options);
    return stream;
  }

  stats(): SystemStats {
    return this.#supervisor.statsReader.read();
  }

  static supervisorOf(system: ActorSystem): Supervisor {
    return system.#supervisor;
  }

  unref(): void {
    if (this.#drained !== undefined) return;
    this.#keepAlive.unref();
    drainWhenIdle(this.#supervisor.idle, () => this.drain());
  }

  async drain(options?: { timeoutMs?: number }): Promise<DrainReport> {
    this.#supervisor.parts.deadline.limit(deadlineMs(options));
    cancelIdleDrain(this.#supervisor.idle);
    this.#keepAlive.ref();
    this.#drained ??= this.#supervisor.drain().finally(() => clearInterval(this.#keepAlive));
    return this.#drained;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.drain();
  }
}
