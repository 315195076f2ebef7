import { Heap, invalidOption, RingstageError, show } from "@ringstage/base";
import type { Orphan } from "@ringstage/queue/ring";
import type { Setup } from "../api/actor.js";
import type { HostCalls, Id, StopNeeds, SupervisorCalls, WorkerSpec } from "../api/control.js";
import type { MemoryLevel } from "../api/memory.js";
import { Holdings } from "../buffers/holdings.js";
import type { Verdict } from "../deadlock/deadlocks.js";
import { Stalls } from "../deadlock/stalls.js";
import type { MailboxAddress } from "../mailbox/address.js";
import { Notice, Post } from "../mailbox/post.js";
import type { Site } from "../mailbox/site.js";
import { Tally } from "../mailbox/tally.js";
import type { Attempt } from "../receive/attempt.js";
import { Quarantine } from "../receive/quarantine.js";
import type { Timekeeper } from "../receive/timekeeper.js";
import { type Handlers, Worker } from "../receive/worker.js";
import { isolate } from "../schedule/isolate.js";
import { Loop } from "../schedule/loop.js";
import { until } from "../schedule/until.js";
import { Asks } from "../send/asks.js";
import { Outbox } from "../send/outbox.js";
import { unpack } from "../send/parcel.js";
import { Outcomes } from "../settle/outcomes.js";
import { WorkerContext } from "./context.js";
import { Inbox, type Received } from "./inbox.js";
import { loadSetup } from "./load.js";

interface Hosted {
  readonly worker: Worker;
  readonly context: WorkerContext;
  behavior?: Handlers;
}

function checkBehavior(
  { name, settings }: WorkerSpec,
  behavior: Handlers | undefined,
): asserts behavior is Handlers {
  const handlers = [behavior?.receive, behavior?.receiveBatch].filter((handler) => handler !== undefined);
  if (behavior === undefined || handlers.length !== 1 || typeof handlers[0] !== "function") {
    throw invalidOption(
      `The setup of ${show(name)} must return { receive(message) { ... } }, { receiveBatch(batch) { ... } } or methods({ ... }), not ${show(behavior)}`,
    );
  }
  if (settings.batch !== undefined && behavior.receiveBatch === undefined) {
    throw invalidOption(`options.batch needs a receiveBatch, and ${show(name)} has only receive`);
  }
  if (behavior.stop !== undefined && typeof behavior.stop !== "function") {
    throw invalidOption(`The stop hook of ${show(name)} must be a function, not ${show(behavior.stop)}`);
  }
}

/** Joins the legs of a message's path on one thread, and runs the workers that the supervisor puts there. */
export class Host implements HostCalls {
  readonly outbox: Outbox;
  readonly inbox: Inbox;
  readonly stalls: Stalls;
  /** By generation. */
  readonly #hosted = new Map<number, Hosted>();
  readonly #listening = new Map<number, Attempt>();
  readonly #quarantine: Quarantine;
  readonly #timekeepers = new Heap<Timekeeper>();

  /** `onNotice` gets the notices that are for the supervisor. */
  constructor(site: Site, supervisor: SupervisorCalls, onNotice?: (received: Received) => void) {
    const loop = new Loop(site);
    const post = new Post(site);
    const asks = new Asks();
    const outcomes = new Outcomes(site, post);
    const workers = (): Worker[] => [...this.#hosted.values()].map(({ worker }) => worker);
    this.stalls = new Stalls(() => this.outbox, workers);
    this.inbox = new Inbox(site, loop, asks, outcomes, (received) => {
      const { notice, subject, view, start } = received;
      if (notice === Notice.Cancel) this.#listening.get(subject)?.checkAsker();
      else if (notice === Notice.Deadlock) this.stalls.break(site.notes.decode(view, start) as Verdict);
      else onNotice?.(received);
    });
    this.outbox = new Outbox(site, loop, post, outcomes, asks, this.inbox, supervisor, this.stalls);
    this.#quarantine = new Quarantine(this.outbox, () => !workers().some(({ isHandling }) => isHandling));
    loop.wake(this.inbox);
  }

  /** `loaded` is the setup itself, when the actor runs on the thread that defined it. */
  async start(spec: WorkerSpec, loaded?: Setup): Promise<void> {
    const { id, name } = spec;
    const stopped = (): Error =>
      new RingstageError("ERR_CLOSED", `${show(name)} was stopped while it was starting`);
    const address = this.outbox.site.lookUp<MailboxAddress>(id);
    if (address === undefined) throw stopped();
    const worker = new Worker(
      this.outbox,
      spec,
      address,
      this.#listening,
      this.#quarantine,
      this.#timekeepers,
    );
    const hosted: Hosted = { worker, context: new WorkerContext(worker.sender, spec) };
    this.#hosted.set(id.generation, hosted);
    this.outbox.owners.add(worker);
    try {
      const setup = loaded ?? (await isolate(() => loadSetup(spec.settings.url, spec.settings.ordinal)));
      const args = unpack(spec.args, worker.sender);
      const behavior = await worker.awaitSetup(isolate(() => setup(args, hosted.context)));
      checkBehavior(spec, behavior);
      if (this.#hosted.get(id.generation) !== hosted) {
        await isolate(() => behavior.stop?.());
        throw stopped();
      }
      hosted.behavior = behavior;
      const { arena } = this.outbox.site;
      arena.set(arena.seat, address.annex.id, Tally.Down, 0);
      worker.begin(behavior);
    } catch (error) {
      this.#forget(hosted);
      worker.close();
      throw error;
    }
  }

  async windDown(actor: Id): Promise<void> {
    const hosted = this.#hosted.get(actor.generation);
    if (hosted === undefined) return;
    WorkerContext.windDown(hosted.context);
    // A batch that was gathering goes now.
    hosted.worker.wake();
  }

  async noteMemory(level: MemoryLevel): Promise<void> {
    for (const { worker, context } of this.#hosted.values()) {
      // A batch that was gathering may have to go now.
      if (!worker.empty) worker.wake();
      WorkerContext.noteMemory(context, level);
    }
  }

  async wake(actor: Id): Promise<void> {
    this.#hosted.get(actor.generation)?.worker.wake();
  }

  async follow(actor: Id): Promise<void> {
    const address = this.outbox.site.lookUp<MailboxAddress>(actor);
    if (address !== undefined) this.#hosted.get(actor.generation)?.worker.follow(address);
  }

  async isEmpty(actor: Id): Promise<boolean> {
    return this.#hosted.get(actor.generation)?.worker.empty ?? false;
  }

  async rejectAsks(): Promise<void> {
    await this.outbox.sweeper.sweepAsks();
  }

  async resume(actor: Id): Promise<void> {
    this.#hosted.get(actor.generation)?.worker.resume();
  }

  async idle(actor: Id): Promise<void> {
    await until(() => !this.#hosted.get(actor.generation)?.worker.busy);
  }

  async surrender(actor: Id): Promise<Orphan[] | undefined> {
    const hosted = this.#hosted.get(actor.generation);
    if (hosted?.behavior !== undefined) return hosted.worker.surrender();
    if (hosted !== undefined) this.#forget(hosted);
    return undefined;
  }

  async describe(generations: number[]): Promise<StopNeeds[]> {
    return generations.flatMap((generation) => {
      const { worker, behavior } = this.#hosted.get(generation) ?? {};
      if (worker === undefined) return [];
      return {
        generation,
        hasHook: behavior?.stop !== undefined,
        knows: [...(worker.sender.known?.values() ?? [])],
      };
    });
  }

  async finish(actor: Id): Promise<void> {
    const hosted = this.#hosted.get(actor.generation);
    if (hosted === undefined) return;
    this.#forget(hosted);
    try {
      await isolate(() => hosted.behavior?.stop?.());
    } finally {
      hosted.worker.close();
    }
  }

  /** For a test, which has no thread to end: leaves shared memory as a death would, and touches it no more. */
  playDead(): void {
    const { outbox } = this;
    outbox.dead = true;
    outbox.loop.kill();
    for (const waiting of [...outbox.waiting]) waiting.leave();
    for (const hosted of [...this.#hosted.values()]) {
      this.#forget(hosted);
      hosted.worker.surrender();
      Holdings.close(hosted.worker.sender.buffers, true);
    }
    outbox.site.arena.unpinAll();
  }

  #forget(hosted: Hosted): void {
    const { worker, context } = hosted;
    WorkerContext.windDown(context);
    this.outbox.owners.delete(worker);
    if (this.#hosted.get(worker.id.generation) === hosted) this.#hosted.delete(worker.id.generation);
  }
}
