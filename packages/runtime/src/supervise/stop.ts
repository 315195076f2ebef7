import type { Stats } from "../contract/ref.js";
import { ActorWord, Phase } from "../mailbox/status.js";
import { until } from "../schedule/until.js";
import type { Instance, Supervised } from "./actor.js";
import { dismiss } from "./dismiss.js";
import { evict, reasonNow, reclaim, relieve } from "./evict.js";
import { areQuiet } from "./quiet.js";
import type { Supervisor } from "./supervisor.js";

/** How long the children of a crashed worker have. They may be waiting for it, and it is waiting for them. */
const ORPHAN_STOP_MS = 5000;

/** Stops an actor by the deadline. A second call can only bring the deadline forward. It never rejects. */
export function stop(supervisor: Supervisor, actor: Supervised, deadline: number): Promise<Stats> {
  const begun = actor.deadline !== undefined;
  actor.deadline = Math.min(actor.deadline ?? Infinity, deadline);
  if (!begun) run(supervisor, actor).then(actor.gone.resolve);
  else
    for (const child of actor.children) if (child.deadline !== undefined) stop(supervisor, child, deadline);
  return actor.gone.promise;
}

/** Newest first. */
export async function stopChildren(supervisor: Supervisor, { children, actor }: Instance): Promise<void> {
  const deadline = supervisor.now() + ORPHAN_STOP_MS;
  for (const child of [...children].reverse()) await stop(supervisor, child, actor.deadline ?? deadline);
}

export function windDown({ id, instances }: Supervised): void {
  for (const { thread } of instances) thread.host?.windDown(id).catch(() => {});
}

/** From now on it takes messages only from the actors that are stopping with it. */
export function beginStopping({ site }: Supervisor, actor: Supervised, family: number): void {
  if (actor.route.phase !== Phase.Open) return;
  site.status.set(actor.id.slot, ActorWord.Family, family);
  site.status.setPhase(actor.id, Phase.Stopping);
  if (!site.status.draining) windDown(actor);
}

/**
 * Dead-letters what cannot finish in time: delays that end after the deadline, and a halted actor's mail,
 * whose senders must not be left waiting for room.
 */
export async function evictHopeless(
  supervisor: Supervisor,
  actors: Iterable<Supervised>,
  deadline: number,
): Promise<void> {
  for (const actor of actors) {
    actor.delays?.expire(deadline, reasonNow(supervisor));
    if (supervisor.halted.has(actor) && relieve(supervisor, actor)) await evict(supervisor, actor);
  }
}

/** Closes the mailbox, and dead-letters all that has not ended. */
export function cutShort(supervisor: Supervisor, actor: Supervised): Promise<void> {
  actor.cut ??= (async () => {
    const unfinished = !areQuiet([actor]);
    close(supervisor, actor);
    if (!unfinished && areQuiet([actor])) return;
    supervisor.cutShort = true;
    await Promise.all(actor.instances.map((instance) => reclaim(supervisor, instance)));
    // A sender may be between its claim and its publish.
    await until(() =>
      evict(supervisor, actor).then(() => actor.route.meter.ended === actor.route.meter.claimed),
    );
  })();
  return actor.cut;
}

function close({ site, registry, topics }: Supervisor, actor: Supervised): void {
  site.status.setPhase(actor.id, Phase.Closed);
  registry.close(actor.rings);
  topics.forget(actor);
}

async function run(supervisor: Supervisor, actor: Supervised): Promise<Stats> {
  const { registry } = supervisor;
  const late = (): boolean => supervisor.now() >= (actor.deadline as number) || actor.cut !== undefined;
  const finished = (): Promise<boolean> =>
    evictHopeless(supervisor, actor.family, actor.deadline as number).then(() => areQuiet(actor.family));
  const children = (): Promise<unknown> =>
    Promise.all(actor.instances.map((instance) => stopChildren(supervisor, instance)));
  for (const member of actor.family) beginStopping(supervisor, member, actor.id.generation);
  // The mailbox stays open for what the children's stop hooks have to say.
  if ((await until(finished, late)) && (await children().then(() => until(finished, late)))) {
    // A send that raced with the stop may have got in, and it too deserves handling.
    registry.close(actor.rings);
    await until(finished, late);
  }
  await cutShort(supervisor, actor);
  const stats = actor.route.stats();
  await Promise.all([
    actor.dismissals,
    ...actor.instances.map((instance) => dismiss(supervisor, instance, () => actor.deadline as number)),
  ]);
  await supervisor.letters.collect();
  supervisor.watchdog.forget(actor);
  actor.parent?.children.delete(actor);
  registry.remove(actor);
  supervisor.stopped(actor, stats);
  return stats;
}
