import { setMaxListeners } from "node:events";
import { callable, queueMicrotask } from "@ringstage/base";
import type { Logger } from "pino";
import type { BufferPool, Context, MemoryLevel, Ref, WorkerSpec } from "#api";
import { MEMORY_LEVELS } from "#api";
import type { Shared } from "#mailbox";
import { abortIsolated, isolate } from "#schedule";
import type { Sender } from "#send";
import { type OffloadDeps, offload } from "./offload.js";
import { type SpawnDeps, spawn } from "./spawn.js";

type Deps = SpawnDeps & OffloadDeps & Shared<"status" | "log">;

/** The `ctx` of one worker. Its logger and signal are made on first use, which keeps an idle actor small. */
export class WorkerContext implements Context {
  readonly name: string;
  readonly index: number;
  readonly restarts: number;
  readonly self: Ref<unknown>;
  readonly spawn: Context["spawn"];
  readonly #deps: Deps;
  readonly #sender: Sender;
  #log: Logger | undefined;
  #controller: AbortController | undefined;
  #isStopping = false;
  #memoryListeners: Set<(level: MemoryLevel) => void> | undefined;

  constructor(deps: Deps, sender: Sender, { id, name, index, restarts }: WorkerSpec) {
    this.name = name;
    this.index = index;
    this.restarts = restarts;
    this.self = sender.ref(id, name);
    this.spawn = spawn.bind(undefined, deps, sender, { id, index }) as Context["spawn"];
    this.#deps = deps;
    this.#sender = sender;
  }

  get log(): Logger {
    this.#log ??= this.#deps.log().child({ actor: this.name, worker: this.index });
    return this.#log;
  }

  get signal(): AbortSignal {
    if (this.#controller === undefined) {
      this.#controller = new AbortController();
      // Each of many concurrent handlers may listen to it.
      setMaxListeners(0, this.#controller.signal);
    }
    // Read shared memory too, since a control call cannot reach a handler that loops and never yields.
    if (this.#isStopping || this.#deps.status.draining || this.self.state === "stopping")
      abortIsolated(this.#controller);
    return this.#controller.signal;
  }

  get offload(): Context["offload"] {
    return offload.bind(undefined, this.#deps, this.#sender.worker) as Context["offload"];
  }

  get buffers(): BufferPool {
    return this.#sender.buffers;
  }

  get memoryLevel(): MemoryLevel {
    return MEMORY_LEVELS[this.#deps.status.memory];
  }

  onMemory(listener: (level: MemoryLevel) => void): () => void {
    callable(listener, "listener");
    this.#memoryListeners = (this.#memoryListeners ?? new Set()).add(listener);
    return () => this.#memoryListeners?.delete(listener);
  }

  /** A listener that throws is an uncaught error on its thread, as a timer's would be. */
  static notifyMemory(context: WorkerContext, level: MemoryLevel): void {
    for (const listener of context.#memoryListeners ?? [])
      queueMicrotask(() => isolate(() => listener(level)));
  }

  static notifyStopping(context: WorkerContext): void {
    context.#isStopping = true;
    abortIsolated(context.#controller);
  }
}
