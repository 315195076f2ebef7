import { now } from "#queue";
import type { Stats } from "../contract/ref.js";
import { deadlineMs } from "../contract/settings.js";
import { summary } from "../log/logger.js";
import { Phase, SeatCount } from "../mailbox/status.js";
import { Tally } from "../mailbox/tally.js";
import { awaitUnless, until } from "../schedule/until.js";
import { asError } from "../settle/errors.js";
import type { Instance, Supervised } from "./actor.js";
import { evict, reclaim, relieve } from "./evict.js";
import type { Supervisor } from "./supervisor.js";
import type { Thread } from "./thread.js";

/** Past the deadline, stop hooks still get this long, so that one slow actor does not cost the rest theirs. */
const HOOK_GRACE_MS = 1000;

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
  const deadline = now() + deadlineMs();
  for (const child of [...children].reverse()) await stop(supervisor, child, actor.deadline ?? deadline);
}

export function windDown({ id, instances }: Supervised): void {
  for (const { thread } of instances) thread.host?.windDown(id).catch(() => {});
}

/** Whether an actor has no message, no waiting sender and no setup in progress. */
export function isQuiet({ route: { meter }, instances }: Supervised): boolean {
  // In this order: a waiting send is counted until its message is in the ring.
  const { ended } = meter;
  return (
    meter.total(Tally.Waiting) === 0 &&
    meter.claimed === ended &&
    instances.every(({ state }) => state !== "starting")
  );
}

/** A halted actor will not finish its mail, and its senders must not be left waiting for room. */
export async function evictIfHalted(supervisor: Supervisor, actor: Supervised): Promise<void> {
  if (!actor.route.halted) return;
  relieve(supervisor, actor);
  await evict(supervisor, actor);
}

/** Closes the mailbox, and dead-letters all that has not ended. */
export function cutShort(supervisor: Supervisor, actor: Supervised): Promise<void> {
  actor.cut ??= (async () => {
    const { meter } = actor.route;
    const unfinished = !isQuiet(actor);
    close(supervisor, actor);
    if (!unfinished && isQuiet(actor)) return;
    supervisor.cutShort = true;
    await Promise.all(actor.instances.map((instance) => reclaim(supervisor, instance)));
    // A sender may be between its claim and its publish.
    await until(() => evict(supervisor, actor).then(() => meter.ended === meter.claimed));
  })();
  return actor.cut;
}

function close({ site, registry, topics }: Supervisor, actor: Supervised): void {
  site.status.setPhase(actor.id, Phase.Closed);
  registry.close(actor.rings);
  topics.forget(actor);
}

async function run(supervisor: Supervisor, actor: Supervised): Promise<Stats> {
  const { site, registry } = supervisor;
  const late = (): boolean => now() >= (actor.deadline as number) || actor.cut !== undefined;
  const finished = (): Promise<boolean> => evictIfHalted(supervisor, actor).then(() => isQuiet(actor));
  if (actor.route.phase === Phase.Open) site.status.setPhase(actor.id, Phase.Stopping);
  if (!site.status.draining) windDown(actor);
  if (await until(finished, late)) {
    // A send that raced with the stop may have got in, and it too deserves handling.
    registry.close(actor.rings);
    await until(finished, late);
  }
  await cutShort(supervisor, actor);
  await Promise.all(actor.instances.map((instance) => stopChildren(supervisor, instance)));
  await Promise.all(actor.instances.map((instance) => runHook(supervisor, instance)));

  const stats = actor.route.stats();
  for (const instance of actor.instances) instance.thread.instances.delete(instance);
  await Promise.all(actor.instances.map(({ thread }) => retire(supervisor, thread, () => isOverdue(actor))));
  await supervisor.letters.collect();
  supervisor.watchdog.forget(actor);
  actor.parent?.children.delete(actor);
  registry.remove(actor);
  supervisor.stopped(actor, stats);
  return stats;
}

function isOverdue(actor: Supervised): boolean {
  return now() >= (actor.deadline as number) + HOOK_GRACE_MS;
}

async function runHook(supervisor: Supervisor, instance: Instance): Promise<void> {
  const { actor, thread } = instance;
  if (thread.host === undefined) return;
  try {
    if (await awaitUnless(thread.host.finish(actor.id), () => isOverdue(actor))) return;
    await reclaim(supervisor, instance);
    throw new Error("It was still running at the deadline");
  } catch (error) {
    supervisor.cutShort = true;
    supervisor.site.log().error({ actor: actor.name, error: summary(asError(error)) }, "stop hook failed");
  }
}

/** Ends an actor's own thread once no worker is left on it, or with `shared`, any thread. */
export async function retire(
  supervisor: Supervisor,
  thread: Thread,
  overdue: () => boolean,
  shared = false,
): Promise<void> {
  if (thread.instances.size > 0 || thread.kind === "main" || (thread.kind === "shared" && !shared)) return;
  // Sends that its actor did not await are still to go through, and its console output is still to be shown.
  await until(() => supervisor.site.status.count(thread.seat, SeatCount.Waiting) === 0, overdue);
  const asked = now();
  if (thread.host !== undefined)
    await awaitUnless(
      thread.host.flushOutput().catch(() => {}),
      () => now() - asked > HOOK_GRACE_MS / 2,
    );
  await thread.kill({ cause: new Error("The thread was retired") });
  supervisor.threads.vacate(thread);
}
