import { clearTimeout, setTimeout } from "node:timers";

/** One suspect may be waiting for another on the same thread, so none holds up the rest for longer than this. */
const LEASE_MS = 1000;

/** Lets the messages that were in handlers when a thread died run one at a time, to tell which killed it. */
export class Quarantine {
  #holder: object | undefined;
  #lease: NodeJS.Timeout | undefined;
  #waiting = new Set<() => void>();

  /** If it returns false, `wake` runs when it is worth asking again. */
  enter(holder: object, wake: () => void): boolean {
    if (this.#holder !== undefined) {
      this.#waiting.add(wake);
      return false;
    }
    this.#holder = holder;
    this.#lease = setTimeout(() => this.leave(holder), LEASE_MS);
    return true;
  }

  leave(holder: object): void {
    if (this.#holder !== holder) return;
    clearTimeout(this.#lease);
    this.#holder = undefined;
    const waiting = this.#waiting;
    this.#waiting = new Set();
    for (const wake of waiting) wake();
  }
}
