import { RingstageError, show } from "@ringstage/base";
import type { Orphan, Taken } from "#mailbox";
import { Counter, EVERYTHING, Flag, orphansOf, regroup, State, ThreadStat } from "#mailbox";
import { Phase } from "#policy";
import type { Failure } from "#receive";
import type { ActorCell } from "./actor-cell.js";
import type { Parts } from "./parts.js";
import type { Pressure } from "./pressure.js";
import type { Restarter } from "./restarter.js";
import type { Stopper } from "./stopper.js";
import type { Death, Thread } from "./thread.js";
import type { VacantInboxes } from "./vacant-inboxes.js";

interface Deps
  extends Parts<"status" | "selector" | "rings" | "counters" | "records" | "outcomeWriter" | "pool">,
    Parts<"outcomes" | "application" | "registry" | "letters" | "offloads"> {
  readonly pressure: Pressure;
  readonly vacantInboxes: VacantInboxes;
  readonly stopper: Stopper;
  readonly restarter: Restarter;
}

/** Handles a thread's death: repairs shared memory, decides the fate of each message that it held, and restarts its workers. */
export class Recovery {
  constructor(readonly deps: Deps) {}

  /** Runs when a thread has exited, for whatever reason, and before its slot is used again. */
  recover(thread: Thread, death: Death): void {
    const { status, selector, rings, records, pool, offloads, pressure, vacantInboxes, stopper, restarter } =
      this.deps;
    const { threadSlot } = thread;
    offloads.killAll(status.senderId(threadSlot));
    // This changes the slot's sender id, so from here on the dead thread's asks have no asker.
    status.add(threadSlot, ThreadStat.Incarnation, 1);
    const orphans = rings.repair(threadSlot);
    pool.repair(threadSlot);
    this.#forgetCounts(threadSlot);
    pressure.recheck();
    // The dead thread held any orphans that were handed to a starting worker, so repair has just found them again.
    for (const worker of thread.workers) worker.handedOver = [];
    for (const orphan of regroup(records, this.#blameLastSuspect(threadSlot, orphans)))
      this.#adopt(thread, orphan, death);
    vacantInboxes.add(threadSlot);
    // It may have died between a write and the wake-up that it owed for it.
    selector.raise(EVERYTHING);
    for (const doorbell of [...selector.doorbells, status.watchdog]) doorbell.wakeAll();

    // A worker that was starting is left to the caller of `start`, which has just been rejected.
    const wereUp = [...thread.workers].filter(({ state }) => state === "up");
    for (const worker of wereUp) worker.apply("fail");
    for (const worker of wereUp) {
      if (hasAncestorOn(worker.actor, thread)) stopper.stop(worker.actor, 0);
      else restarter.restart(worker, death.cause);
    }
  }

  /** Its waiting sends were never accepted, and its handlers are no longer running. */
  #forgetCounts(threadSlot: number): void {
    const { status, counters, registry, letters } = this.deps;
    for (const count of [ThreadStat.Waiting, ThreadStat.WaitingBytes, ThreadStat.KillAt])
      status.setCount(threadSlot, count, 0);
    letters.store.reconcile(threadSlot);
    for (const actor of registry.actors.values())
      for (const { id } of actor.rings) counters.set(threadSlot, id, Counter.Incoming, 0);
  }

  /** A suspect starts beside another only when the other is waiting for it. So only the last to start is charged an attempt. */
  #blameLastSuspect(threadSlot: number, orphans: Orphan[]): Orphan[] {
    const { status, records } = this.deps;
    const last = status.count(threadSlot, ThreadStat.Suspect);
    const isSuspect = ({ state, record }: Orphan): boolean =>
      state === State.Running && records.has(record, Flag.Suspect);
    if (!orphans.some((orphan) => orphan.record === last && isSuspect(orphan))) return orphans;
    return orphans.map((orphan) =>
      orphan.record !== last && isSuspect(orphan) ? { ...orphan, state: State.Held } : orphan,
    );
  }

  /** Ends a message that the dead thread held, or keeps it for the worker that takes its place. */
  #adopt(thread: Thread, orphan: Orphan & Taken, death: Death): void {
    const { rings, records, outcomeWriter, registry, outcomes, application, restarter } = this.deps;
    const actor = registry.actorOf(orphan.ring);
    if (rings.isInbox(orphan.ring)) outcomeWriter.endUnread(orphan.ring, orphan.record);
    else if (actor === undefined || orphan.state === State.Dropping)
      outcomeWriter.drop(orphan, actor?.name ?? "a stopped actor");
    else if (records.has(orphan.record, Flag.Succeeded)) outcomes.done(orphan, actor, undefined, application);
    // A thread that was killed to meet a stop's deadline did not crash, so the stop ends its messages.
    else if (orphan.state === State.Held || actor.phase >= Phase.Closed)
      this.#addOrphans(actor, thread, orphan, orphan.state);
    else {
      records.flag(orphan.record, Flag.Suspect);
      const failure = failureOf(actor, orphan, death);
      const verdict = outcomes.fail(orphan, actor, failure, actor.settings.retry, application);
      if (verdict === "ended") return;
      this.#addOrphans(actor, thread, orphan, State.Held);
      if (verdict !== "retry") restarter.halt(actor, verdict.halt);
    }
  }

  #addOrphans({ workers }: ActorCell, thread: Thread, taken: Taken, state: Orphan["state"]): void {
    const worker = workers.find((candidate) => candidate.thread === thread) ?? workers[0];
    for (const orphan of orphansOf(taken, state)) {
      this.deps.records.hold(orphan.record, orphan.state);
      worker.orphans.push(orphan);
    }
  }
}

function hasAncestorOn({ parent }: ActorCell, thread: Thread): boolean {
  return parent !== undefined && (parent.thread === thread || hasAncestorOn(parent.actor, thread));
}

function failureOf({ name }: ActorCell, { record }: Orphan, { cause, overdue }: Death): Failure {
  if (record === overdue) return { reason: "timeout", thrown: cause };
  const message = `The thread of ${show(name)} died while it handled this message: ${cause.message}`;
  return {
    reason: "crashed",
    thrown: new RingstageError("ERR_CRASHED", message, { cause, mayHaveRun: true }),
  };
}
