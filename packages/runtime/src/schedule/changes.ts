import { clearTimeout, delay, setTimeout } from "@ringstage/base";
import { consumed, filled, type RingId, UNBLOCKED } from "#mailbox";
import { type Loop, Poll, type Task } from "./loop.js";

/** A deadline moves with progress and raises no signal, so a wait wakes this often to read it. */
const MAX_SLEEP_MS = 250;
/** A busy ring signals all the time, so a wait that has gone on for a while checks no more often than this. */
const MAX_PAUSE_MS = 8;

/** The milliseconds that a wait has left. It is called again after each change, as a deadline can move. */
export type TimeLeft = () => number;

export interface Watch {
  /** The rings whose traffic could end the wait. It is called after each check that fails. */
  readonly rings?: () => Iterable<RingId>;
  readonly timeLeft?: TimeLeft;
}

/** A condition variable for one thread. Stops, drains, scales and flushes wait on it. */
export class Changes implements Task {
  active = false;
  #count = 0;
  readonly #armed = new Set<number>();
  readonly #sleepers = new Set<() => void>();

  constructor(readonly loop: Loop) {}

  /** Call it after changing anything on this thread that a wait may be checking. */
  notify(): void {
    this.#count++;
    if (this.#sleepers.size > 0) for (const wake of this.#sleepers) wake();
  }

  /** Checks `done` now, and again after each change, until it is true. False if time runs out first. */
  async until(done: () => boolean | Promise<boolean>, { rings, timeLeft }: Watch = {}): Promise<boolean> {
    for (let round = 0; ; round++) {
      const count = this.#count;
      if (await done()) return true;
      const leftMs = timeLeft?.() ?? Infinity;
      if (leftMs <= 0) return false;
      this.#arm(rings?.() ?? []);
      const pauseMs = Math.min(round >> 1, MAX_PAUSE_MS);
      const changed = count !== this.#count || this.#sleep(Math.min(leftMs, MAX_SLEEP_MS));
      await Promise.all([changed, pauseMs > 0 && delay(pauseMs)]);
    }
  }

  /** Waits for a promise. False if time runs out first. It rejects if the promise does so in time. */
  inTime(promise: Promise<unknown>, timeLeft: TimeLeft): Promise<boolean> {
    let settled = false;
    const outcome = promise
      .then(() => true)
      .finally(() => {
        settled = true;
        this.notify();
      });
    const waited = this.until(() => settled, { timeLeft });
    return Promise.race([outcome, waited.then((inTime) => inTime && outcome)]);
  }

  raised(signal: number): void {
    this.#armed.delete(signal);
    this.notify();
  }

  poll(): Poll {
    return Poll.Parked;
  }

  /** A change before a signal was armed woke nobody. So arming counts as a change, and every check in progress is repeated. */
  #arm(rings: Iterable<RingId>): void {
    for (const signal of [UNBLOCKED, ...[...rings].flatMap(({ id }) => [filled(id), consumed(id)])]) {
      if (this.#armed.has(signal)) continue;
      this.loop.watch(this, signal);
      this.#armed.add(signal);
      this.#count++;
    }
  }

  /** Its timer also keeps the process alive, which a waitAsync does not. */
  async #sleep(ms: number): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>();
    const timer = setTimeout(resolve, Math.ceil(ms));
    this.#sleepers.add(resolve);
    await promise;
    clearTimeout(timer);
    this.#sleepers.delete(resolve);
  }
}
