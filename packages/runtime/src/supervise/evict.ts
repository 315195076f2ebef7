// Taking an actor's work away from it: because it has halted while stopping, or has run out of time.

import { now, RingstageError, show, slice } from "@ringstage/base";
import { Head, mark, type Orphan, type RingId, State } from "@ringstage/queue/ring";
import type { StrandReason } from "../custody/custodian.js";
import { Flag, failuresOf, hasFlag, setFailures } from "../mailbox/envelope.js";
import { moved } from "../mailbox/tally.js";
import { awaitUnless } from "../schedule/until.js";
import { regroup } from "../settle/batch.js";
import { halted } from "../settle/errors.js";
import type { Held } from "../settle/letter.js";
import type { Instance, Supervised } from "./actor.js";
import type { Supervisor } from "./supervisor.js";

/** How long a thread has to answer before it is taken to be stuck. Killing a shared one costs others their state. */
const ANSWER_MS = 500;
const SHARED_ANSWER_MS = 5000;

/**
 * Lets a halted actor's handlers finish, then takes back what its workers hold. False while that is worth waiting for:
 * it is older than the mailbox, but a handler may itself be waiting for room there.
 */
export function relieve(supervisor: Supervisor, actor: Supervised): boolean {
  if (actor.relievedBy === undefined) {
    actor.relievedBy = now() + ANSWER_MS;
    const surrenders = actor.instances.map((instance) =>
      // There is no hurry: if the thread is blocked for good, the deadline deals with it.
      instance.thread.host?.idle(actor.id).then(() => surrender(supervisor, instance)),
    );
    Promise.allSettled(surrenders).then(() => (actor.relievedBy = 0));
  }
  return now() >= actor.relievedBy;
}

async function surrender({ site }: Supervisor, instance: Instance): Promise<void> {
  const { actor, thread } = instance;
  const { host } = thread;
  const orphans = await host?.surrender(actor.id).catch(() => undefined);
  // If the thread has died, repair has done this.
  if (host === undefined || thread.host !== host) return;
  // A worker that had begun holds what it was lent, and has just given that back with the rest.
  instance.orphans = [...(instance.lent && orphans ? [] : instance.orphans), ...(orphans ?? [])];
  instance.lent = false;
  for (const { record, state } of instance.orphans) mark(site.arena, record, state);
}

/** Takes back all that a worker holds. A thread that will not answer is killed, and repair does the same. */
export async function reclaim(supervisor: Supervisor, instance: Instance): Promise<void> {
  const { actor, thread } = instance;
  if (instance.state === "down") return;
  const surrendered = surrender(supervisor, instance);
  const asked = now();
  const bystanders = (): boolean => !supervisor.site.status.draining && thread.instances.size > 1;
  if (await awaitUnless(surrendered, () => now() - asked > (bystanders() ? SHARED_ANSWER_MS : ANSWER_MS)))
    return;
  await thread.kill({
    cause: new Error(`The thread was terminated: it was still blocked when ${show(actor.name)} had to stop`),
  });
}

/** Dead-letters all that the actor has now. Each lane's mail goes oldest first, which is how a replay will send it. */
export async function evict(supervisor: Supervisor, actor: Supervised): Promise<void> {
  const { arena } = supervisor.site;
  const { delays, spills } = actor;
  await Promise.all([delays?.strand(reasonNow(supervisor)), ...spills.map((spill) => spill.seal())]);
  const orphans = actor.instances.flatMap((instance) => (instance.lent ? [] : instance.orphans.splice(0)));
  for (const orphan of regroup(
    arena,
    orphans.sort((a, b) => a.position - b.position),
  ))
    end(supervisor, actor, orphan);
  const { previous, layout, annex } = actor.address;
  for (const lanes of [previous?.partitions.flat() ?? [], layout.partitions.flat()]) {
    await empty(
      supervisor,
      actor,
      lanes.map(({ ring }) => ring),
    );
    const spillRings = lanes.flatMap(({ spill }) => spill ?? []);
    if (spillRings.length === 0) continue;
    const ids = new Set(spillRings.map(({ id }) => id));
    await supervisor.letters.collect();
    await Promise.all(spills.map((spill) => ids.has(spill.ring.id) && spill.strand(reasonNow(supervisor))));
    await empty(supervisor, actor, spillRings);
  }
  await empty(supervisor, actor, [annex]);
}

async function empty(supervisor: Supervisor, actor: Supervised, rings: readonly RingId[]): Promise<void> {
  const { arena, switchboard } = supervisor.site;
  for (const ring of rings) {
    const head = new Head(arena, ring);
    // Senders may keep refilling it, and the caller has a deadline to watch.
    for (let left = Math.max(actor.settings.mailbox.messages, 65_536); left > 0; left--) {
      const record = head.take(State.Held);
      if (record <= 0) break;
      end(supervisor, actor, { ring: ring.id, record, position: head.count - 1, state: State.Held });
      if (slice.step()) await slice.next;
    }
    switchboard.raise(moved(ring.id));
  }
}

export function reasonNow({ site }: Supervisor): StrandReason {
  return site.status.draining ? "shutdown" : "stopped";
}

function end(supervisor: Supervisor, actor: Supervised, orphan: Orphan & Held): void {
  const { site, outbox, sender } = supervisor;
  const { arena } = site;
  const { record } = orphan;
  mark(arena, record, State.Held);
  if (orphan.state === State.Running) setFailures(arena, record, failuresOf(arena, record) + 1, Flag.Ran);
  const failure = {
    reason: reasonNow(supervisor),
    earlier: hasFlag(arena, record, Flag.Halted) ? halted(actor.name, actor.haltCause) : undefined,
    // Only an asker sees it, and an Error is slow to make.
    get thrown(): Error {
      if (actor.route.halted) return halted(actor.name);
      return new RingstageError("ERR_CLOSED", `${show(actor.name)} stopped before it could answer`);
    },
  } as const;
  actor.evicted += orphan.batch?.length ?? 1;
  outbox.outcomes.giveUp(orphan, actor, failure, sender);
}
