import type { Worker } from "node:worker_threads";
import { asError } from "@ringstage/base";
import { summary } from "#log";
import { EVERYTHING, type Shared, type SystemHandle } from "#mailbox";
import { isolate } from "#schedule";
import { startMonitor } from "./worker-thread.js";

/** Keeps the monitor's thread, from when threads first compete for a signal. Without it, an offer wakes them all. */
export class MonitorThread {
  #worker: Worker | undefined;
  #mayStart: boolean;

  constructor(
    readonly deps: Shared<"selector" | "log" | "inline">,
    readonly handle: SystemHandle["selector"],
  ) {
    this.#mayStart = !deps.inline;
  }

  start(): void {
    if (!this.#mayStart) return;
    this.#mayStart = false;
    try {
      this.#worker = isolate(() => startMonitor(this.handle));
      this.#worker.on("error", this.#warn).once("exit", this.#exited);
    } catch (error) {
      this.#warn(error);
    }
  }

  async close(): Promise<void> {
    this.#mayStart = false;
    await this.#worker?.terminate();
  }

  readonly #exited = (): void => {
    this.deps.selector.monitored = false;
    this.deps.selector.raise(EVERYTHING);
  };

  readonly #warn = (error: unknown): void => {
    const problem = "the monitor's thread failed, so each message will wake all of its actor's idle workers";
    this.deps.log().warn({ error: summary(asError(error)) }, problem);
  };
}
