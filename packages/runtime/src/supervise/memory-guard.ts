import { clearTimeout, setTimeout } from "@ringstage/base";
import { MEMORY_LEVELS, ORANGE } from "#api";
import { levelAfter, nextSampleMs } from "#policy";
import type { Parts } from "./parts.js";

/** Samples the process's resident size, which counts every thread and all shared memory, and announces its level. */
export class MemoryGuard {
  readonly #thresholds: number[];
  #timer: NodeJS.Timeout | undefined;
  #used = 0;

  constructor(readonly deps: Parts<"settings" | "status" | "log" | "threads" | "emit">) {
    const { limitBytes, thresholds } = deps.settings.memory;
    this.#thresholds = thresholds.map((share) => share * limitBytes);
  }

  start(): void {
    // Not synchronously: the application has yet to add its listeners.
    this.#timer = setTimeout(() => this.#sample(0), 0).unref();
  }

  close(): void {
    clearTimeout(this.#timer);
  }

  #sample(lastMs: number): void {
    const { status } = this.deps;
    const used = this.read();
    const level = levelAfter(status.memory, used, this.#thresholds);
    while (status.memory !== level) this.#enter(status.memory + Math.sign(level - status.memory), used);
    const waitMs = nextSampleMs(lastMs, used - this.#used, (this.#thresholds[level] ?? Infinity) - used);
    this.#used = used;
    this.#timer = setTimeout(() => this.#sample(waitMs), waitMs).unref();
  }

  read(): number {
    try {
      return process.memoryUsage.rss();
    } catch {
      // It opens a file, and a process that is out of descriptors must not be ended by its guard.
      return this.#used;
    }
  }

  #enter(level: number, usedBytes: number): void {
    const { settings, status, log, threads, emit } = this.deps;
    const name = MEMORY_LEVELS[level];
    const rising = level > status.memory;
    status.memory = level;
    emit("memory", name);
    for (const { host } of threads) host?.notifyMemory(name).catch(() => {});
    if (rising && level >= ORANGE)
      log().warn({ usedBytes, limitBytes: settings.memory.limitBytes }, `memory is ${name}`);
  }
}
