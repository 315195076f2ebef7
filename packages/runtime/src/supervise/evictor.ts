import { now, RingstageError, show, slice } from "@ringstage/base";
import { halted } from "#api";
import { Flag, layoutsOf, type RingId, regroup, State, type Taken } from "#mailbox";
import { Health } from "#policy";
import type { Failure } from "#receive";
import type { StopReason } from "#storage";
import type { ActorCell, WorkerHandle } from "./actor-cell.js";
import type { Parts } from "./parts.js";
import { areQuiet } from "./quiet.js";

/** How long a thread has to answer before it counts as stuck. A shared one gets longer, as killing it costs others their state. */
const ANSWER_MS = 500;
const SHARED_ANSWER_MS = 5000;

type Deps = Parts<"status" | "rings" | "records" | "changes" | "outcomes" | "application"> &
  Parts<"letters" | "report">;

/** Takes an actor's work away and dead-letters it, because the actor has halted in a stop or has run out of time. */
export class Evictor {
  constructor(readonly deps: Deps) {}

  /** Dead-letters what cannot finish in time: delays that end after `deadline`, and the mail of halted actors. */
  async evictHopeless(actors: Iterable<ActorCell>, deadline: number): Promise<void> {
    for (const actor of actors) {
      actor.delays?.expire(deadline, this.#reason);
      if (actor.apply("release")) this.#releaseHalted(actor);
      if (actor.health === Health.Evicting) await this.#evict(actor);
    }
  }

  /** Closes the mailbox, and dead-letters all that has not ended. */
  close(actor: ActorCell): Promise<void> {
    actor.emptied ??= this.#close(actor);
    return actor.emptied;
  }

  /** Takes back all that a worker holds. A thread that does not answer is killed, and recovery then does the same. */
  async forceRelease(worker: WorkerHandle): Promise<void> {
    const { status, changes } = this.deps;
    const { actor, thread, state } = worker;
    if (state === "down" || state === "restarting" || state === "removed") return;
    const asked = now();
    const hasBystanders = (): boolean => !status.draining && thread.workers.size > 1;
    const timeLeft = (): number => asked + (hasBystanders() ? SHARED_ANSWER_MS : ANSWER_MS) - now();
    if (await changes.inTime(this.#release(worker), timeLeft)) return;
    const problem = `The thread was terminated: it was still blocked when ${show(actor.name)} had to stop`;
    await thread.kill({ cause: new Error(problem) });
  }

  async #close(actor: ActorCell): Promise<void> {
    const { rings, report, changes } = this.deps;
    const wasQuiet = areQuiet([actor]);
    actor.apply("close");
    rings.close(actor.rings);
    if (wasQuiet && areQuiet([actor])) return;
    report.cutShort = true;
    await Promise.all(actor.workers.map((worker) => this.forceRelease(worker)));
    // More than one pass may be needed, since a sender may be between its claim and its publish.
    const isEmpty = (): boolean => actor.route.meter.ended === actor.route.meter.claimed;
    await changes.until(() => this.#evict(actor).then(isEmpty), { rings: () => actor.rings });
  }

  /**
   * Lets the handlers finish, and then takes back what the workers hold. Those messages are older than the mailbox's, so
   * their letters should come first. The wait is short, though, since a handler may itself be waiting for room there.
   */
  async #releaseHalted(actor: ActorCell): Promise<void> {
    const releases = actor.workers.map((worker) =>
      worker.thread.host?.idle(actor.id).then(() => this.#release(worker)),
    );
    const until = now() + ANSWER_MS;
    await this.deps.changes.inTime(Promise.allSettled(releases), () => until - now());
    actor.apply("evict");
  }

  async #release(worker: WorkerHandle): Promise<void> {
    const { actor, thread } = worker;
    const { host } = thread;
    const released = await host?.releaseJobs(actor.id).catch(() => undefined);
    // If the thread has died, recovery has done this.
    if (host === undefined || thread.host !== host) return;
    // A worker that had begun has released what it was handed, along with the rest.
    worker.orphans = [...worker.orphans, ...(released ?? worker.handedOver)];
    worker.handedOver = [];
    for (const { record, state } of worker.orphans) this.deps.records.hold(record, state);
    this.deps.changes.notify();
  }

  /** Dead-letters all that the actor has now. Each lane's mail goes oldest first, which is the order of a replay. */
  async #evict(actor: ActorCell): Promise<void> {
    const { records, letters } = this.deps;
    const { delays, spills } = actor;
    await Promise.all([delays?.deadLetterAll(this.#reason), ...spills.map((spill) => spill.seal())]);
    const orphans = actor.workers
      .flatMap((worker) => worker.orphans.splice(0))
      .sort((a, b) => a.position - b.position);
    for (const orphan of regroup(records, orphans))
      this.#deadLetter(actor, orphan, orphan.state === State.Running);
    const { address } = actor;
    for (const lanes of layoutsOf(address).map(({ partitions }) => partitions.flat())) {
      for (const { ring } of lanes) await this.#empty(actor, ring);
      const spillRings = lanes.flatMap(({ spill }) => spill ?? []);
      if (spillRings.length === 0) continue;
      const ids = new Set(spillRings.map(({ id }) => id));
      await letters.collect();
      await Promise.all(spills.map((spill) => ids.has(spill.ring.id) && spill.deadLetterAll(this.#reason)));
      for (const ring of spillRings) await this.#empty(actor, ring);
    }
    await this.#empty(actor, address.delayRing);
  }

  async #empty(actor: ActorCell, ring: RingId): Promise<void> {
    const consumer = this.deps.rings.consumer(ring);
    // Senders may keep refilling the ring, and the caller has a deadline to watch.
    for (let left = Math.max(actor.settings.mailbox.messages, 65_536); left > 0; left--) {
      const record = consumer.takeNext();
      if (record <= 0) break;
      this.#deadLetter(actor, consumer.taken(record), false);
      if (slice.step()) await slice.next;
    }
    consumer.endRun();
  }

  #deadLetter(actor: ActorCell, taken: Taken, wasRunning: boolean): void {
    const { records, outcomes, application } = this.deps;
    records.hold(taken.record);
    if (wasRunning) records.countFailure(taken.record);
    const failure: Failure = {
      reason: this.#reason,
      earlier: records.has(taken.record, Flag.Exhausted) ? halted(actor.name, actor.haltCause) : undefined,
      // A getter, since only an asker sees it and an Error is slow to make.
      get thrown(): Error {
        if (actor.health !== Health.Healthy) return halted(actor.name);
        return new RingstageError("ERR_CLOSED", `${show(actor.name)} stopped before it could answer`);
      },
    };
    actor.evicted += taken.batch?.length ?? 1;
    outcomes.giveUp(taken, actor, failure, application);
  }

  get #reason(): StopReason {
    return this.deps.status.draining ? "shutdown" : "stopped";
  }
}
