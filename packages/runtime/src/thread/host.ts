import { invalidOption, RingstageError, show } from "@ringstage/base";
import type { HostCalls, Id, MemoryLevel, Setup, StopNeeds, WorkerSpec } from "#api";
import { OwnedBuffers } from "#buffers";
import { Counter, type Orphan } from "#mailbox";
import { type Handlers, Worker } from "#receive";
import { isolate } from "#schedule";
import { unpack } from "#send";
import { loadSetup } from "./load.js";
import type { ThreadContext } from "./thread-context.js";
import { WorkerContext } from "./worker-context.js";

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
    const problem = `The setup of ${show(name)} must return { receive(message) { ... } }, { receiveBatch(batch) { ... } } or methods({ ... }), not ${show(behavior)}`;
    throw invalidOption(problem);
  }
  if (settings.batch !== undefined && behavior.receiveBatch === undefined)
    throw invalidOption(`options.batch needs a receiveBatch, and ${show(name)} has only receive`);
  if (behavior.stop !== undefined && typeof behavior.stop !== "function")
    throw invalidOption(`The stop hook of ${show(name)} must be a function, not ${show(behavior.stop)}`);
}

/** Starts and stops the workers that the supervisor puts on one thread. */
export class Host implements HostCalls {
  /** By the actor's generation. */
  readonly #hosted = new Map<number, Hosted>();

  constructor(readonly context: ThreadContext) {}

  /** `loaded` is the setup itself, when the actor runs on the thread that defined it. */
  async start(spec: WorkerSpec, loaded?: Setup): Promise<void> {
    const { id, name } = spec;
    const stopped = (): Error =>
      new RingstageError("ERR_CLOSED", `${show(name)} was stopped while it was starting`);
    const { addresses, workers, counters, threadSlot, changes } = this.context;
    const address = addresses.lookUp(id);
    if (address === undefined) throw stopped();
    const worker = new Worker(this.context, spec, address);
    const hosted: Hosted = { worker, context: new WorkerContext(this.context, worker.sender, spec) };
    this.#hosted.set(id.generation, hosted);
    workers.add(worker);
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
      counters.set(threadSlot, address.delayRing.id, Counter.Restarting, 0);
      worker.begin(behavior);
      changes.notify();
    } catch (error) {
      this.#forget(hosted);
      worker.close();
      throw error;
    }
  }

  async notifyStopping(actor: Id): Promise<void> {
    const hosted = this.#hosted.get(actor.generation);
    if (hosted === undefined) return;
    WorkerContext.notifyStopping(hosted.context);
    // A batch that was gathering goes now.
    hosted.worker.wake();
  }

  async notifyMemory(level: MemoryLevel): Promise<void> {
    for (const { worker, context } of this.#hosted.values()) {
      // A batch that was gathering may have to go now.
      if (!worker.empty) worker.wake();
      WorkerContext.notifyMemory(context, level);
    }
  }

  async wake(actor: Id): Promise<void> {
    this.#hosted.get(actor.generation)?.worker.wake();
  }

  async follow(actor: Id): Promise<void> {
    const address = this.context.addresses.lookUp(actor);
    if (address !== undefined) this.#hosted.get(actor.generation)?.worker.follow(address);
  }

  async isEmpty(actor: Id): Promise<boolean> {
    return this.#hosted.get(actor.generation)?.worker.empty ?? false;
  }

  async rejectAsks(): Promise<void> {
    await this.context.sweeper.sweepAsks();
  }

  async idle(actor: Id): Promise<void> {
    await this.context.changes.until(() => !this.#hosted.get(actor.generation)?.worker.busy);
  }

  async releaseJobs(actor: Id): Promise<Orphan[] | undefined> {
    const hosted = this.#hosted.get(actor.generation);
    this.context.changes.notify();
    if (hosted?.behavior !== undefined) return hosted.worker.releaseJobs();
    if (hosted !== undefined) this.#forget(hosted);
    return undefined;
  }

  async describe(generations: number[]): Promise<StopNeeds[]> {
    return generations.flatMap((generation) => {
      const { worker, behavior } = this.#hosted.get(generation) ?? {};
      if (worker === undefined) return [];
      const knows = [...(worker.sender.known?.values() ?? [])];
      return { generation, hasHook: behavior?.stop !== undefined, knows };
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
    const { callers, loop, waiting, rings } = this.context;
    callers.dead = true;
    loop.kill();
    for (const send of [...waiting.all]) send.leave();
    for (const hosted of [...this.#hosted.values()]) {
      this.#forget(hosted);
      hosted.worker.releaseJobs();
      OwnedBuffers.close(hosted.worker.sender.buffers, true);
    }
    rings.unpinAll();
  }

  #forget(hosted: Hosted): void {
    const { worker, context } = hosted;
    WorkerContext.notifyStopping(context);
    this.context.workers.delete(worker);
    this.context.changes.notify();
    if (this.#hosted.get(worker.id.generation) === hosted) this.#hosted.delete(worker.id.generation);
  }
}
