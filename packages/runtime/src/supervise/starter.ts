import { invalidOption, RingstageError, show } from "@ringstage/base";
import { draining, type Setup, type SpawnRequest } from "#api";
import { ActorWord, type MailboxLayout, State } from "#mailbox";
import { Phase } from "#policy";
import { isolate } from "#schedule";
import { type DataDir, Delays, type ForwarderDeps, Spill } from "#storage";
import { ActorCell, WorkerHandle } from "./actor-cell.js";
import { warnOfHeapFlags } from "./heap-flags.js";
import type { Parts } from "./parts.js";
import type { Stopper } from "./stopper.js";
import type { Thread } from "./thread.js";

type Deps = ForwarderDeps &
  Parts<"routes" | "registry" | "threads" | "watchdog" | "dataDir"> & { stopper: Stopper };

/** Spawns actors, and starts their workers. */
export class Starter {
  /** How many setups are in progress. */
  starting = 0;

  constructor(readonly deps: Deps) {}

  async spawn(request: SpawnRequest, setup: Setup | undefined): Promise<ActorCell> {
    const actor = this.#register(request, setup);
    try {
      await this.startAll(actor, actor.workers);
    } catch (error) {
      await this.deps.stopper.stop(actor, 0);
      throw error;
    }
    actor.spawned = true;
    return actor;
  }

  /** Starts workers for the first time. It rejects with the error of the first setup that fails. */
  async startAll(actor: ActorCell, workers: WorkerHandle[]): Promise<void> {
    const starts = workers.map((worker) =>
      this.start(worker).catch((error) => {
        worker.apply("fail");
        throw error;
      }),
    );
    try {
      await Promise.race([Promise.all(starts), actor.gone.promise]);
    } catch (error) {
      // Every error that one of our calls rejects with has a code.
      if (error instanceof Error && !("code" in error))
        Reflect.defineProperty(error, "code", { value: "ERR_CRASHED", writable: true });
      if (actor.phase < Phase.Closed) throw error;
    }
    if (actor.phase >= Phase.Closed)
      throw new RingstageError("ERR_CLOSED", `${show(actor.name)} was stopped before its setup had finished`);
  }

  /** Runs a worker's setup on its thread, and hands it the orphans. If this rejects, the worker is still "starting". */
  async start(worker: WorkerHandle): Promise<void> {
    const { records, status } = this.deps;
    const { actor, thread, index, restarts } = worker;
    const { id, name, settings, args, setup } = actor;
    // Isolated, or the thread's ports would keep the spawner's AsyncLocalStorage stores alive.
    const host = isolate(thread.boot, thread);
    const orphans = worker.orphans.splice(0);
    // The new thread holds them from now on, so that repair finds them again if it dies.
    for (const { record } of orphans) records.hold(record, State.Held, thread.threadSlot);
    worker.handedOver = orphans;
    worker.apply("start");
    this.starting++;
    try {
      const parent = actor.parent?.actor.id;
      await host.start({ id, name, settings, args, parent, index, restarts, orphans }, setup);
    } catch (error) {
      // If the thread died, recovery has taken them back already.
      for (const { record } of worker.handedOver) records.hold(record);
      worker.orphans = [...worker.handedOver, ...worker.orphans];
      throw error;
    } finally {
      worker.handedOver = [];
      this.starting--;
    }
    worker.apply("started");
    // If a stop began during the setup, this worker missed the notice. Send it again.
    if (status.draining || actor.phase !== Phase.Open) host.notifyStopping(id).catch(() => {});
  }

  addWorkers(actor: ActorCell, chosen: Thread[]): WorkerHandle[] {
    return chosen.map((thread) => {
      const worker = new WorkerHandle(actor, actor.workers.length, thread);
      actor.workers.push(worker);
      this.deps.threads.occupy(thread);
      thread.workers.add(worker);
      return worker;
    });
  }

  /** Gives a Spill to each lane of the layout that has a spill ring. */
  addSpills(actor: ActorCell, { partitions }: MailboxLayout): void {
    for (const [partition, lanes] of partitions.entries()) {
      for (const { ring, spill } of lanes) {
        if (spill === undefined) continue;
        const lane = actor.route.writerFor(ring, partition);
        actor.spills.push(new Spill(this.deps, lane, actor, spill, this.deps.dataDir as DataDir));
      }
    }
  }

  #register({ settings, args, parent: from }: SpawnRequest, setup: Setup | undefined): ActorCell {
    const { registry, threads, routes, status, log, stopper, watchdog, dataDir } = this.deps;
    const parent = from && registry.find(from.id)?.workers[from.index];
    if (from !== undefined && (parent === undefined || parent.actor.phase >= Phase.Closed))
      throw new RingstageError("ERR_CLOSED", "An actor that has stopped cannot spawn children");
    if (from === undefined && status.draining) throw draining();
    if (args.ports.length > 0 && settings.workers > 1)
      throw invalidOption("A MessagePort in args can go to one worker only; spawn an actor for each port");
    if (settings.mailbox.overflow === "spill" && dataDir === undefined)
      throw invalidOption('overflow "spill" needs a folder: createSystem({ dataDir })');
    const name = registry.nameFor(settings);
    const chosen = threads.choose(settings, parent?.thread);
    warnOfHeapFlags(settings.resourceLimits, log, name);
    const threadSlots = chosen.map(({ threadSlot }) => threadSlot);
    const { id, address } = registry.open(name, settings, threadSlots);
    const actor = new ActorCell(this.deps, routes.to(id, name), settings, args, setup, parent, address);
    registry.add(actor);
    parent?.children.add(actor);
    if (parent?.actor.phase === Phase.Stopping)
      stopper.beginStopping(actor, status.get(parent.actor.id.slot, ActorWord.Family));
    watchdog.watch(actor);
    this.addWorkers(actor, chosen);
    actor.delays = new Delays(this.deps, actor.route, actor, address.delayRing);
    this.addSpills(actor, address.layout);
    return actor;
  }
}
