import { eventLoopUtilization, RingstageError } from "@ringstage/base";
import type { ActorSettings, HostCalls } from "#api";
import { MAIN } from "#mailbox";
import type { Thread, ThreadPlan } from "./thread.js";

/** Decides which threads an actor's workers run on. */
export class Threads implements Iterable<Thread> {
  readonly #bySlot: (Thread | undefined)[];

  constructor(
    host: HostCalls,
    readonly plan: Omit<ThreadPlan, "threadSlot" | "kind" | "resourceLimits">,
    readonly make: (plan: ThreadPlan) => Thread,
  ) {
    this.#bySlot = plan.handle.inboxes.map(() => undefined);
    this.#bySlot[MAIN] = {
      threadSlot: MAIN,
      kind: "main",
      workers: new Set(),
      host,
      boot: () => host,
      kill: async () => {},
      end: async () => {},
      usage: () => eventLoopUtilization(),
    };
  }

  *[Symbol.iterator](): Iterator<Thread> {
    for (const thread of this.#bySlot) if (thread !== undefined) yield thread;
  }

  at(threadSlot: number): Thread | undefined {
    return this.#bySlot[threadSlot];
  }

  /** A different thread for each worker. A new thread's slot stays free until `occupy`. */
  choose(actor: ActorSettings, parent: Thread | undefined, taken: Thread[] = []): Thread[] {
    const { thread: kind, workers, resourceLimits } = actor;
    const { settings } = this.plan.handle;
    if (kind === "main") return [this.#bySlot[MAIN] as Thread];
    if (kind === "parent") return [parent as Thread];
    const free = [...this.#bySlot.keys()].filter((threadSlot) => this.#bySlot[threadSlot] === undefined);
    const pool =
      kind === "own" ? [] : [...this].filter((thread) => thread.kind === "shared" && !taken.includes(thread));
    const idle = pool.filter((thread) => thread.workers.size === 0).length;
    // The pool grows to one thread for each core, and beyond that only for an actor with more workers.
    const welcome = Math.min(workers - idle, settings.cores - pool.length - taken.length, free.length);
    const fresh = Math.max(workers - pool.length, welcome, 0);
    if (fresh > free.length) {
      const { maxThreads } = settings;
      const problem = `This actor needs ${fresh} more threads, and ${free.length} of ${maxThreads} are left; use thread: "shared", or raise maxThreads`;
      throw new RingstageError("ERR_OVERLOADED", problem);
    }
    const limits = resourceLimits ?? settings.resourceLimits;
    const created = free
      .slice(0, fresh)
      .map((threadSlot) => this.make({ ...this.plan, threadSlot, kind, resourceLimits: limits }));
    return [...created, ...pool.sort((a, b) => a.workers.size - b.workers.size)].slice(0, workers);
  }

  occupy(thread: Thread): void {
    this.#bySlot[thread.threadSlot] = thread;
  }

  vacate(thread: Thread): void {
    if (this.#bySlot[thread.threadSlot] === thread) this.#bySlot[thread.threadSlot] = undefined;
  }
}
