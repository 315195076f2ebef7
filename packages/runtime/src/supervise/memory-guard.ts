import { clearTimeout, setTimeout } from "@ringstage/base";
import { MEMORY_LEVELS, ORANGE } from "../api/memory.js";
import { levelAfter, nextSampleMs } from "../policy/memory-level.js";
import type { Supervisor } from "./supervisor.js";

/** Samples the process's resident size, which counts every thread and all shared memory, and announces its level. */
export class MemoryGuard {
  readonly #supervisor: Supervisor;
  readonly #thresholds: number[];
  #timer: NodeJS.Timeout | undefined;
  #used = 0;

  constructor(supervisor: Supervisor) {
    const { limitBytes, thresholds } = supervisor.site.settings.memory;
    this.#supervisor = supervisor;
    this.#thresholds = thresholds.map((share) => share * limitBytes);
  }

  start(): void {
    // Not at once: the application has yet to add its listeners.
    this.#timer = setTimeout(() => this.#sample(0), 0).unref();
  }

  close(): void {
    clearTimeout(this.#timer);
  }

  #sample(lastMs: number): void {
    const { status } = this.#supervisor.site;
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
    const { site, threads } = this.#supervisor;
    const name = MEMORY_LEVELS[level];
    const rising = level > site.status.memory;
    site.status.memory = level;
    this.#supervisor.emit("memory", name);
    for (const { host } of threads) host?.noteMemory(name).catch(() => {});
    if (rising && level >= ORANGE)
      site.log().warn({ usedBytes, limitBytes: site.settings.memory.limitBytes }, `memory is ${name}`);
  }
}
