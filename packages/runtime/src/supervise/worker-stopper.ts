import { asError } from "@ringstage/base";
import { ThreadStat } from "#mailbox";
import type { StopDeadline, TimeLeft } from "#schedule";
import type { WorkerHandle } from "./actor-cell.js";
import type { Evictor } from "./evictor.js";
import type { Parts } from "./parts.js";
import type { Thread } from "./thread.js";

/** Past the deadline each stop hook still gets a little time, so that one slow actor does not cost the rest their hooks. */
const HOOK_GRACE_MS = 500;
const ALL_HOOKS_GRACE_MS = 2000;

type Deps = Parts<"clock" | "status" | "changes" | "threads" | "report"> & { evictor: Evictor };

/** The last steps of a stop: it runs a worker's hook, and ends its thread. */
export class WorkerStopper {
  constructor(readonly deps: Deps) {}

  /** The worker must have no work and no children left. A shared thread goes on. */
  async stop(worker: WorkerHandle, deadline: StopDeadline): Promise<void> {
    const { thread } = worker;
    await this.#runHook(worker, this.#withGrace(deadline));
    thread.workers.delete(worker);
    if (thread.kind === "own") await this.endThread(thread, this.#withGrace(deadline));
  }

  /** Does nothing to the main thread, or to one that still has a worker. */
  async endThread(thread: Thread, timeLeft: TimeLeft): Promise<void> {
    const { status, changes, threads, report } = this.deps;
    if (thread.workers.size > 0 || thread.kind === "main") return;
    // Sends that its actors did not await have yet to go through.
    await changes.until(() => status.count(thread.threadSlot, ThreadStat.Waiting) === 0, { timeLeft });
    await thread.end(timeLeft).catch((error) => report.threadFailed(error));
    threads.vacate(thread);
  }

  async #runHook(worker: WorkerHandle, timeLeft: TimeLeft): Promise<void> {
    const { changes, evictor, report } = this.deps;
    const { actor, thread } = worker;
    if (thread.host === undefined) return;
    try {
      if (await changes.inTime(thread.host.finish(actor.id), timeLeft)) return;
      await evictor.forceRelease(worker);
      throw new Error(
        `It was still running at the deadline, past which a hook gets ${HOOK_GRACE_MS} ms; raise timeoutMs`,
      );
    } catch (error) {
      report.hookFailed(actor.name, asError(error));
    }
  }

  /** The time for a step that begins now. */
  #withGrace(deadline: StopDeadline): TimeLeft {
    const { clock } = this.deps;
    const graceEnd = clock.now() + HOOK_GRACE_MS;
    return () => {
      const left = deadline.timeLeft();
      return Math.min(Math.max(left, graceEnd - clock.now()), left + ALL_HOOKS_GRACE_MS);
    };
  }
}
