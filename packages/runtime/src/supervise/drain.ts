import { sum } from "@ringstage/base";
import type { DrainReport } from "#api";
import { MAIN, type RingId } from "#mailbox";
import { flushSpans } from "#thread";
import type { ActorCell } from "./actor-cell.js";
import type { Evictor } from "./evictor.js";
import { isOutputPending, outputWritten } from "./output.js";
import type { Parts } from "./parts.js";
import type { Quiet } from "./quiet.js";
import type { Stopper } from "./stopper.js";
import type { WorkerStopper } from "./worker-stopper.js";

interface Deps
  extends Parts<"status" | "inboxes" | "tracer" | "log" | "changes" | "asks" | "waiting" | "deadline">,
    Parts<"registry" | "threads" | "streams" | "letters" | "offloads" | "report"> {
  readonly quiet: Quiet;
  readonly evictor: Evictor;
  readonly workerStopper: WorkerStopper;
  readonly stopper: Stopper;
}

/** Finishes all accepted work by the deadline, and then stops every stream, actor and thread. */
export class Drain {
  constructor(readonly deps: Deps) {}

  async run(): Promise<DrainReport> {
    const { status, inboxes, tracer, changes, asks, waiting, deadline } = this.deps;
    const { registry, threads, letters, offloads, workerStopper, report } = this.deps;
    const { timeLeft } = deadline;
    status.beginDrain();
    for (const actor of registry.actors.values()) actor.notifyWorkers("notifyStopping");
    await letters.collect();
    const lettersBefore = letters.store.added;
    report.cutShort = false;

    await Promise.all([this.#keepEvicting(), this.#stopStreamsAndActors()]);
    await changes.until(() => offloads.size === 0, { timeLeft });
    const jobs = offloads.size;
    await offloads.close();
    await Promise.all([...threads].map((thread) => workerStopper.endThread(thread, timeLeft)));
    // Every ring is closed, so whatever still waits on this thread is about to be answered.
    await changes.until(() => waiting.all.size + asks.size === 0, { rings: () => [inboxes[MAIN]] });
    await letters.collect();
    await letters.archive?.close();
    if (tracer !== undefined) await changes.inTime(flushSpans(), timeLeft);
    // The caller may go on to `process.exit`, which would drop the output that a slow reader has yet to take.
    const unprinted = isOutputPending() && !(await changes.inTime(outputWritten(), timeLeft));

    const isCut = this.#logUnfinished(jobs, unprinted);
    return {
      clean: !isCut && !letters.archive?.unsaved.size && letters.store.added === lettersBefore,
      actors: Object.fromEntries(report.lastStats),
    };
  }

  /** This goes on until the last actor has stopped, since a stop hook too may be waiting for a halted actor. */
  #keepEvicting(): Promise<unknown> {
    const { changes, evictor, registry, deadline } = this.deps;
    const { actors } = registry;
    const evict = (): Promise<void> => evictor.evictHopeless(actors.values(), deadline.at);
    const rings = (): RingId[] => registry.halted.flatMap((actor) => actor.rings);
    return changes.until(() => evict().then(() => actors.size === 0), { rings });
  }

  async #stopStreamsAndActors(): Promise<void> {
    const { status, changes, deadline, registry, streams, quiet, evictor, stopper } = this.deps;
    const actors = (): ActorCell[] => [...registry.actors.values()];
    await streams.stopBy(deadline);
    await stopper.stopAll(actors, deadline, async () => {
      const watch = { rings: () => quiet.busyRings, timeLeft: deadline.timeLeft };
      const inTime = await changes.until(() => quiet.check(), watch);
      status.beginClosing();
      if (!inTime) await Promise.all(actors().map((actor) => evictor.close(actor)));
    });
  }

  /** True if anything was left unfinished. */
  #logUnfinished(jobs: number, unprinted: boolean): boolean {
    const { cutShort, evicted, failedHooks } = this.deps.report;
    const streams = this.deps.streams.cutShort;
    if (!cutShort && !unprinted && evicted.size + streams.size + jobs === 0) return false;
    const byName = { actors: Object.fromEntries(evicted), streams: Object.fromEntries(streams) };
    const counts = { total: sum(evicted.values()), ...byName, jobs, failedHooks };
    this.deps.log().error(unprinted ? { ...counts, unprinted } : counts, "the drain left work unfinished");
    return true;
  }
}
