import type { Stats } from "#api";
import { ActorWord } from "#mailbox";
import { Phase } from "#policy";
import { StopDeadline } from "#schedule";
import type { ActorCell, WorkerHandle } from "./actor-cell.js";
import type { Evictor } from "./evictor.js";
import type { Parts } from "./parts.js";
import type { Pressure } from "./pressure.js";
import { areQuiet } from "./quiet.js";
import { StopOrder } from "./stop-order.js";
import type { WorkerStopper } from "./worker-stopper.js";

/** How long the children of a crashed worker get to stop. They may be waiting for the worker, whose restart waits for them. */
const ORPHAN_STOP_MS = 5000;

type Deps = Parts<"clock" | "status" | "rings" | "changes" | "deadline" | "registry" | "topics" | "letters"> &
  Parts<"watchdog" | "report" | "emit"> & {
    pressure: Pressure;
    evictor: Evictor;
    workerStopper: WorkerStopper;
  };

/** Takes actors from phase Open to phase Stopped, children first. */
export class Stopper {
  constructor(readonly deps: Deps) {}

  /** Stops an actor by a deadline, within a timeout or, with neither, for as long as it makes progress. It never rejects. */
  stop(actor: ActorCell, limit: StopDeadline | number | undefined): Promise<Stats> {
    const begun = actor.deadline !== undefined;
    actor.deadline ??= new StopDeadline(this.deps, () => actor.family).follow(this.deps.deadline);
    if (limit instanceof StopDeadline) actor.deadline.follow(limit);
    else actor.deadline.limit(limit);
    if (!begun) this.#run(actor, actor.deadline).then(actor.gone.resolve);
    return actor.gone.promise;
  }

  /** Stops actors in rounds, until `left` has none. `settle` waits for what the last round's hooks have sent. */
  async stopAll(
    left: () => ActorCell[],
    deadline: StopDeadline,
    settle: () => Promise<unknown>,
  ): Promise<void> {
    const order = new StopOrder(this.deps, deadline.timeLeft);
    while (left().length > 0) {
      await settle();
      const round = await order.nextRound(left());
      await Promise.all(round.map((actor) => this.stop(actor, deadline)));
    }
  }

  async stopChildren({ children, actor }: WorkerHandle): Promise<void> {
    const deadline =
      actor.deadline ?? new StopDeadline(this.deps).limit(ORPHAN_STOP_MS).follow(this.deps.deadline);
    // A worker that restarts will spawn new children, which this call must leave alone.
    const ours = [...children];
    const left = (): ActorCell[] => ours.filter((child) => children.has(child));
    const members = (): ActorCell[] => left().flatMap((child) => child.family);
    const family = this.deps.status.get(actor.id.slot, ActorWord.Family) || actor.id.generation;
    for (const member of members()) this.beginStopping(member, family);
    await this.stopAll(left, deadline, () => this.#finish(members, deadline));
  }

  /** Stops a worker that has no work left, after its children. */
  async stopWorker(worker: WorkerHandle, deadline: StopDeadline): Promise<void> {
    await this.stopChildren(worker);
    await this.deps.workerStopper.stop(worker, deadline);
  }

  /** From now on the actor takes messages only from those that are stopping in the same `family`. */
  beginStopping(actor: ActorCell, family: number): void {
    const { status } = this.deps;
    if (actor.phase !== Phase.Open) return;
    // The family first, since a sender reads it as soon as it sees the phase.
    status.set(actor.id.slot, ActorWord.Family, family);
    actor.apply("stop");
    if (!status.draining) actor.notifyWorkers("notifyStopping");
  }

  async #run(actor: ActorCell, deadline: StopDeadline): Promise<Stats> {
    const { rings, evictor, letters } = this.deps;
    // A drain that runs out of time closes the actor under us.
    const timeLeft = (): number => (actor.phase >= Phase.Closed ? 0 : deadline.timeLeft());
    const finished = (): Promise<boolean> => this.#finish(() => actor.family, deadline, timeLeft);
    const children = (): Promise<unknown> =>
      Promise.all(actor.workers.map((worker) => this.stopChildren(worker)));
    for (const member of actor.family) this.beginStopping(member, actor.id.generation);
    this.#leaveTopics(actor);
    // The mailbox stays open for what the children's stop hooks send.
    if ((await finished()) && (await children().then(finished))) {
      // A send that raced with the stop may have got in, so wait once more after closing.
      rings.close(actor.rings);
      await finished();
    }
    await evictor.close(actor);
    const stats = actor.route.stats();
    actor.removal?.deadline.follow(deadline);
    const stops = actor.workers.map((worker) => this.stopWorker(worker, deadline));
    await Promise.all([actor.removal?.done, ...stops]);
    await letters.collect();
    this.#remove(actor, stats);
    return stats;
  }

  /** Waits until the actors are quiet. False if time runs out first. */
  #finish(actors: () => ActorCell[], deadline: StopDeadline, timeLeft = deadline.timeLeft): Promise<boolean> {
    const { changes, evictor } = this.deps;
    const isQuiet = (): Promise<boolean> =>
      evictor.evictHopeless(actors(), deadline.at).then(() => areQuiet(actors()));
    return changes.until(isQuiet, { rings: () => actors().flatMap(({ rings }) => rings), timeLeft });
  }

  /** It stays subscribed until its ancestors' stop is over too, so that a publish which counts on it is refused and not lost. */
  #leaveTopics(actor: ActorCell): void {
    const { status, topics } = this.deps;
    let root = actor;
    while (root.parent?.actor.deadline !== undefined) root = root.parent.actor;
    root.gone.promise.then(() => status.closing || topics.forget(actor));
  }

  #remove(actor: ActorCell, stats: Stats): void {
    const { watchdog, registry, pressure, report, emit } = this.deps;
    watchdog.forget(actor);
    actor.parent?.children.delete(actor);
    for (const { evicted } of actor.forwarders) actor.evicted += evicted;
    registry.remove(actor);
    pressure.forget(actor);
    report.stopped(actor, stats);
    if (actor.spawned) emit("stop", actor.name);
  }
}
