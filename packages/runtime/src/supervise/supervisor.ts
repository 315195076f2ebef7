import type { EventEmitter } from "node:events";
import { asError, invalidOption, queueMicrotask, RingstageError } from "@ringstage/base";
import { Stretch } from "@ringstage/queue/memory";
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
import type { SystemEvents } from "../api/system.js";
import type { SystemSettings } from "../api/system-settings.js";
import { Holdings } from "../buffers/holdings.js";
import { Archive } from "../dead-letters/archive.js";
import { LetterOffice } from "../dead-letters/office.js";
import { Deadlocks } from "../deadlock/deadlocks.js";
import { DataDir } from "../disk/data-dir.js";
import { checkLog } from "../log/logger.js";
import { Notice } from "../mailbox/post.js";
import { MAIN, Site } from "../mailbox/site.js";
import { createSystemHandle } from "../mailbox/system-handle.js";
import { Tally } from "../mailbox/tally.js";
import { Deadline } from "../schedule/deadline.js";
import { isolate } from "../schedule/isolate.js";
import type { Outbox } from "../send/outbox.js";
import { unpack } from "../send/parcel.js";
import type { Route } from "../send/route.js";
import { Sender } from "../send/sender.js";
import { Streams } from "../streams/streams.js";
import { Host } from "../thread/host.js";
import type { Received } from "../thread/inbox.js";
import type { Supervised } from "./actor.js";
import { ExitNotice, type Unfinished } from "./exit.js";
import { warnOfHeapFlags } from "./heap-flags.js";
import { MemoryGuard } from "./memory-guard.js";
import { Offloads } from "./offloads.js";
import type { Platform } from "./platform.js";
import { Pressure } from "./pressure.js";
import { Quiet } from "./quiet.js";
import { recover } from "./recover.js";
import { Registry } from "./registry.js";
import { halt, resume } from "./restart.js";
import { scale } from "./scale.js";
import { spawn } from "./start.js";
import { stop } from "./stop.js";
import { Threads } from "./threads.js";
import { Topics } from "./topics.js";
import { VacantInboxes } from "./vacant-inboxes.js";
import { Watchdog } from "./watchdog.js";

/** The main thread's part: it starts, repairs and stops the rest, and carries only delayed, spilled and streamed mail. */
export class Supervisor implements SupervisorCalls {
  readonly site: Site;
  readonly outbox: Outbox;
  /** The application, as opposed to any actor. */
  readonly sender: Sender;
  readonly registry: Registry;
  readonly threads: Threads;
  readonly topics: Topics;
  readonly letters: LetterOffice;
  readonly streams: Streams;
  readonly dataDir: DataDir | undefined;
  readonly watchdog: Watchdog;
  readonly memoryGuard: MemoryGuard;
  readonly offloads: Offloads;
  readonly quiet: Quiet;
  readonly exitNotice: ExitNotice;
  readonly deadlocks: Deadlocks;
  readonly vacantInboxes: VacantInboxes;
  readonly pressure: Pressure = new Pressure(this);
  readonly halted = new Set<Supervised>();
  /** The last stats of each actor that stopped during the drain. */
  readonly drained = new Map<string, Stats>();
  /** By actor, how many messages the drain has ended unhandled; and the actors whose hooks failed in it. */
  readonly evicted = new Map<string, number>();
  readonly failedHooks: string[] = [];
  /** Setups in progress. */
  starting = 0;
  /** Some work, or a stop hook, was not allowed to finish. */
  cutShort = false;
  /** When the drain must end. */
  readonly deadline: Deadline;
  readonly #events: EventEmitter<SystemEvents>;

  constructor(settings: SystemSettings, events: EventEmitter<SystemEvents>, platform: Platform) {
    const handle = createSystemHandle(settings);
    this.site = new Site(handle, MAIN, platform.site);
    this.deadline = new Deadline(this.site.clock, () => [
      ...this.registry.actors.values(),
      ...this.streams.running,
      this.offloads,
    ]);
    const host = new Host(this.site, this, (received) => this.#receive(received));
    this.outbox = host.outbox;
    this.sender = new Sender(host.outbox, undefined);
    this.registry = new Registry(this.site);
    this.threads = new Threads(handle, host, this, platform.makeThread, (thread, death) =>
      recover(this, thread, death),
    );
    this.topics = new Topics(this.registry);
    this.memoryGuard = new MemoryGuard(this);
    let archive: Archive | undefined;
    try {
      // A bad destination must fail here, not on some thread at its first dead letter.
      checkLog(settings.log);
      if (settings.dataDir !== undefined)
        this.dataDir = new DataDir(settings.dataDir, settings.maxDiskBytes, this.site.shapes);
      archive = this.dataDir && new Archive(this.dataDir, this.sender);
    } catch (error) {
      this.#release();
      this.dataDir?.close();
      throw error instanceof RingstageError
        ? error
        : invalidOption(`options.log or options.dataDir does not work: ${asError(error).message}`, error);
    }
    warnOfHeapFlags(settings.resourceLimits, this.site.log);
    this.exitNotice = new ExitNotice(this.site.log, () => this.#unfinished());
    const routeNamed = (name: string): Route | undefined => this.registry.actors.get(name)?.route;
    this.letters = new LetterOffice(this.sender, host.inbox, archive, routeNamed, {
      arrived: (letter, saved) => {
        this.streams.noteLetter(letter, saved);
        const announce = (): unknown =>
          events.listenerCount("deadLetter") > 0 && this.emit("deadLetter", letter.read());
        if (saved === undefined) announce();
        else saved.then(announce);
      },
      unsaved: (count) => this.exitNotice.setLetters(count),
    });
    this.streams = new Streams(this.letters, (name, underPressure) =>
      this.emit("pressure", name, underPressure),
    );
    this.watchdog = new Watchdog(this.site, this.threads);
    this.offloads = new Offloads(platform.makeJobPool(this.site), settings.offload);
    if (platform.guardsMemory) this.memoryGuard.start();
    this.quiet = new Quiet(this);
    this.#events = events;
    this.deadlocks = new Deadlocks(this.site, host.outbox.post);
    this.vacantInboxes = new VacantInboxes(this.outbox, this.threads);
    host.stalls.application = this.sender;
  }

  async spawn(request: SpawnRequest, setup?: Setup): Promise<Id & { name: string }> {
    const { id, name } = await spawn(this, request, setup);
    return { ...id, name };
  }

  async stop(id: Id, timeoutMs: number | undefined): Promise<Stats | undefined> {
    const actor = this.registry.find(id);
    return actor && stop(this, actor, timeoutMs);
  }

  async scale(id: Id, workers: number): Promise<void> {
    const actor = this.registry.find(id);
    if (actor === undefined)
      throw new RingstageError("ERR_CLOSED", "The actor has stopped, and cannot scale");
    await scale(this, actor, workers);
  }

  async halt(id: Id, cause: Parcel): Promise<void> {
    const actor = this.registry.find(id);
    if (actor !== undefined) halt(this, actor, asError(unpack(cause)));
  }

  async resume(id: Id): Promise<void> {
    const actor = this.registry.find(id);
    if (actor !== undefined) await resume(this, actor);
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
    return this.letters.undelivered(id, origin);
  }

  async reportWaits(report: WaitReport): Promise<void> {
    this.deadlocks.receive(report);
  }

  now(): number {
    return this.site.clock.now();
  }

  close(): void {
    this.exitNotice.drained();
    this.#release();
  }

  #release(): void {
    Holdings.close(this.sender.buffers, false);
    this.memoryGuard.close();
    this.outbox.loop.close();
  }

  /** In a microtask of its own, so that a listener which throws cannot leave our work half done. */
  emit<E extends keyof SystemEvents>(event: E, ...args: SystemEvents[E]): void {
    const events = this.#events as EventEmitter;
    queueMicrotask(() => {
      for (const listener of events.rawListeners(event)) isolate(() => listener.apply(events, args));
    });
  }

  stopped(actor: Supervised, stats: Stats): void {
    this.halted.delete(actor);
    this.pressure.forget(actor);
    const { name, evicted } = actor;
    if (this.site.status.draining) {
      this.drained.set(name, stats);
      if (evicted > 0) this.evicted.set(name, evicted + (this.evicted.get(name) ?? 0));
    } else if (evicted > 0)
      this.site.log().error({ actor: name, total: evicted }, "the stop left work unfinished");
    if (actor.spawned) this.emit("stop", actor.name);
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

  #receive({ notice, subject, origin, view, start, length }: Received): void {
    if (notice === Notice.Letter) this.letters.receive(new Stretch(view.words, start, length), origin);
    else if (notice === Notice.Pressure) this.pressure.note(this.registry.inSlot(subject));
    else if (notice === Notice.Unheard) this.#receiveUnheard(new Stretch(view.words, start, length));
  }

  /** The worker counted it as failed, but its asker died without hearing so. */
  #receiveUnheard(letter: Stretch): void {
    const { to } = this.letters.receive(letter, 0);
    const annex = this.registry.find(to.id)?.address.annex;
    if (annex === undefined) return;
    this.site.arena.add(annex.id, Tally.Failed, -1);
    this.site.arena.add(annex.id, Tally.Dead, 1);
  }
}
