import type { DrainReport } from "../api/system.js";
import { awaitUnless, until } from "../schedule/until.js";
import { flushSpans } from "../thread/spans.js";
import type { Supervised } from "./actor.js";
import { retire } from "./dismiss.js";
import { isOutputPending } from "./output.js";
import { cutShort, evictHopeless, stopAll, windDown } from "./stop.js";
import type { Supervisor } from "./supervisor.js";

export async function drain(supervisor: Supervisor): Promise<DrainReport> {
  const { site, registry, letters, outbox, offloads, deadline } = supervisor;
  const late = deadline.isPast;
  const actors = (): Supervised[] => [...registry.actors.values()];
  const quiet = (): boolean => supervisor.quiet.check();
  site.status.beginDrain();
  for (const actor of registry.actors.values()) windDown(actor);
  await letters.collect();
  const lettersBefore = letters.store.added;
  supervisor.cutShort = false;

  // All along, since a stop hook too may be waiting on a halted actor.
  const evicting = until(() =>
    evictHopeless(supervisor, registry.actors.values(), deadline.at).then(() => registry.actors.size === 0),
  );

  await supervisor.streams.stopBy(deadline);

  await stopAll(supervisor, actors, deadline, async () => {
    const inTime = await until(quiet, late);
    site.status.beginClosing();
    if (!inTime) await Promise.all(actors().map((actor) => cutShort(supervisor, actor)));
  });
  await evicting;
  await until(() => offloads.size === 0, late);
  const jobs = offloads.size;
  await offloads.close();
  await Promise.all([...supervisor.threads].map((thread) => retire(supervisor, thread, late, true)));
  // Every ring is closed, so whatever still waits on this thread is about to be answered.
  await until(() => outbox.waiting.size + outbox.asks.size === 0);
  await letters.collect();
  await letters.archive?.close();
  if (site.tracer !== undefined) await awaitUnless(flushSpans(), late);
  // The caller may go on to `process.exit`, which would drop what a slow reader has yet to take.
  const unprinted = !(await until(() => !isOutputPending(), late));
  supervisor.close();
  const { evicted, failedHooks } = supervisor;
  const streams = supervisor.streams.cutShort;
  const isCut = supervisor.cutShort || unprinted || evicted.size + streams.size + jobs > 0;
  if (isCut) {
    const total = [...evicted.values()].reduce((sum, count) => sum + count, 0);
    const counts = {
      total,
      actors: Object.fromEntries(evicted),
      streams: Object.fromEntries(streams),
      jobs,
      failedHooks,
      ...(unprinted && { unprinted }),
    };
    site.log().error(counts, "the drain left work unfinished");
  }
  return {
    clean: !isCut && !letters.archive?.unsaved.size && letters.store.added === lettersBefore,
    actors: Object.fromEntries(supervisor.drained),
  };
}
