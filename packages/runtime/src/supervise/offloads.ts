import { RingstageError } from "#queue";
import type { OffloadRequest } from "../contract/control.js";
import type { SystemStats } from "../contract/stats.js";
import type { SystemSettings } from "../contract/system-settings.js";
import type { JobPool } from "./job-pool.js";

/** The jobs that are running on the pool, or waiting for it. */
export class Offloads {
  readonly #jobs = new Map<string, { origin: number; controller: AbortController }>();

  constructor(
    readonly pool: JobPool,
    readonly limits: SystemSettings["offload"],
  ) {}

  get size(): number {
    return this.#jobs.size;
  }

  stats(): SystemStats["offload"] {
    const running = Math.min(this.size, this.limits.maxThreads);
    return { running, queued: this.size - running };
  }

  async run(request: OffloadRequest): Promise<unknown> {
    const { origin, number } = request;
    const { maxThreads, maxQueue } = this.limits;
    if (this.size >= maxThreads + maxQueue) {
      throw new RingstageError(
        "ERR_OVERLOADED",
        `${maxQueue} jobs are waiting for the pool already; await some, or raise offload.maxQueue`,
      );
    }
    const controller = new AbortController();
    this.#jobs.set(`${origin}/${number}`, { origin, controller });
    try {
      return await this.pool.run(request, controller.signal);
    } catch (error) {
      throw controller.signal.aborted ? controller.signal.reason : error;
    } finally {
      this.#jobs.delete(`${origin}/${number}`);
    }
  }

  kill(origin: number, number: number): void {
    this.#jobs.get(`${origin}/${number}`)?.controller.abort();
  }

  /** Those of one thread, or all. Newest first, so that none starts on a thread that an older one has just left. */
  killAll(origin?: number): void {
    const reason = new RingstageError("ERR_CLOSED", "The drain ran out of time, and killed the job", {
      mayHaveRun: true,
    });
    for (const job of [...this.#jobs.values()].reverse())
      if (origin === undefined || job.origin === origin) job.controller.abort(reason);
  }
}
