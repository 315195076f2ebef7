import { invalidOption, RingstageError, show } from "@ringstage/base";
import { STANDSTILL_MS } from "#api";
import { type MailboxAddress, type MailboxLayout, type PastCounts, ringsOf } from "#mailbox";
import { Phase } from "#policy";
import { StopDeadline } from "#schedule";
import type { ActorCell, WorkerHandle } from "./actor-cell.js";
import type { Parts } from "./parts.js";
import { areQuiet } from "./quiet.js";
import type { Starter } from "./starter.js";
import type { Stopper } from "./stopper.js";

type Deps = Parts<"clock" | "rings" | "changes" | "deadline" | "registry" | "threads"> & {
  starter: Starter;
  stopper: Stopper;
};

/** Changes an actor's number of workers. */
export class Scaler {
  constructor(readonly deps: Deps) {}

  /** Calls for one actor run one at a time. */
  scale(actor: ActorCell, count: number): Promise<void> {
    const scaled = Promise.resolve(actor.scaled).then(() => this.#scale(actor, count));
    actor.scaled = scaled.catch(() => {});
    return scaled;
  }

  async #scale(actor: ActorCell, count: number): Promise<void> {
    const { registry, threads, starter } = this.deps;
    const { workers, settings } = actor;
    const added = count - workers.length;
    assertNotPast(actor, Phase.Open);
    if (added === 0) return;
    if (settings.thread === "main" || actor.args.ports.length > 0)
      throw invalidOption(
        `${show(actor.name)} can have only one worker: it is on the main thread, or has a MessagePort in its args`,
      );
    try {
      if (added > 0) {
        const kind = settings.thread === "shared" ? "shared" : "own";
        const taken = workers.map(({ thread }) => thread);
        const chosen = threads.choose({ ...settings, thread: kind, workers: added }, undefined, taken);
        // The new workers take nothing until the address lists them.
        await starter.startAll(actor, starter.addWorkers(actor, chosen));
        assertNotPast(actor, Phase.Open);
      }
      const threadSlots = workers.slice(0, count).map(({ thread }) => thread.threadSlot);
      if (settings.key === undefined)
        registry.readdress(actor, { layout: { ...actor.address.layout, threadSlots } });
      else await this.#repartition(actor, threadSlots);
      await actor.notifyWorkers("follow");
    } finally {
      for (const worker of workers.slice(actor.address.layout.threadSlots.length).reverse())
        await this.#remove(worker);
    }
  }

  /**
   * Senders turn to a new set of rings at once, and the workers only when the old set is finished.
   * So a key that moves is never on two workers, and none of its messages passes another.
   */
  async #repartition(actor: ActorCell, threadSlots: number[]): Promise<void> {
    const { registry, rings, starter, changes } = this.deps;
    const previous = actor.address.layout;
    const layout = registry.openLayout(actor.id, actor.settings, threadSlots);
    registry.readdress(actor, { layout, previous });
    starter.addSpills(actor, layout);
    const old = ringsOf(previous);
    const meter = rings.meter(old);
    const finished = async (): Promise<void> => {
      await changes.until(() => actor.phase >= Phase.Closed || areQuiet([], meter), { rings: () => old });
      assertNotPast(actor, Phase.Stopping);
    };
    // The lanes stay open for what comes back from disk, and for a sender that has yet to see the new address.
    rings.close(previous.partitions.flat().flatMap(({ spill }) => spill ?? []));
    rings.wake(old);
    await finished();
    rings.close(old);
    await finished();
    registry.readdress(actor, { previous: undefined, past: this.#pastWith(actor.address, previous) });
    actor.closeForwarders(old);
    registry.freeRings(old);
  }

  /** Adds the last counts of a finished layout to those of the layouts before it. */
  #pastWith(address: MailboxAddress, layout: MailboxLayout): PastCounts {
    const { rings } = this.deps;
    const meter = rings.meter(ringsOf(layout), address.past);
    const doneByLane = new Map(address.past?.doneByLane);
    for (const { name, meter: lane } of rings.laneMeters(address, layout))
      doneByLane.set(name, (doneByLane.get(name) ?? 0) + lane.doneForName);
    return { ...meter.read(), doneByLane };
  }

  /** Lets a worker that takes no more messages finish those that it holds, through retries and restarts, and then stops it. */
  async #remove(worker: WorkerHandle): Promise<void> {
    const { changes, stopper } = this.deps;
    const { actor, thread } = worker;
    const isEmpty = async (): Promise<boolean> => {
      if (worker.state !== "up") return worker.state !== "starting" && worker.orphans.length === 0;
      return (await thread.host?.isEmpty(actor.id).catch(() => false)) === true && worker.state === "up";
    };
    await changes.until(() => actor.phase >= Phase.Closed || isEmpty(), { rings: () => actor.rings });
    // A stop deals with all the workers that it finds.
    if (actor.phase >= Phase.Closed) return;
    if (!worker.apply("leave") && !worker.apply("remove")) return this.#remove(worker);
    actor.workers.pop();
    const deadline = new StopDeadline(this.deps).limit(STANDSTILL_MS).follow(this.deps.deadline);
    actor.removal = { deadline, done: stopper.stopWorker(worker, deadline) };
    await actor.removal.done;
  }
}

function assertNotPast(actor: ActorCell, phase: Phase): void {
  if (actor.phase > phase)
    throw new RingstageError("ERR_CLOSED", `${show(actor.name)} is stopping, and cannot scale`);
}
