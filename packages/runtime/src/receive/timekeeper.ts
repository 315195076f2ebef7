import type { Heap, Ranked } from "@ringstage/base";
import type { Site } from "../mailbox/site.js";
import { SeatCount } from "../mailbox/status.js";
import type { Attempt } from "./attempt.js";

/** Enforces `handlerTimeoutMs`. A handler that never yields is beyond its reach, so it tells the supervisor too. */
export class Timekeeper implements Ranked {
  /** When its oldest attempt's thread is to be killed. */
  rank = 0;
  heapIndex = -1;
  #record = 0;

  /** `running` has the thread's timekeepers that have an attempt in progress. */
  constructor(
    readonly site: Site,
    readonly running: Heap<Timekeeper>,
    readonly slot: number,
    readonly timeoutMs: number,
    readonly killAfterMs: number,
    readonly timedOut: () => Error,
  ) {}

  /** Notes the worker's oldest attempt, if there is one, and shows the supervisor the thread's earliest deadline. */
  show(oldest: Attempt | undefined): void {
    const { status, seat } = this.site;
    if (this.heapIndex >= 0) this.running.remove(this);
    if (oldest !== undefined) {
      this.rank = oldest.startedAt + this.timeoutMs + this.killAfterMs;
      this.#record = oldest.job.record;
      this.running.push(this);
    }
    const [first] = this.running.items;
    if (first !== undefined) {
      status.setCount(seat, SeatCount.KillRecord, first.#record);
      status.setCount(seat, SeatCount.KillSlot, first.slot);
    }
    status.setCount(seat, SeatCount.KillAt, first?.rank ?? 0);
  }

  /** For an attempt that has returned a promise. */
  setTimer(attempt: Attempt): void {
    const left = Math.max(0, attempt.startedAt + this.timeoutMs - this.site.clock.now());
    attempt.timer = this.site.clock.after(left, () => attempt.abort(this.timedOut()));
  }

  stop(attempt: Attempt): void {
    attempt.timer?.close();
    if (this.site.clock.now() - attempt.startedAt > this.timeoutMs) attempt.abort(this.timedOut());
  }
}
