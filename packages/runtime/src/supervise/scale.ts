import { invalidOption, RingstageError, show } from "@ringstage/base";
import { STANDSTILL_MS } from "#api";
import { type Layout, type MailboxAddress, type Past, RingCount, ringsOf, Tally } from "#mailbox";
import { Phase } from "#policy";
import { Deadline } from "#schedule";
import type { Instance, Supervised } from "./actor.js";
import type { Parts } from "./parts.js";
import { areQuiet } from "./quiet.js";
import type { Starter } from "./start.js";
import type { Stopper } from "./stop.js";

type Deps = Parts<"clock" | "rings" | "changes" | "deadline" | "registry" | "threads"> & {
  starter: Starter;
  stopper: Stopper;
};

/** Changes an actor's number of workers. */
export class Scaler {
  constructor(readonly deps: Deps) {}

  /** Calls for one actor run one at a time. */
  scale(actor: Supervised, workers: number): Promise<void> {
    const scaled = Promise.resolve(actor.scaled).then(() => this.#scale(actor, workers));
    actor.scaled = scaled.catch(() => {});
    return scaled;
  }

  async #scale(actor: Supervised, workers: number): Promise<void> {
    const { registry, threads, starter } = this.deps;
    const { instances, settings } = actor;
    const added = workers - instances.length;
    assertNotPast(actor, Phase.Open);
    if (added === 0) return;
    if (settings.thread === "main" || actor.args.ports.length > 0)
      throw invalidOption(
        `${show(actor.name)} can have only one worker: it is on the main thread, or has a MessagePort in its args`,
      );
    try {
      if (added > 0) {
        const kind = settings.thread === "shared" ? "shared" : "own";
        const taken = instances.map(({ thread }) => thread);
        const chosen = threads.choose({ ...settings, thread: kind, workers: added }, undefined, taken);
        // The new workers take nothing until the address lists them.
        await starter.startAll(actor, starter.addWorkers(actor, chosen));
        assertNotPast(actor, Phase.Open);
      }
      const seats = instances.slice(0, workers).map(({ thread }) => thread.seat);
      if (settings.key === undefined)
        registry.readdress(actor, { layout: { ...actor.address.layout, seats } });
      else await this.#repartition(actor, seats);
      await actor.notifyWorkers("follow");
    } finally {
      for (const instance of instances.slice(actor.address.layout.seats.length).reverse())
        await this.#remove(instance);
    }
  }

  /**
   * Senders turn to a new set of rings at once, and the workers only when the old set is finished.
   * So a key that moves is never on two workers, and none of its messages passes another.
   */
  async #repartition(actor: Supervised, seats: number[]): Promise<void> {
    const { registry, rings, starter, changes } = this.deps;
    const previous = actor.address.layout;
    const layout = registry.openLayout(actor.id, actor.settings, seats);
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
    actor.closeCustodians(old);
    registry.freeRings(old);
  }

  /** Adds the last counts of a finished layout to those of the layouts before it. */
  #pastWith(address: MailboxAddress, layout: Layout): Past {
    const { rings } = this.deps;
    const meter = rings.meter(ringsOf(layout), address.past);
    const doneByLane = new Map(address.past?.doneByLane);
    for (const [name, lane] of rings.laneMeters(address, layout))
      doneByLane.set(name, (doneByLane.get(name) ?? 0) + lane.doneForName);
    return {
      claimed: meter.claimed,
      tallies: Array.from({ length: Tally.Length }, (_, tally) => meter.total(tally)),
      counts: Array.from({ length: RingCount.Length }, (_, count) => meter.count(count)),
      doneByLane,
    };
  }

  /** Lets a worker that takes no more messages finish those that it holds, through retries and restarts, and then stops it. */
  async #remove(instance: Instance): Promise<void> {
    const { changes, stopper } = this.deps;
    const { actor, thread } = instance;
    const isEmpty = async (): Promise<boolean> => {
      if (instance.state !== "up") return instance.state !== "starting" && instance.orphans.length === 0;
      return (await thread.host?.isEmpty(actor.id).catch(() => false)) === true && instance.state === "up";
    };
    await changes.until(() => actor.phase >= Phase.Closed || isEmpty(), { rings: () => actor.rings });
    // A stop deals with all the workers that it finds.
    if (actor.phase >= Phase.Closed) return;
    if (!instance.apply("remove")) return this.#remove(instance);
    actor.instances.pop();
    const deadline = new Deadline(this.deps).limit(STANDSTILL_MS).follow(this.deps.deadline);
    actor.dismissal = { deadline, done: stopper.stopWorker(instance, deadline) };
    await actor.dismissal.done;
  }
}

function assertNotPast(actor: Supervised, phase: Phase): void {
  if (actor.phase > phase)
    throw new RingstageError("ERR_CLOSED", `${show(actor.name)} is stopping, and cannot scale`);
}
