import type { Stats } from "../api/ref.js";
import { ActorWord, Phase } from "../mailbox/status.js";
import { Deadline } from "../schedule/deadline.js";
import { until } from "../schedule/until.js";
import type { Instance, Supervised } from "./actor.js";
import { dismiss } from "./dismiss.js";
import { evict, reasonNow, reclaim, relieve } from "./evict.js";
import { areQuiet } from "./quiet.js";
import { StopOrder } from "./stop-order.js";
import type { Supervisor } from "./supervisor.js";

/** How long the children of a crashed worker have. They may be waiting for it, and it is waiting for them. */
const ORPHAN_STOP_MS = 5000;

/** Stops an actor by a deadline, within a timeout or, with neither, for as long as it makes progress. It never rejects. */
export function stop(
  supervisor: Supervisor,
  actor: Supervised,
  limit: Deadline | number | undefined,
): Promise<Stats> {
  const begun = actor.deadline !== undefined;
  actor.deadline ??= new Deadline(supervisor.site.clock, () => actor.family).follow(supervisor.deadline);
  if (limit instanceof Deadline) actor.deadline.follow(limit);
  else actor.deadline.limit(limit);
  if (!begun) run(supervisor, actor, actor.deadline).then(actor.gone.resolve);
  return actor.gone.promise;
}

/** Stops actors in rounds, until `left` has none. `settle` waits for what the last round's hooks have sent. */
export async function stopAll(
  supervisor: Supervisor,
  left: () => Supervised[],
  deadline: Deadline,
  settle: () => Promise<unknown>,
): Promise<void> {
  const order = new StopOrder(supervisor.topics, deadline.isPast);
  while (left().length > 0) {
    await settle();
    const round = await order.nextRound(left());
    await Promise.all(round.map((actor) => stop(supervisor, actor, deadline)));
  }
}

export async function stopChildren(supervisor: Supervisor, { children, actor }: Instance): Promise<void> {
  const { clock, status } = supervisor.site;
  const deadline = actor.deadline ?? new Deadline(clock).limit(ORPHAN_STOP_MS).follow(supervisor.deadline);
  // A worker that restarts has new children by and by, which are not ours to stop.
  const ours = [...children];
  const left = (): Supervised[] => ours.filter((child) => children.has(child));
  const members = (): Supervised[] => left().flatMap((child) => child.family);
  const family = status.get(actor.id.slot, ActorWord.Family) || actor.id.generation;
  for (const member of members()) beginStopping(supervisor, member, family);
  await stopAll(supervisor, left, deadline, () => finish(supervisor, members, deadline));
}

/** Waits until the actors are quiet. False if the deadline, or `givenUp`, comes first. */
function finish(
  supervisor: Supervisor,
  actors: () => Supervised[],
  deadline: Deadline,
  givenUp = (): boolean => false,
): Promise<boolean> {
  return until(
    () => evictHopeless(supervisor, actors(), deadline.at).then(() => areQuiet(actors())),
    () => deadline.isPast() || givenUp(),
  );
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
    supervisor.site.status.setPhase(actor.id, Phase.Closed);
    supervisor.registry.close(actor.rings);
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

/** Until the whole stop is over it stays subscribed, so that a publish which counts on it is refused and not lost. */
function leaveTopics({ site, topics }: Supervisor, actor: Supervised): void {
  let root = actor;
  while (root.parent?.actor.deadline !== undefined) root = root.parent.actor;
  root.gone.promise.then(() => site.status.closing || topics.forget(actor));
}

async function run(supervisor: Supervisor, actor: Supervised, deadline: Deadline): Promise<Stats> {
  const { registry } = supervisor;
  const finished = (): Promise<boolean> =>
    finish(
      supervisor,
      () => actor.family,
      deadline,
      () => actor.cut !== undefined,
    );
  const children = (): Promise<unknown> =>
    Promise.all(actor.instances.map((instance) => stopChildren(supervisor, instance)));
  for (const member of actor.family) beginStopping(supervisor, member, actor.id.generation);
  leaveTopics(supervisor, actor);
  // The mailbox stays open for what the children's stop hooks have to say.
  if ((await finished()) && (await children().then(finished))) {
    // A send that raced with the stop may have got in, and it too deserves handling.
    registry.close(actor.rings);
    await finished();
  }
  await cutShort(supervisor, actor);
  const stats = actor.route.stats();
  actor.dismissal?.deadline.follow(deadline);
  await Promise.all([
    actor.dismissal?.done,
    ...actor.instances.map((instance) => dismiss(supervisor, instance, deadline)),
  ]);
  await supervisor.letters.collect();
  supervisor.watchdog.forget(actor);
  actor.parent?.children.delete(actor);
  for (const { evicted } of actor.custodians) actor.evicted += evicted;
  registry.remove(actor);
  supervisor.stopped(actor, stats);
  return stats;
}
