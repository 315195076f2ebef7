import { now } from "#queue";
import type { DrainReport } from "../contract/system.js";
import { Meter } from "../mailbox/meter.js";
import { SeatCount } from "../mailbox/status.js";
import { until } from "../schedule/until.js";
import type { Supervised } from "./actor.js";
import { emptyInbox } from "./recover.js";
import { cutShort, evictIfHalted, isQuiet, retire, stop, windDown } from "./stop.js";
import type { Supervisor } from "./supervisor.js";

/** Tells whether the whole system is at rest, without stopping any thread. */
export class Quiet {
  readonly #supervisor: Supervisor;
  readonly #inboxes: Meter;
  /** The count of sends when it was last found quiet. */
  #sends = -1;
  /** The actor that was busy last time, and most likely still is. */
  #busy: Supervised | undefined;

  constructor(supervisor: Supervisor) {
    const { site } = supervisor;
    this.#supervisor = supervisor;
    this.#inboxes = new Meter(site, { slot: 0, generation: 0 }, site.handle.inboxes);
  }

  check(): boolean {
    const { site, registry, threads } = this.#supervisor;
    const sends = site.status.total(SeatCount.Sends);
    if (sends === this.#sends && this.#supervisor.starting === 0) return true;
    if (this.#busy !== undefined && registry.find(this.#busy.id) && !isQuiet(this.#busy)) return false;
    const actors = [...registry.actors.values()];
    this.#busy = actors.find((actor) => !isQuiet(actor));
    if (this.#busy !== undefined) return false;
    for (let seat = 0; seat < site.arena.seats; seat++)
      if (threads.at(seat)?.host === undefined) emptyInbox(this.#supervisor, seat);

    // Each looked quiet in turn, but a message may have been hopping behind our back. Counts only grow, so
    // if all that had ended in a first pass equals all that had begun in a second, none was under way between.
    const meters = [...actors.map(({ route }) => route.meter), this.#inboxes];
    const ended = meters.reduce((sum, meter) => sum + meter.ended, 0);
    if (site.status.total(SeatCount.Waiting) > 0) return false;
    if (meters.reduce((sum, meter) => sum + meter.claimed, 0) !== ended) return false;
    this.#sends = sends;
    return true;
  }
}

export async function drain(supervisor: Supervisor): Promise<DrainReport> {
  const { site, registry, letters, outbox } = supervisor;
  const late = (): boolean => now() >= supervisor.deadline;
  const quiet = async (): Promise<boolean> => {
    if (supervisor.quiet.check()) return true;
    for (const actor of [...supervisor.halted]) await evictIfHalted(supervisor, actor);
    return false;
  };
  site.status.beginDrain();
  for (const actor of registry.actors.values()) windDown(actor);
  await letters.collect();
  const lettersBefore = letters.store.added;
  supervisor.cutShort = false;

  // A hook may send, or a handler spawn, so quiet is found again after each stop and the list after each round.
  let allCut = false;
  while (registry.actors.size > 0) {
    for (const actor of [...registry.actors.values()].reverse()) {
      if (!allCut && !(await until(quiet, late))) {
        await Promise.all([...registry.actors.values()].map((each) => cutShort(supervisor, each)));
        allCut = true;
      }
      await stop(supervisor, actor, supervisor.deadline);
    }
  }
  await Promise.all([...supervisor.threads].map((thread) => retire(supervisor, thread, late, true)));
  // Every ring is closed, so whatever still waits on this thread is about to be answered.
  await until(() => outbox.waiting.size + outbox.asks.size === 0);
  await letters.collect();
  outbox.loop.close();
  return {
    clean: !supervisor.cutShort && letters.store.added === lettersBefore,
    actors: Object.fromEntries(supervisor.drained),
  };
}
