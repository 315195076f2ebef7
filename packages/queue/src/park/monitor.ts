import type { Doorbell } from "./doorbell.js";
import { Selector, type SelectorHandle } from "./selector.js";
import { Order } from "./signals.js";

/** How often a timer looks for work that waits beside a sleeping competitor. */
export const CHECK_MS = 3;
/** How long a searcher then has to catch up. */
export const GRACE_MS = 1.5;
/** After this many checks with no search, the monitor sleeps until it is told of one. */
const LINGER_CHECKS = 4;
const NEVER = new Int32Array(new SharedArrayBuffer(4));

/**
 * Wakes competitors whose searcher has died, is stuck, or cannot keep up. It needs a thread that runs nothing else,
 * since the sender and any sleeper may be stuck in the user's code too.
 */
export class Monitor {
  readonly #selector: Selector;
  readonly #doorbell: Doorbell;
  /** The signals that may have a searcher, and whether the last check replaced it. */
  readonly #searches = new Map<number, boolean>();
  #quietChecks = 0;

  constructor(handle: SelectorHandle) {
    this.#selector = new Selector(handle, handle.threadSlots);
    this.#doorbell = this.#selector.doorbells[handle.threadSlots];
  }

  /** Blocks the thread for good. */
  run(): never {
    this.#selector.monitored = true;
    for (;;) {
      this.#check();
      if (this.#quietChecks >= LINGER_CHECKS) this.#sleep();
      else Atomics.wait(NEVER, 0, 0, this.#searches.size > 0 ? GRACE_MS : CHECK_MS);
    }
  }

  #check(): void {
    const selector = this.#selector;
    selector.collect(this.#told);
    this.#quietChecks = this.#searches.size > 0 ? 0 : this.#quietChecks + 1;
    for (const [signal, replaced] of this.#searches) {
      if (!selector.isSearching(signal)) this.#searches.delete(signal);
      else if (!selector.isStalled(signal)) this.#searches.set(signal, false);
      else if (replaced) selector.broadcast(signal);
      else {
        // One more is enough if the searcher was only slow to be scheduled. If that one stalls too, all are woken.
        selector.releaseAll(signal);
        selector.offer(signal, Order.Lowest);
        selector.isStalled(signal);
        this.#searches.set(signal, true);
      }
    }
  }

  #sleep(): void {
    const ticket = this.#doorbell.announce();
    this.#selector.collect(this.#told);
    if (this.#searches.size === 0) this.#doorbell.wait(ticket, Infinity);
    this.#doorbell.retract();
  }

  readonly #told = (signal: number): void => void this.#searches.getOrInsert(signal, false);
}
