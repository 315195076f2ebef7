import {
  backlogCost,
  checkBacklog,
  clearInterval,
  NOT_YET,
  now,
  setInterval,
  type Wait,
  WaitQueue,
} from "@ringstage/base";
import type { Site } from "../mailbox/site.js";
import { FREED } from "../mailbox/tally.js";
import { type Loop, Poll, type Task } from "../schedule/loop.js";
import { bufferStats } from "./stats.js";

/** A thread that is claiming pages can hide free ones for a moment, and no signal follows that. */
const RECHECK_MS = 250;
const WARN_AFTER_MS = 10_000;

/** This thread's calls to `rent` that are waiting for the pool to have room. */
export class Renters implements Task {
  active = false;
  readonly line = new WaitQueue();
  #timer: NodeJS.Timeout | undefined;
  #warnAt = Infinity;

  constructor(
    readonly site: Site,
    readonly loop: Loop,
    readonly spareBacklog: () => number,
    readonly onWait: () => void,
  ) {}

  get size(): number {
    return this.line.size;
  }

  join<T>(tryRent: () => T | undefined, wait: Wait): Promise<T> {
    const cost = backlogCost(0);
    checkBacklog(cost, this.spareBacklog);
    const call = {
      waitingFor: "a buffer (buffers.stats() says who holds them)",
      cost,
      tryNow: () => tryRent() ?? NOT_YET,
      left: () => {
        this.#warnAt = now() + WARN_AFTER_MS;
        this.loop.wake(this);
      },
    };
    const promise = this.line.join<T>(call, wait, this.site.clock);
    if (this.size === 1) this.#warnAt = now() + WARN_AFTER_MS;
    this.#timer ??= setInterval(this.#recheck, RECHECK_MS);
    this.loop.wake(this);
    this.onWait();
    return promise;
  }

  poll(): Poll {
    const before = this.size;
    // Armed first, since a look is a sweep of the pool, and too dear to spin on.
    if (before > 0) this.arm();
    if (this.line.serve()) {
      clearInterval(this.#timer);
      this.#timer = undefined;
    }
    return this.size < before ? Poll.Worked : Poll.Parked;
  }

  arm(): void {
    this.loop.arm(this, FREED);
  }

  /** Lets every call, wherever it stands, find out that its pool has closed. */
  abandon(): void {
    for (const renter of [...this.line]) renter.advance();
    this.poll();
  }

  readonly #recheck = (): void => {
    this.loop.wake(this);
    if (now() < this.#warnAt) return;
    this.#warnAt = Infinity;
    this.site
      .log()
      .warn({ holders: bufferStats(this.site).holders.slice(0, 5) }, "rent has waited 10 s for the pool");
  };
}
