import { realClock, type Timer } from "@ringstage/base";
import { inSlices } from "../schedule/in-slices.js";
import { AskTimeouts } from "./ask-timeouts.js";
import type { Outbox } from "./outbox.js";
import type { Waiting } from "./waiting.js";

export const SWEEP_MS = 250;
/** With very many calls the sweeps come less often, so that they take little of the thread. */
const CALLS_PER_MS = 500;

/** Looks for the thread's part in a deadlock. */
export interface StallWatch {
  report(): Promise<void>;
  reportFrozen(call: Waiting): void;
}

/** One slow timer for all of a thread's blocked calls. It times out asks, and has stalled handlers reported. */
export class Sweeper {
  /** The tellSync that is blocking this thread, and with it every worker here. */
  frozenBy: Waiting | undefined;
  readonly #outbox: Outbox;
  readonly #stalls: StallWatch;
  readonly #timeouts = new AskTimeouts();
  /** They stay set while their sweep is under way. */
  #timers: Timer[] | undefined;
  #frozenSweptAt = 0;

  constructor(outbox: Outbox, stalls: StallWatch) {
    this.#outbox = outbox;
    this.#stalls = stalls;
  }

  start(ms = SWEEP_MS): void {
    if (this.#timers === undefined) this.#setTimers(ms);
  }

  /** Rejects the asks that have timed out, and those at an actor that has halted. */
  sweepAsks(): Promise<void> {
    const { asks, site } = this.#outbox;
    return inSlices(asks, this.#timeouts.checkerAt(site.clock.now()));
  }

  /** For a thread that is blocked, and runs no timer. */
  sweepFrozen(): void {
    const time = this.#outbox.site.clock.now();
    if (this.frozenBy === undefined || time - this.#frozenSweptAt < SWEEP_MS) return;
    this.#frozenSweptAt = time;
    this.#stalls.reportFrozen(this.frozenBy);
  }

  /** A test that awaits a deadlocked call never advances its clock, so real time brings a sweep too. */
  #setTimers(ms: number): void {
    const clocks = new Set([this.#outbox.site.clock, realClock]);
    this.#timers = [...clocks].map((clock) => clock.after(ms, this.#sweep).unref());
  }

  readonly #sweep = async (): Promise<void> => {
    const { asks, waiting, renters } = this.#outbox;
    for (const timer of this.#timers ?? []) timer.close();
    if (this.#outbox.dead) return;
    await this.sweepAsks();
    await this.#stalls.report();
    this.#timers = undefined;
    const calls = asks.size + waiting.size + renters.size;
    if (calls > 0) this.start(Math.max(SWEEP_MS, Math.floor(calls / CALLS_PER_MS)));
  };
}
