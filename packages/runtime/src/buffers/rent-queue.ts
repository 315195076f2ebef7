import type { Wait } from "@ringstage/base";
import {
  backlogCost,
  checkBacklog,
  clearInterval,
  NOT_YET,
  now,
  setInterval,
  WaitQueue,
} from "@ringstage/base";
import { FREED, type Shared } from "#mailbox";
import { type Loop, Poll, type Task } from "#schedule";
import { type BufferStatsDeps, bufferStats } from "./stats.js";

/** A thread that is claiming pages can hide free ones for a moment, and no signal follows that. */
const RECHECK_MS = 250;
const WARN_AFTER_MS = 10_000;

interface Deps extends BufferStatsDeps, Shared<"clock" | "log"> {
  readonly loop: Loop;
  readonly waiting: { readonly spareBacklog: () => number };
  readonly sweeper: { start(): void };
}

/** This thread's calls to `rent` that are waiting for the pool to have room. */
export class RentQueue implements Task {
  active = false;
  readonly calls = new WaitQueue();
  #timer: NodeJS.Timeout | undefined;
  #warnAt = Infinity;

  constructor(readonly deps: Deps) {}

  get size(): number {
    return this.calls.size;
  }

  join<T>(tryRent: () => T | undefined, wait: Wait): Promise<T> {
    const cost = backlogCost(0);
    checkBacklog(cost, this.deps.waiting.spareBacklog);
    const call = {
      waitingFor: "a buffer (buffers.stats() says who holds them)",
      cost,
      tryNow: () => tryRent() ?? NOT_YET,
      left: () => {
        this.#warnAt = now() + WARN_AFTER_MS;
        this.deps.loop.wake(this);
      },
    };
    const promise = this.calls.join<T>(call, wait, this.deps.clock);
    if (this.size === 1) this.#warnAt = now() + WARN_AFTER_MS;
    this.#timer ??= setInterval(this.#recheck, RECHECK_MS);
    this.deps.loop.wake(this);
    this.deps.sweeper.start();
    return promise;
  }

  poll(): Poll {
    const before = this.size;
    // Arm first and then park, since each try sweeps the pool and costs too much to spin on.
    if (before > 0) this.arm();
    if (this.calls.serve()) {
      clearInterval(this.#timer);
      this.#timer = undefined;
    }
    return this.size < before ? Poll.Worked : Poll.Parked;
  }

  arm(): void {
    this.deps.loop.watch(this, FREED);
  }

  /** Lets every call, wherever it stands, find out that its pool has closed. */
  abandon(): void {
    for (const waiter of [...this.calls]) waiter.advance();
    this.poll();
  }

  readonly #recheck = (): void => {
    this.deps.loop.wake(this);
    if (now() < this.#warnAt) return;
    this.#warnAt = Infinity;
    this.deps
      .log()
      .warn({ holders: bufferStats(this.deps).holders.slice(0, 5) }, "rent has waited 10 s for the pool");
  };
}
