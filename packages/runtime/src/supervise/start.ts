import { mark, now, RingstageError, State, show } from "#queue";
import type { Setup } from "../contract/actor.js";
import type { SpawnRequest } from "../contract/control.js";
import { MAIN } from "../mailbox/site.js";
import { ActorWord, Phase } from "../mailbox/status.js";
import { type Instance, Supervised } from "./actor.js";
import { beginStopping, stop } from "./stop.js";
import type { Supervisor } from "./supervisor.js";

export async function spawn(
  supervisor: Supervisor,
  request: SpawnRequest,
  setup: Setup | undefined,
): Promise<Supervised> {
  const actor = register(supervisor, request, setup);
  const interrupted = (): Error =>
    new RingstageError("ERR_CLOSED", `${show(actor.name)} was stopped before its setup had finished`);
  const stopped = actor.gone.promise.then(() => Promise.reject(interrupted()));
  try {
    await Promise.race([
      Promise.all(actor.instances.map((instance) => start(supervisor, instance))),
      stopped,
    ]);
  } catch (error) {
    const wasCut = actor.cut !== undefined;
    await stop(supervisor, actor, now());
    if (wasCut) throw interrupted();
    // It stays the setup's own error. Every failed call has a code all the same.
    if (error instanceof Error && !("code" in error))
      Reflect.defineProperty(error, "code", { value: "ERR_CRASHED", writable: true });
    throw error;
  }
  actor.spawned = true;
  return actor;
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
  if (from === undefined && site.status.draining)
    throw new RingstageError("ERR_CLOSED", "The system is draining; create a new one");
  if (args.ports.length > 0 && settings.workers > 1) {
    throw new RingstageError(
      "ERR_INVALID_OPTION",
      "A MessagePort in args can go to one worker only; spawn an actor for each port",
    );
  }
  const name = registry.nameFor(settings);
  const chosen = threads.choose(settings, parent?.thread);
  const seats = chosen.map(({ seat }) => seat);
  const { id, rings } = registry.open(name, settings, seats);
  const actor = new Supervised(outbox.routeTo(id, name), settings, args, setup, parent, rings, chosen);
  registry.add(actor);
  parent?.children.add(actor);
  if (parent?.actor.route.phase === Phase.Stopping) {
    beginStopping(supervisor, actor, site.status.get(parent.actor.id.slot, ActorWord.Family));
  }
  supervisor.watchdog.watch(actor);
  for (const instance of actor.instances) {
    threads.occupy(instance.thread);
    instance.thread.instances.add(instance);
  }
  return actor;
}

/** Runs a worker's setup on its thread, and hands it what the last worker left. */
export async function start(supervisor: Supervisor, instance: Instance): Promise<void> {
  const { site } = supervisor;
  const { actor, thread, index, restarts, orphans } = instance;
  const { id, name, settings, args, setup } = actor;
  const host = thread.boot();
  // Under its seat from now on, so that if the thread dies, repair finds them again.
  for (const { record } of orphans) mark(site.arena, record, State.Held, thread.seat);
  instance.state = "starting";
  instance.lent = true;
  supervisor.starting++;
  try {
    const spec = { id, name, settings, args, parent: actor.parent?.actor.id, index, restarts, orphans };
    await host.start(spec, thread.seat === MAIN ? setup : undefined);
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
