import {
  backlogCost,
  checkBacklog,
  clearInterval,
  deferred,
  type Impatient,
  joinBacklog,
  List,
  leaveBacklog,
  now,
  Patience,
  setInterval,
  type Wait,
} from "@ringstage/base";
import type { Site } from "../mailbox/site.js";
import { FREED } from "../mailbox/tally.js";
import { type Loop, Poll, type Task } from "../schedule/loop.js";
import { bufferStats } from "./stats.js";

/** A thread that is claiming pages can hide free ones for a moment, and no signal follows that. */
const RECHECK_MS = 250;
const WARN_AFTER_MS = 10_000;

export interface Renter extends Impatient {
  readonly resolve: (buffer: never) => void;
  patience: Patience | undefined;
  /** When a look for deadlocks first saw it, by `clock.elapsed`. */
  seenAt: number;
  /** True once it has its buffer, or its error. */
  attempt(): boolean;
}

/** This thread's calls that wait for the pool, in order, so that small ones cannot starve a large one. */
export class Renters implements Task {
  active = false;
  readonly line = new List<Renter>();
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
    checkBacklog(backlogCost(0), this.spareBacklog);
    joinBacklog(backlogCost(0));
    const { promise, resolve, reject } = deferred<T>();
    const leave = (): void => {
      this.line.remove(link);
      renter.patience?.end();
      leaveBacklog(backlogCost(0));
      this.#warnAt = now() + WARN_AFTER_MS;
      this.loop.wake(this);
    };
    const renter: Renter = {
      waitingFor: "a buffer (buffers.stats() says who holds them)",
      resolve,
      patience: undefined,
      seenAt: 0,
      giveUp(reason) {
        leave();
        reject(reason);
      },
      attempt() {
        try {
          const buffer = tryRent();
          if (buffer === undefined) return false;
          leave();
          resolve(buffer);
        } catch (error) {
          renter.giveUp(error);
        }
        return true;
      },
    };
    const link = this.line.push(renter);
    renter.patience = new Patience(renter, wait, this.site.clock);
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
    while (this.line.first?.attempt());
    if (this.size === 0) {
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
    for (const renter of [...this.line]) renter.attempt();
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
