import type { EventEmitter } from "node:events";
import { asError, invalidOption, RingstageError } from "@ringstage/base";
import type {
  DrainReport,
  Id,
  OffloadRequest,
  SerializedValue,
  Setup,
  SpawnRequest,
  Stats,
  SupervisorCalls,
  SystemSettings,
  WaitReport,
} from "#api";
import { OwnedBuffers } from "#buffers";
import { Deadlocks } from "#deadlock";
import { checkLog } from "#log";
import { Counter, createSystemHandle, MAIN, Notice, type SystemHandle } from "#mailbox";
import { StopDeadline } from "#schedule";
import { unpack } from "#send";
import { Archive, DataDir, DeadLetterQueue } from "#storage";
import { Streams } from "#streams";
import { Host, type NoticeHandler, ThreadContext } from "#thread";
import { Drain } from "./drain.js";
import { Evictor } from "./evictor.js";
import { ExitNotice, type Unfinished } from "./exit.js";
import { warnOfHeapFlags } from "./heap-flags.js";
import { MemoryGuard } from "./memory-guard.js";
import { MonitorThread } from "./monitor-thread.js";
import { Offloads } from "./offloads.js";
import { emitterFor, type MainParts } from "./parts.js";
import type { Platform } from "./platform.js";
import { Pressure } from "./pressure.js";
import { Quiet } from "./quiet.js";
import { Recovery } from "./recovery.js";
import { Registry } from "./registry.js";
import { Restarter } from "./restarter.js";
import { Scaler } from "./scaler.js";
import { Starter } from "./starter.js";
import { StatsReader } from "./stats-reader.js";
import { StopReport } from "./stop-report.js";
import { Stopper } from "./stopper.js";
import type { Death, Thread } from "./thread.js";
import { Threads } from "./threads.js";
import { Topics } from "./topics.js";
import type { IdleDeps } from "./unref.js";
import { VacantInboxes } from "./vacant-inboxes.js";
import { Watchdog } from "./watchdog.js";
import { WorkerStopper } from "./worker-stopper.js";

/** Makes the main thread's parts, each from those made before it, and passes each control call to the right one. */
export class Supervisor implements SupervisorCalls {
  /** The main thread sends and receives like any other. */
  readonly context: ThreadContext;
  readonly parts: MainParts;
  readonly starter: Starter;
  readonly statsReader: StatsReader;
  /** The parts that tell whether the system is out of work. */
  readonly idle: IdleDeps;
  readonly #pressure: Pressure;
  readonly #stopper: Stopper;
  readonly #restarter: Restarter;
  readonly #scaler: Scaler;
  readonly #recovery: Recovery;
  readonly #drain: Drain;
  readonly #memoryGuard: MemoryGuard;
  readonly #exitNotice: ExitNotice;
  readonly #monitor: MonitorThread;

  constructor(settings: SystemSettings, events: EventEmitter, platform: Platform) {
    const handle = createSystemHandle(settings);
    this.context = new ThreadContext(handle, MAIN, platform.shared, this, this.#receive);
    const parts = this.#makeParts(handle, events, platform);
    const pressure = new Pressure(parts);
    const evictor = new Evictor(parts);
    const workerStopper = new WorkerStopper({ ...parts, evictor });
    const stopper = new Stopper({ ...parts, pressure, evictor, workerStopper });
    const starter = new Starter({ ...parts, stopper });
    const restarter = new Restarter({ ...parts, starter, stopper });
    const vacantInboxes = new VacantInboxes(parts);
    const quiet = new Quiet({ ...parts, starter });
    this.parts = parts;
    this.starter = starter;
    this.#pressure = pressure;
    this.#stopper = stopper;
    this.#restarter = restarter;
    this.#recovery = new Recovery({ ...parts, pressure, vacantInboxes, stopper, restarter });
    this.#scaler = new Scaler({ ...parts, starter, stopper });
    this.#drain = new Drain({ ...parts, quiet, evictor, workerStopper, stopper });
    this.#memoryGuard = new MemoryGuard(parts);
    this.#monitor = new MonitorThread(parts, handle.selector);
    this.#exitNotice = new ExitNotice(parts.log, () => this.#unfinished());
    this.statsReader = new StatsReader({ ...parts, memoryGuard: this.#memoryGuard });
    this.idle = { ...parts, quiet, deadlocks: new Deadlocks(parts) };
    warnOfHeapFlags(settings.resourceLimits, parts.log);
    if (platform.guardsMemory) this.#memoryGuard.start();
  }

  #makeParts(handle: SystemHandle, events: EventEmitter, { makeThread, makeJobPool }: Platform): MainParts {
    const { context } = this;
    const { changes, rings, settings } = context;
    const emit = emitterFor(events);
    const { dataDir, archive } = openOutputs(context);
    const registry = new Registry(context);
    const onExit = (thread: Thread, death: Death): void => this.#recovery.recover(thread, death);
    const threads = new Threads(new Host(context), { handle, supervisor: this, changes, onExit }, makeThread);
    const offloads = new Offloads(makeJobPool(context), settings.offload, changes);
    const letters = new DeadLetterQueue(context, archive, (name) => registry.actors.get(name)?.route, {
      arrived: (letter, saved) => {
        streams.noteLetter(letter, saved);
        const announce = (): unknown =>
          events.listenerCount("deadLetter") > 0 && emit("deadLetter", letter.read());
        if (saved === undefined) announce();
        else saved.then(announce);
      },
      unsaved: (count) => this.#exitNotice.setLetters(count),
    });
    const streams = new Streams({ ...context, letters }, (name, isOn) => emit("pressure", name, isOn));
    const deadline = new StopDeadline(context, () => [
      ...registry.actors.values(),
      ...streams.running,
      offloads,
    ]);
    const topics = new Topics(registry, rings);
    const watchers = { watchdog: new Watchdog(context, threads), report: new StopReport(context), deadline };
    return { ...context, topics, emit, dataDir, registry, threads, offloads, letters, streams, ...watchers };
  }

  async spawn(request: SpawnRequest, setup?: Setup): Promise<Id & { name: string }> {
    const { id, name } = await this.starter.spawn(request, setup);
    return { ...id, name };
  }

  async stop(id: Id, timeoutMs: number | undefined): Promise<Stats | undefined> {
    const actor = this.parts.registry.find(id);
    return actor && this.#stopper.stop(actor, timeoutMs);
  }

  async scale(id: Id, workers: number): Promise<void> {
    const actor = this.parts.registry.find(id);
    if (actor === undefined)
      throw new RingstageError("ERR_CLOSED", "The actor has stopped, and cannot scale");
    await this.#scaler.scale(actor, workers);
  }

  async halt(id: Id, cause: SerializedValue): Promise<void> {
    const actor = this.parts.registry.find(id);
    if (actor !== undefined) this.#restarter.halt(actor, asError(unpack(cause)));
  }

  async resume(id: Id): Promise<void> {
    const actor = this.parts.registry.find(id);
    if (actor !== undefined) await this.#restarter.resume(actor);
  }

  async subscribe(topic: Id, actor: Id): Promise<number> {
    return this.parts.topics.subscribe(topic, actor);
  }

  async unsubscribe(topic: Id, subscription: number): Promise<void> {
    this.parts.topics.unsubscribe(topic, subscription);
  }

  async closeTopic(topic: Id): Promise<void> {
    this.parts.topics.close(topic);
  }

  offload(request: OffloadRequest): Promise<unknown> {
    return this.parts.offloads.run(request);
  }

  async killJob(senderId: number, job: number): Promise<void> {
    this.parts.offloads.kill(senderId, job);
  }

  async reportWaits(report: WaitReport): Promise<void> {
    this.idle.deadlocks.receive(report);
  }

  async startMonitor(): Promise<void> {
    this.#monitor.start();
  }

  async undelivered(id: Id, senderId: number): Promise<number> {
    const actor = this.parts.registry.find(id);
    // In turn, since a delayed message may go on to spill.
    await actor?.delays?.flushed(senderId);
    await Promise.all(actor?.spills.map((spill) => spill.flushed(senderId)) ?? []);
    return this.parts.letters.undelivered(id, senderId, () => actor?.rings ?? []);
  }

  async drain(): Promise<DrainReport> {
    const report = await this.#drain.run();
    this.#exitNotice.drained();
    this.#memoryGuard.close();
    OwnedBuffers.close(this.context.application.buffers, false);
    this.context.loop.close();
    await this.#monitor.close();
    return report;
  }

  #unfinished(): Unfinished {
    const { letters, registry, streams, offloads } = this.parts;
    letters.catchUp();
    const listed = (counts: [string, number][]): Record<string, number> =>
      Object.fromEntries(counts.filter(([, count]) => count > 0));
    return {
      actors: listed([...registry.actors].map(([name, { workload }]) => [name, workload.unfinished])),
      streams: listed([...streams].map((stream) => [stream.name, stream.stats().unacked])),
      jobs: offloads.size,
    };
  }

  readonly #receive: NoticeHandler = (notice, subject, record) => {
    const { records, counters, registry, letters } = this.parts;
    if (notice === Notice.Pressure) this.#pressure.begin(registry.inSlot(subject));
    else if (notice === Notice.Letter) letters.receive(records.payloadOf(record), subject);
    else if (notice === Notice.UnreadLetter) {
      const { to } = letters.receive(records.payloadOf(record), 0);
      const delayRing = registry.find(to.id)?.address.delayRing;
      if (delayRing === undefined) return;
      // The worker counted the ask as failed, but the asker died without hearing so.
      counters.add(delayRing.id, Counter.Failed, -1);
      counters.add(delayRing.id, Counter.Dead, 1);
    }
  };
}

/** Opens the log and `dataDir`. A bad path must fail here, and not on some thread at its first dead letter. */
function openOutputs(context: ThreadContext): { dataDir?: DataDir; archive?: Archive } {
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
