import { RingstageError, show } from "@ringstage/base";
import { mark, type Orphan, repair, State } from "@ringstage/queue/ring";
import { Flag, failuresOf, hasFlag, setFailures } from "../mailbox/envelope.js";
import type { Site } from "../mailbox/site.js";
import { Phase, SeatCount } from "../mailbox/status.js";
import { EVERYTHING, Tally } from "../mailbox/tally.js";
import { membersOf, regroup } from "../settle/batch.js";
import type { Failure, Held } from "../settle/letter.js";
import type { Supervised } from "./actor.js";
import { halt, restart } from "./restart.js";
import { stop } from "./stop.js";
import type { Supervisor } from "./supervisor.js";
import type { Death, Thread } from "./thread.js";

/** Runs when a thread has exited, for whatever reason, and before its seat is used again. */
export function recover(supervisor: Supervisor, thread: Thread, death: Death): void {
  const { site } = supervisor;
  const { seat } = thread;
  supervisor.offloads.killAll(site.status.origin(seat));
  // From here on its asks have no caller.
  site.status.add(seat, SeatCount.Incarnation, 1);
  const orphans = repair(site.arena, seat);
  site.pool.repair(seat);
  forgetCounts(supervisor, seat);
  supervisor.pressure.recheck();
  // Any that it was handed while starting are under its seat, and have just been found again.
  for (const instance of thread.instances) {
    if (instance.lent) instance.orphans = [];
    instance.lent = false;
  }
  for (const orphan of regroup(site.arena, excusingWaiters(site, seat, orphans)))
    adopt(supervisor, thread, orphan, death);
  supervisor.vacantInboxes.add(seat);
  // It may have died between a write and the wake-up that it owed for it.
  site.switchboard.raise(EVERYTHING);
  for (const doorbell of [...site.switchboard.doorbells, site.status.watchdog]) doorbell.hammer();

  const wereUp = [...thread.instances].filter(({ state }) => state === "up");
  for (const instance of wereUp) instance.state = "down";
  for (const instance of wereUp) {
    if (hasAncestorOn(instance.actor, thread)) stop(supervisor, instance.actor, 0);
    else restart(supervisor, instance, death.cause);
  }
}

/** A suspect starts beside another only when that one waits for it. So the last to start answers for the death. */
function excusingWaiters({ arena, status }: Site, seat: number, orphans: Orphan[]): Orphan[] {
  const last = status.count(seat, SeatCount.Suspect);
  const isSuspect = ({ state, record }: Orphan): boolean =>
    state === State.Running && hasFlag(arena, record, Flag.Suspect);
  if (!orphans.some((orphan) => orphan.record === last && isSuspect(orphan))) return orphans;
  return orphans.map((orphan) =>
    orphan.record !== last && isSuspect(orphan) ? { ...orphan, state: State.Held } : orphan,
  );
}

function hasAncestorOn({ parent }: Supervised, thread: Thread): boolean {
  return parent !== undefined && (parent.thread === thread || hasAncestorOn(parent.actor, thread));
}

/** Its waiting sends were never accepted, and its handlers are no longer running. */
function forgetCounts({ site, registry, letters }: Supervisor, seat: number): void {
  const { arena, status } = site;
  for (const count of [SeatCount.Waiting, SeatCount.WaitingBytes, SeatCount.KillAt])
    status.setCount(seat, count, 0);
  letters.store.reconcile(seat);
  for (const { rings } of registry.actors.values()) {
    for (const { id } of rings) arena.set(seat, id, Tally.Waiting, 0);
  }
}

/** Ends a message that the dead thread held, or keeps it for the worker that takes its place. */
function adopt(supervisor: Supervisor, thread: Thread, orphan: Orphan & Held, death: Death): void {
  const { site, registry, outbox, sender } = supervisor;
  const { arena } = site;
  if (orphan.ring < arena.shape.seats) {
    outbox.outcomes.endUnread(orphan.ring, orphan.record);
    return;
  }
  const actor = registry.ownerOf(orphan.ring);
  if (actor === undefined || orphan.state === State.Dropping) {
    outbox.outcomes.drop(orphan, actor?.name ?? "a stopped actor");
    return;
  }
  const instance = actor.instances.find((candidate) => candidate.thread === thread) ?? actor.instances[0];
  const { record } = orphan;
  const keep = (state: Orphan["state"]): void => {
    for (const [i, member] of membersOf(orphan).entries()) {
      const kept: Orphan = { ...member, state: i === 0 ? state : State.Held };
      mark(arena, kept.record, kept.state);
      instance.orphans.push(kept);
    }
  };
  if (hasFlag(arena, record, Flag.Succeeded)) {
    outbox.outcomes.done(orphan, actor, undefined, sender);
    return;
  }
  // A thread that was killed to meet a deadline did not crash, and its messages say so.
  if (orphan.state === State.Held || actor.route.phase >= Phase.Closed) {
    keep(orphan.state);
    return;
  }
  setFailures(arena, orphan.record, failuresOf(arena, orphan.record), Flag.Suspect);
  const verdict = outbox.outcomes.fail(
    orphan,
    actor,
    failureOf(actor, orphan, death),
    actor.settings.retry,
    sender,
  );
  if (verdict === "ended") return;
  keep(State.Held);
  if (verdict !== "retry") halt(supervisor, actor, verdict.halt);
}

function failureOf({ name }: Supervised, { record }: Orphan, { cause, overdue }: Death): Failure {
  if (record === overdue) return { reason: "timeout", thrown: cause };
  const message = `The thread of ${show(name)} died while it handled this message: ${cause.message}`;
  return {
    reason: "crashed",
    thrown: new RingstageError("ERR_CRASHED", message, { cause, mayHaveRun: true }),
  };
}
