import { setMaxListeners } from "node:events";
import { callable, queueMicrotask } from "@ringstage/base";
import type { Logger } from "pino";
import type { Context } from "../api/behavior.js";
import type { BufferPool } from "../api/buffers.js";
import type { WorkerSpec } from "../api/control.js";
import { MEMORY_LEVELS, type MemoryLevel } from "../api/memory.js";
import type { Ref } from "../api/ref.js";
import { abortIsolated, isolate } from "../schedule/isolate.js";
import { ActorRef } from "../send/ref.js";
import type { Sender } from "../send/sender.js";
import { offload } from "./offload.js";
import { spawn } from "./spawn.js";

/** Its logger and signal are made on first use, which keeps an idle actor small. */
export class WorkerContext implements Context {
  readonly name: string;
  readonly index: number;
  readonly restarts: number;
  readonly self: Ref<unknown>;
  readonly spawn: Context["spawn"];
  readonly #sender: Sender;
  #log: Logger | undefined;
  #controller: AbortController | undefined;
  #windingDown = false;
  #memoryListeners: Set<(level: MemoryLevel) => void> | undefined;

  constructor(sender: Sender, { id, name, index, restarts }: WorkerSpec) {
    this.name = name;
    this.index = index;
    this.restarts = restarts;
    this.self = new ActorRef(sender, sender.outbox.routeTo(id, name));
    this.spawn = spawn.bind(undefined, sender, { id, index }) as Context["spawn"];
    this.#sender = sender;
  }

  get log(): Logger {
    this.#log ??= this.#sender.outbox.site.log().child({ actor: this.name, worker: this.index });
    return this.#log;
  }

  get signal(): AbortSignal {
    if (this.#controller === undefined) {
      this.#controller = new AbortController();
      // Each of many concurrent handlers may listen to it.
      setMaxListeners(0, this.#controller.signal);
    }
    // The shared flags reach a loop that never yields, which no call can.
    if (this.#windingDown || this.#sender.outbox.site.status.draining || this.self.state === "stopping") {
      abortIsolated(this.#controller);
    }
    return this.#controller.signal;
  }

  get offload(): Context["offload"] {
    return offload.bind(undefined, this.#sender) as Context["offload"];
  }

  get buffers(): BufferPool {
    return this.#sender.buffers;
  }

  get memoryLevel(): MemoryLevel {
    return MEMORY_LEVELS[this.#sender.outbox.site.status.memory];
  }

  onMemory(listener: (level: MemoryLevel) => void): () => void {
    callable(listener, "listener");
    this.#memoryListeners = (this.#memoryListeners ?? new Set()).add(listener);
    return () => this.#memoryListeners?.delete(listener);
  }

  /** A listener that throws is an uncaught error on its thread, as a timer's would be. */
  static noteMemory(context: WorkerContext, level: MemoryLevel): void {
    for (const listener of context.#memoryListeners ?? [])
      queueMicrotask(() => isolate(() => listener(level)));
  }

  static windDown(context: WorkerContext): void {
    context.#windingDown = true;
    abortIsolated(context.#controller);
  }
}
