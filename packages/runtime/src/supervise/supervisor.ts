import type { EventEmitter } from "node:events";
import { asError, invalidOption, RingstageError } from "@ringstage/base";
import type { Setup } from "../api/actor.js";
import type {
  Id,
  OffloadRequest,
  Parcel,
  SpawnRequest,
  SupervisorCalls,
  WaitReport,
} from "../api/control.js";
import type { Stats } from "../api/ref.js";
import type { DrainReport } from "../api/system.js";
import type { SystemSettings } from "../api/system-settings.js";
import { Holdings } from "../buffers/holdings.js";
import { Archive } from "../dead-letters/archive.js";
import { LetterOffice } from "../dead-letters/office.js";
import { Deadlocks } from "../deadlock/deadlocks.js";
import { DataDir } from "../disk/data-dir.js";
import { checkLog } from "../log/logger.js";
import { Notice } from "../mailbox/inbox.js";
import { MAIN } from "../mailbox/status.js";
import { createSystemHandle } from "../mailbox/system-handle.js";
import { Tally } from "../mailbox/tally.js";
import { Deadline } from "../schedule/deadline.js";
import { unpack } from "../send/parcel.js";
import { Streams } from "../streams/streams.js";
import { Host } from "../thread/host.js";
import { type NoticeHandler, Outbox } from "../thread/thread-context.js";
import { Census } from "./census.js";
import { WorkerStopper } from "./dismiss.js";
import { Drain } from "./drain.js";
import { emitterFor } from "./events.js";
import { Evictor } from "./evict.js";
import { ExitNotice, type Unfinished } from "./exit.js";
import { warnOfHeapFlags } from "./heap-flags.js";
import { MemoryGuard } from "./memory-guard.js";
import { Offloads } from "./offloads.js";
import type { Platform } from "./platform.js";
import { Pressure } from "./pressure.js";
import { Quiet } from "./quiet.js";
import { Recovery } from "./recover.js";
import { Registry } from "./registry.js";
import { Restarter } from "./restart.js";
import { Scaler } from "./scale.js";
import { Starter } from "./start.js";
import { Stopper } from "./stop.js";
import { StopReport } from "./stop-report.js";
import type { Death, Thread } from "./thread.js";
import { Threads } from "./threads.js";
import { Topics } from "./topics.js";
import type { IdleDeps } from "./unref.js";
import { VacantInboxes } from "./vacant-inboxes.js";
import { Watchdog } from "./watchdog.js";

/**
 * Makes the parts that run on the main thread, and passes each control call to the right one. A part is given only
 * those that were made before it.
 */
export class Supervisor implements SupervisorCalls {
  /** The main thread sends and receives like any other. */
  readonly context: Outbox;
  /** When the drain must end. */
  readonly deadline: Deadline;
  readonly registry: Registry;
  readonly threads: Threads;
  readonly topics: Topics;
  readonly letters: LetterOffice;
  readonly streams: Streams;
  readonly offloads: Offloads;
  readonly starter: Starter;
  readonly census: Census;
  /** What tells whether the system is out of work. */
  readonly idle: IdleDeps;
  readonly #deadlocks: Deadlocks;
  readonly #pressure: Pressure;
  readonly #stopper: Stopper;
  readonly #restarter: Restarter;
  readonly #scaler: Scaler;
  readonly #drain: Drain;
  readonly #memoryGuard: MemoryGuard;
  readonly #exitNotice: ExitNotice;

  constructor(settings: SystemSettings, events: EventEmitter, platform: Platform) {
    const handle = createSystemHandle(settings);
    const context = new Outbox(handle, MAIN, platform.site, this, this.#receive);
    const { changes, log } = context;
    const emit = emitterFor(events);
    const { dataDir, archive } = openOutputs(context);
    warnOfHeapFlags(settings.resourceLimits, log);

    const registry = new Registry(context);
    const onExit = (thread: Thread, death: Death): void => recovery.recover(thread, death);
    const threads = new Threads(
      new Host(context),
      { handle, supervisor: this, changes, onExit },
      platform.makeThread,
    );
    const topics = new Topics(registry, context.rings);
    const offloads = new Offloads(platform.makeJobPool(context), settings.offload, changes);
    const letters = new LetterOffice(context, archive, (name) => registry.actors.get(name)?.route, {
      arrived: (letter, saved) => {
        streams.noteLetter(letter, saved);
        const announce = (): unknown =>
          events.listenerCount("deadLetter") > 0 && emit("deadLetter", letter.read());
        if (saved === undefined) announce();
        else saved.then(announce);
      },
      unsaved: (count) => this.#exitNotice.setLetters(count),
    });
    const streams = new Streams({ ...context, letters }, (name, underPressure) =>
      emit("pressure", name, underPressure),
    );
    const deadline = new Deadline(context, () => [...registry.actors.values(), ...streams.running, offloads]);
    const report = new StopReport(context);
    const base = {
      ...context,
      emit,
      dataDir,
      registry,
      threads,
      topics,
      offloads,
      letters,
      streams,
      deadline,
      report,
    };

    const watchdog = new Watchdog(context, threads);
    const pressure = new Pressure(base);
    const evictor = new Evictor(base);
    const workerStopper = new WorkerStopper({ ...base, evictor });
    const stopper = new Stopper({ ...base, watchdog, pressure, evictor, workerStopper });
    const starter = new Starter({ ...base, watchdog, stopper });
    const restarter = new Restarter({ ...base, starter, stopper });
    const vacantInboxes = new VacantInboxes(base);
    const recovery = new Recovery({ ...base, pressure, vacantInboxes, stopper, restarter });
    const quiet = new Quiet({ ...base, starter });

    this.context = context;
    this.deadline = deadline;
    this.registry = registry;
    this.threads = threads;
    this.topics = topics;
    this.letters = letters;
    this.streams = streams;
    this.offloads = offloads;
    this.starter = starter;
    this.#pressure = pressure;
    this.#stopper = stopper;
    this.#restarter = restarter;
    this.#scaler = new Scaler({ ...base, starter, stopper });
    this.#drain = new Drain({ ...base, quiet, evictor, workerStopper, stopper });
    this.#deadlocks = new Deadlocks(context);
    this.#memoryGuard = new MemoryGuard(base);
    this.#exitNotice = new ExitNotice(log, () => this.#unfinished());
    this.census = new Census({ ...base, memoryGuard: this.#memoryGuard });
    this.idle = { ...base, quiet, deadlocks: this.#deadlocks };
    if (platform.guardsMemory) this.#memoryGuard.start();
  }

  async spawn(request: SpawnRequest, setup?: Setup): Promise<Id & { name: string }> {
    const { id, name } = await this.starter.spawn(request, setup);
    return { ...id, name };
  }

  async stop(id: Id, timeoutMs: number | undefined): Promise<Stats | undefined> {
    const actor = this.registry.find(id);
    return actor && this.#stopper.stop(actor, timeoutMs);
  }

  async scale(id: Id, workers: number): Promise<void> {
    const actor = this.registry.find(id);
    if (actor === undefined)
      throw new RingstageError("ERR_CLOSED", "The actor has stopped, and cannot scale");
    await this.#scaler.scale(actor, workers);
  }

  async halt(id: Id, cause: Parcel): Promise<void> {
    const actor = this.registry.find(id);
    if (actor !== undefined) this.#restarter.halt(actor, asError(unpack(cause)));
  }

  async resume(id: Id): Promise<void> {
    const actor = this.registry.find(id);
    if (actor !== undefined) await this.#restarter.resume(actor);
  }

  async subscribe(topic: Id, actor: Id): Promise<number> {
    return this.topics.subscribe(topic, actor);
  }

  async unsubscribe(topic: Id, subscription: number): Promise<void> {
    this.topics.unsubscribe(topic, subscription);
  }

  async closeTopic(topic: Id): Promise<void> {
    this.topics.close(topic);
  }

  offload(request: OffloadRequest): Promise<unknown> {
    return this.offloads.run(request);
  }

  async killJob(origin: number, number: number): Promise<void> {
    this.offloads.kill(origin, number);
  }

  async undelivered(id: Id, origin: number): Promise<number> {
    const actor = this.registry.find(id);
    // In turn, since a delayed message may go on to spill.
    await actor?.delays?.flushed(origin);
    await Promise.all(actor?.spills.map((spill) => spill.flushed(origin)) ?? []);
    return this.letters.undelivered(id, origin, () => actor?.rings ?? []);
  }

  async reportWaits(report: WaitReport): Promise<void> {
    this.#deadlocks.receive(report);
  }

  async drain(): Promise<DrainReport> {
    const report = await this.#drain.run();
    this.#exitNotice.drained();
    this.#memoryGuard.close();
    Holdings.close(this.context.application.buffers, false);
    this.context.loop.close();
    return report;
  }

  #unfinished(): Unfinished {
    this.letters.catchUp();
    const listed = (counts: [string, number][]): Record<string, number> =>
      Object.fromEntries(counts.filter(([, count]) => count > 0));
    return {
      actors: listed([...this.registry.actors].map(([name, { workload }]) => [name, workload.unfinished])),
      streams: listed([...this.streams].map((stream) => [stream.name, stream.stats().unacked])),
      jobs: this.offloads.size,
    };
  }

  readonly #receive: NoticeHandler = (notice, subject, record) => {
    const { records, rings } = this.context;
    if (notice === Notice.Pressure) this.#pressure.begin(this.registry.inSlot(subject));
    else if (notice === Notice.Letter) this.letters.receive(records.payloadOf(record), subject);
    else if (notice === Notice.Unheard) {
      const { to } = this.letters.receive(records.payloadOf(record), 0);
      const annex = this.registry.find(to.id)?.address.annex;
      if (annex === undefined) return;
      // The worker counted the ask as failed, but the asker died without hearing so.
      rings.add(annex.id, Tally.Failed, -1);
      rings.add(annex.id, Tally.Dead, 1);
    }
  };
}

/** Opens the log and `dataDir`. A bad path must fail here, and not on some thread at its first dead letter. */
function openOutputs(context: Outbox): { dataDir?: DataDir; archive?: Archive } {
  const { settings, shapes, loop } = context;
  let dataDir: DataDir | undefined;
  try {
    checkLog(settings.log);
    if (settings.dataDir === undefined) return {};
    dataDir = new DataDir(settings.dataDir, settings.maxDiskBytes, shapes);
    return { dataDir, archive: new Archive(dataDir, context) };
  } catch (error) {
    loop.close();
    dataDir?.close();
    throw error instanceof RingstageError
      ? error
      : invalidOption(`options.log or options.dataDir does not work: ${asError(error).message}`, error);
  }
}
