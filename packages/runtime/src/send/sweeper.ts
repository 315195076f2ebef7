import { inSlices, realClock, type Timer } from "@ringstage/base";
import type { RentQueue } from "#buffers";
import type { Shared } from "#mailbox";
import { AskTimeouts, type AskTimeoutsDeps } from "./ask-timeouts.js";
import type { Asks } from "./asks.js";
import type { Callers } from "./caller.js";
import type { SendWaiter } from "./send-waiter.js";
import type { WaitingSends } from "./waiting-sends.js";

export const SWEEP_MS = 250;
/** With very many calls the sweeps come less often, so that they take little of the thread. */
const CALLS_PER_MS = 500;

interface Deps extends AskTimeoutsDeps, Shared<"clock"> {
  readonly callers: Callers;
  readonly asks: Asks;
  readonly waiting: WaitingSends;
  readonly rentQueue: RentQueue;
  /** Reports this thread's part in a deadlock. */
  readonly stalls: { report(): Promise<void>; reportBlocked(call: SendWaiter): void };
}

/** One slow timer for all of a thread's waiting calls. It times out asks, and starts the checks for deadlocks. */
export class Sweeper {
  readonly #timeouts: AskTimeouts;
  /** They stay set while their sweep is under way. */
  #timers: Timer[] | undefined;
  #blockedSweptAt = 0;

  constructor(readonly deps: Deps) {
    this.#timeouts = new AskTimeouts(deps);
  }

  start(ms = SWEEP_MS): void {
    if (this.#timers === undefined) this.#setTimers(ms);
  }

  /** Rejects the asks that have timed out, and those at an actor that has halted. */
  sweepAsks(): Promise<void> {
    return inSlices(this.deps.asks, this.#timeouts.checkerAt(this.deps.clock.now()));
  }

  /** For a thread that tellSync has blocked, on which no timer runs. */
  sweepBlocked(): void {
    const { clock, waiting, stalls } = this.deps;
    const time = clock.now();
    if (waiting.blocking === undefined || time - this.#blockedSweptAt < SWEEP_MS) return;
    this.#blockedSweptAt = time;
    stalls.reportBlocked(waiting.blocking);
  }

  /** A test that awaits a deadlocked call never advances its clock, so real time brings a sweep too. */
  #setTimers(ms: number): void {
    const clocks = new Set([this.deps.clock, realClock]);
    this.#timers = [...clocks].map((clock) => clock.after(ms, this.#sweep).unref());
  }

  readonly #sweep = async (): Promise<void> => {
    const { asks, waiting, rentQueue, callers, stalls } = this.deps;
    for (const timer of this.#timers ?? []) timer.close();
    if (callers.dead) return;
    await this.sweepAsks();
    await stalls.report();
    this.#timers = undefined;
    const calls = asks.size + waiting.all.size + rentQueue.size;
    if (calls > 0) this.start(Math.max(SWEEP_MS, Math.floor(calls / CALLS_PER_MS)));
  };
}
