import type { DrainReport } from "../contract/system.js";
import { until } from "../schedule/until.js";
import { retire } from "./dismiss.js";
import { cutShort, evictHopeless, stop, windDown } from "./stop.js";
import type { Supervisor } from "./supervisor.js";

export async function drain(supervisor: Supervisor): Promise<DrainReport> {
  const { site, registry, letters, outbox, offloads } = supervisor;
  const late = (): boolean => supervisor.now() >= supervisor.deadline;
  const quiet = (): boolean => supervisor.quiet.check();
  site.status.beginDrain();
  for (const actor of registry.actors.values()) windDown(actor);
  await letters.collect();
  const lettersBefore = letters.store.added;
  supervisor.cutShort = false;

  // All along, since a stop hook too may be waiting on a halted actor.
  const evicting = until(() =>
    evictHopeless(supervisor, registry.actors.values(), supervisor.deadline).then(
      () => registry.actors.size === 0,
    ),
  );

  await supervisor.streams.stopBy(supervisor.deadline);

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
  await evicting;
  if (!(await until(() => offloads.size === 0, late))) supervisor.cutShort = true;
  await offloads.close();
  await Promise.all([...supervisor.threads].map((thread) => retire(supervisor, thread, late, true)));
  // Every ring is closed, so whatever still waits on this thread is about to be answered.
  await until(() => outbox.waiting.size + outbox.asks.size === 0);
  await letters.collect();
  letters.store.save();
  supervisor.close();
  return {
    clean:
      !supervisor.cutShort &&
      !supervisor.streams.cutShort &&
      letters.store.unsaved.size === 0 &&
      letters.store.added === lettersBefore,
    actors: Object.fromEntries(supervisor.drained),
  };
}
