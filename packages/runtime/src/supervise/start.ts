import { RingstageError, show } from "@ringstage/base";
import { mark, State } from "@ringstage/queue/ring";
import type { Setup } from "../api/actor.js";
import type { SpawnRequest } from "../api/control.js";
import { Delays } from "../custody/delays.js";
import { Spill } from "../custody/spill.js";
import type { DataDir } from "../disk/data-dir.js";
import type { Layout } from "../mailbox/address.js";
import { ActorWord, Phase } from "../mailbox/status.js";
import { isolate } from "../schedule/isolate.js";
import { Lane } from "../send/lane.js";
import { draining } from "../settle/errors.js";
import { Instance, Supervised } from "./actor.js";
import { warnOfHeapFlags } from "./heap-flags.js";
import { beginStopping, stop } from "./stop.js";
import type { Supervisor } from "./supervisor.js";
import type { Thread } from "./thread.js";

export async function spawn(
  supervisor: Supervisor,
  request: SpawnRequest,
  setup: Setup | undefined,
): Promise<Supervised> {
  const actor = register(supervisor, request, setup);
  try {
    await startAll(supervisor, actor, actor.instances);
  } catch (error) {
    await stop(supervisor, actor, 0);
    throw error;
  }
  actor.spawned = true;
  return actor;
}

/** Starts workers for the first time. It rejects with the first setup's own error. */
export async function startAll(
  supervisor: Supervisor,
  actor: Supervised,
  instances: Instance[],
): Promise<void> {
  try {
    await Promise.race([
      Promise.all(instances.map((instance) => start(supervisor, instance))),
      actor.gone.promise,
    ]);
  } catch (error) {
    // Every failed call has a code.
    if (error instanceof Error && !("code" in error))
      Reflect.defineProperty(error, "code", { value: "ERR_CRASHED", writable: true });
    if (actor.cut === undefined) throw error;
  }
  if (actor.cut !== undefined)
    throw new RingstageError("ERR_CLOSED", `${show(actor.name)} was stopped before its setup had finished`);
}

export function addInstances({ threads }: Supervisor, actor: Supervised, chosen: Thread[]): Instance[] {
  return chosen.map((thread) => {
    const instance = new Instance(actor, actor.instances.length, thread);
    actor.instances.push(instance);
    threads.occupy(thread);
    thread.instances.add(instance);
    return instance;
  });
}

/** Gives each lane that spills its custodian. */
export function watchLayout(
  { letters, dataDir }: Supervisor,
  actor: Supervised,
  { partitions }: Layout,
): void {
  for (const [partition, lanes] of partitions.entries()) {
    for (const { ring, spill } of lanes) {
      if (spill === undefined) continue;
      const lane = new Lane(actor.route, { ring, spill: undefined }, partition, "wait");
      actor.spills.push(new Spill(lane, actor.addressee, spill, letters, dataDir as DataDir));
    }
  }
}

function register(
  supervisor: Supervisor,
  { settings, args, parent: from }: SpawnRequest,
  setup: Setup | undefined,
): Supervised {
  const { registry, threads, site, outbox } = supervisor;
  const parent = from && registry.find(from.id)?.instances[from.index];
  if (from !== undefined && (parent === undefined || parent.actor.route.phase >= Phase.Closed)) {
    throw new RingstageError("ERR_CLOSED", "An actor that has stopped cannot spawn children");
  }
  if (from === undefined && site.status.draining) throw draining();
  if (args.ports.length > 0 && settings.workers > 1) {
    throw new RingstageError(
      "ERR_INVALID_OPTION",
      "A MessagePort in args can go to one worker only; spawn an actor for each port",
    );
  }
  if (settings.mailbox.overflow === "spill" && supervisor.dataDir === undefined) {
    throw new RingstageError(
      "ERR_INVALID_OPTION",
      'overflow "spill" needs a folder: createSystem({ dataDir })',
    );
  }
  const name = registry.nameFor(settings);
  const chosen = threads.choose(settings, parent?.thread);
  warnOfHeapFlags(settings.resourceLimits, site.log, name);
  const seats = chosen.map(({ seat }) => seat);
  const { id, address } = registry.open(name, settings, seats);
  const actor = new Supervised(outbox.routeTo(id, name), settings, args, setup, parent, address);
  registry.add(actor);
  parent?.children.add(actor);
  if (parent?.actor.route.phase === Phase.Stopping) {
    beginStopping(supervisor, actor, site.status.get(parent.actor.id.slot, ActorWord.Family));
  }
  supervisor.watchdog.watch(actor);
  addInstances(supervisor, actor, chosen);
  actor.delays = new Delays(actor.route, actor.addressee, address.annex, supervisor.letters);
  watchLayout(supervisor, actor, address.layout);
  return actor;
}

/** Runs a worker's setup on its thread, and hands it what the last worker left. */
export async function start(supervisor: Supervisor, instance: Instance): Promise<void> {
  const { site } = supervisor;
  const { actor, thread, index, restarts, orphans } = instance;
  const { id, name, settings, args, setup } = actor;
  // The thread's ports would keep the spawner's stores alive.
  const host = isolate(thread.boot, thread);
  // Under its seat from now on, so that if the thread dies, repair finds them again.
  for (const { record } of orphans) mark(site.arena, record, State.Held, thread.seat);
  instance.state = "starting";
  instance.lent = true;
  supervisor.starting++;
  try {
    const spec = { id, name, settings, args, parent: actor.parent?.actor.id, index, restarts, orphans };
    await host.start(spec, setup);
  } catch (error) {
    instance.state = "down";
    instance.lent = false;
    if (thread.host === host) for (const { record } of instance.orphans) mark(site.arena, record, State.Held);
    throw error;
  } finally {
    supervisor.starting--;
  }
  if (instance.lent) instance.orphans = [];
  instance.lent = false;
  instance.state = "up";
  // It may have begun after the word went round.
  if (site.status.draining || actor.route.phase !== Phase.Open) host.windDown(id).catch(() => {});
}
