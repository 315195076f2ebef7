import { invalidOption, RingstageError, show } from "@ringstage/base";
import { STANDSTILL_MS } from "../api/rules.js";
import { type Layout, type Past, ringsOf } from "../mailbox/address.js";
import { laneMeters, Meter } from "../mailbox/meter.js";
import { Phase } from "../mailbox/status.js";
import { RingCount, Tally } from "../mailbox/tally.js";
import { Deadline } from "../schedule/deadline.js";
import { until } from "../schedule/until.js";
import type { Instance, Supervised } from "./actor.js";
import { dismiss } from "./dismiss.js";
import { areQuiet } from "./quiet.js";
import { addInstances, startAll, watchLayout } from "./start.js";
import type { Supervisor } from "./supervisor.js";

/** One at a time for each actor. */
export function scale(supervisor: Supervisor, actor: Supervised, workers: number): Promise<void> {
  const scaled = Promise.resolve(actor.scaled).then(() => rescale(supervisor, actor, workers));
  actor.scaled = scaled.catch(() => {});
  return scaled;
}

function assertRunning(actor: Supervised, phase: Phase): void {
  if (actor.route.phase > phase)
    throw new RingstageError("ERR_CLOSED", `${show(actor.name)} is stopping, and cannot scale`);
}

async function rescale(supervisor: Supervisor, actor: Supervised, workers: number): Promise<void> {
  const { registry, threads } = supervisor;
  const { instances, settings } = actor;
  const before = instances.length;
  assertRunning(actor, Phase.Open);
  if (workers === before) return;
  if (settings.thread === "main" || actor.args.ports.length > 0) {
    throw invalidOption(
      `${show(actor.name)} can have only one worker: it is on the main thread, or has a MessagePort in its args`,
    );
  }
  try {
    if (workers > before) {
      const kind = settings.thread === "shared" ? "shared" : "own";
      const chosen = threads.choose(
        { ...settings, thread: kind, workers: workers - before },
        undefined,
        instances.map(({ thread }) => thread),
      );
      // They take nothing until the address lists them.
      await startAll(supervisor, actor, addInstances(supervisor, actor, chosen));
      assertRunning(actor, Phase.Open);
    }
    const seats = instances.slice(0, workers).map(({ thread }) => thread.seat);
    const { layout } = actor.address;
    if (settings.key === undefined) registry.readdress(actor, { layout: { ...layout, seats } });
    else await repartition(supervisor, actor, seats);
    await Promise.all(instances.map(({ thread }) => thread.host?.follow(actor.id).catch(() => {})));
  } finally {
    for (const instance of instances.slice(actor.address.layout.seats.length).reverse())
      await remove(supervisor, instance);
  }
}

/**
 * Senders turn to a new set of rings at once, and the workers only when the old set is finished.
 * So a key that moves is never on two workers, and none of its messages passes another.
 */
async function repartition(supervisor: Supervisor, actor: Supervised, seats: number[]): Promise<void> {
  const { registry, site } = supervisor;
  const previous = actor.address.layout;
  const layout = registry.openLayout(actor.id, actor.settings, seats);
  registry.readdress(actor, { layout, previous });
  watchLayout(supervisor, actor, layout);
  const rings = ringsOf(previous);
  const meter = new Meter(site, rings);
  const finished = async (): Promise<void> => {
    await until(() => actor.route.phase >= Phase.Closed || areQuiet([], meter));
    assertRunning(actor, Phase.Stopping);
  };
  // The lanes stay open for what comes back from disk, and for a sender that has yet to see the new address.
  registry.close(previous.partitions.flat().flatMap(({ spill }) => spill ?? []));
  registry.wake(rings);
  await finished();
  registry.close(rings);
  await finished();
  registry.readdress(actor, { previous: undefined, past: pastWith(actor, previous, meter) });
  actor.closeCustodians(rings);
  registry.freeRings(rings);
}

function pastWith({ address }: Supervised, layout: Layout, { site, rings }: Meter): Past {
  const meter = new Meter(site, rings, address.past);
  const doneByLane = new Map(address.past?.doneByLane);
  for (const [name, lane] of laneMeters(site, address, layout))
    doneByLane.set(name, (doneByLane.get(name) ?? 0) + lane.doneForName);
  return {
    claimed: meter.claimed,
    tallies: Array.from({ length: Tally.Length }, (_, tally) => meter.total(tally)),
    counts: Array.from({ length: RingCount.Length }, (_, count) => meter.count(count)),
    doneByLane,
  };
}

/** Lets a worker that takes no more finish what it holds, through retries and restarts, then stops it. */
async function remove(supervisor: Supervisor, instance: Instance): Promise<void> {
  const { actor, thread } = instance;
  const stopping = (): boolean => actor.route.phase >= Phase.Closed;
  const finished = async (): Promise<boolean> => {
    if (instance.state !== "up") return instance.state === "down" && instance.orphans.length === 0;
    return (await thread.host?.isEmpty(actor.id).catch(() => false)) === true && instance.state === "up";
  };
  // A stop deals with all the workers that it finds.
  if (!(await until(finished, stopping)) || stopping()) return;
  instance.dismissed = true;
  actor.instances.pop();
  const deadline = new Deadline(supervisor.site.clock).limit(STANDSTILL_MS).follow(supervisor.deadline);
  actor.dismissal = { deadline, done: dismiss(supervisor, instance, deadline) };
  await actor.dismissal.done;
}
