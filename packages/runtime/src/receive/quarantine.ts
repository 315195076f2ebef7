import type { Timer } from "@ringstage/base";
import type { Id } from "#api";
import type { Shared } from "#mailbox";
import type { Routes } from "#send";

/** A suspect and another handler may wait for each other in a way that we cannot see, so neither waits longer than this. */
const MAX_WAIT_MS = 10_000;

type Deps = Shared<"clock"> & { routes: Routes; workers: Iterable<{ isHandling: boolean }> };

interface QuarantinedWorker {
  readonly id: Id;
  readonly wake: () => void;
  watch(): void;
}

/**
 * Gives the thread to one suspect at a time: a message that was in a handler when a thread died. If the thread dies
 * again, no other message is in a handler. The exception is an actor that a call on this thread is waiting for.
 */
export class Quarantine {
  /** The worker whose suspect is running, or is waiting for the thread's other handlers to end. */
  holder: QuarantinedWorker | undefined;
  #timer: Timer | undefined;
  /** The other workers get a turn between two suspects. */
  #resting = false;
  /** A holder that has waited for too long, and so may run beside the handlers that are left. */
  #overdue: QuarantinedWorker | undefined;
  #waiting = new Set<QuarantinedWorker>();

  constructor(readonly deps: Deps) {}

  /** Whether the worker may start its suspect now. If not, it is woken when it is worth asking again. */
  enter(worker: QuarantinedWorker): boolean {
    if (this.holder === undefined && !this.#resting) this.#grant(worker, () => (this.#overdue = worker));
    const isDue =
      this.holder === worker &&
      (this.#overdue === worker || ![...this.deps.workers].some(({ isHandling }) => isHandling));
    if (!isDue && !this.#isAwaited(worker)) return this.#wait(worker);
    if (this.holder === worker) this.#grant(worker, () => this.leave(worker));
    return true;
  }

  /** Whether a worker may start any message, while there is a holder. */
  admits(worker: QuarantinedWorker): boolean {
    return this.holder === worker || this.#isAwaited(worker) || this.#wait(worker);
  }

  leave(worker: QuarantinedWorker): void {
    if (this.holder !== worker) return;
    this.#timer?.close();
    this.holder = this.#overdue = undefined;
    this.#resting = true;
    this.#wakeAll();
    this.deps.clock.soon(0, () => {
      this.#resting = false;
      this.#wakeAll();
    });
  }

  #grant(worker: QuarantinedWorker, expire: () => void): void {
    this.holder = worker;
    this.#timer?.close();
    this.#timer = this.deps.clock.after(MAX_WAIT_MS, () => {
      expire();
      worker.wake();
    });
  }

  #isAwaited({ id }: QuarantinedWorker): boolean {
    return this.deps.routes.to(id).isAwaited;
  }

  #wait(worker: QuarantinedWorker): false {
    this.#waiting.add(worker);
    // New mail may be a call from this thread.
    worker.watch();
    return false;
  }

  #wakeAll(): void {
    const waiting = this.#waiting;
    this.#waiting = new Set();
    for (const { wake } of waiting) wake();
  }
}
