// Each way to render pages on a pool of threads.
import { tunedPiscina } from "./callers.js";
import { workerFile } from "./measure.js";
import type { PageRequest } from "./workers/render.js";

export type Render = (request: PageRequest, options?: { signal: AbortSignal }) => Promise<unknown>;

export const pools: Record<string, (workers: number) => Promise<Render>> = {
  async ringstage(workers) {
    const { createSystem, lazyActor } = await import("ringstage");
    const ref = await createSystem().spawn(lazyActor(workerFile("render-actor")), { workers });
    return (request, options) => ref.ask(request, options);
  },

  async piscina(workers) {
    const { Piscina } = await import("piscina");
    const pool = new Piscina({
      filename: workerFile("render").href,
      minThreads: workers,
      maxThreads: workers,
    });
    return (request, options) => pool.run(request, options);
  },

  async "piscina, tuned"(workers) {
    const pool = await tunedPiscina("render", workers);
    return (request, options) => pool.run(request, options);
  },
};

export function pageRequest(id: number, extraMs = 0): PageRequest {
  return { id, path: `/orders/${id}`, user: { name: `Customer ${id % 1000}`, locale: "en-GB" }, extraMs };
}

/** Gives every thread time to start, and a job, so that no figure includes the loading of a file. */
export async function warmUp(render: Render, workers: number): Promise<void> {
  await Promise.all(Array.from({ length: workers * 4 }, (_, id) => render(pageRequest(id, 5))));
}
