import type { Heap, Ranked } from "@ringstage/base";
import { handlerTimedOut } from "#api";
import { type Addressee, type Shared, ThreadStat } from "#mailbox";
import type { Attempt } from "./attempt.js";

export interface HandlerTimerDeps extends Shared<"threadSlot" | "clock" | "status"> {
  /** Those on this thread that have an attempt in progress. */
  readonly handlerTimers: Heap<HandlerTimer>;
}

/** Enforces one worker's `handlerTimeoutMs`. No timer can stop a handler that never yields, so it tells the supervisor too. */
export class HandlerTimer implements Ranked {
  /** When its oldest attempt's thread is to be killed. */
  rank = 0;
  heapIndex = -1;
  #record = 0;

  constructor(
    readonly deps: HandlerTimerDeps,
    readonly actor: Addressee,
    readonly timeoutMs: number,
    readonly killAfterMs: number,
  ) {}

  /** Records the worker's oldest attempt, if there is one, and shows the supervisor the thread's earliest deadline. */
  show(oldest: Attempt | undefined): void {
    const { status, threadSlot, handlerTimers } = this.deps;
    if (this.heapIndex >= 0) handlerTimers.remove(this);
    if (oldest !== undefined) {
      this.rank = oldest.startedAt + this.timeoutMs + this.killAfterMs;
      this.#record = oldest.job.record;
      handlerTimers.push(this);
    }
    const [first] = handlerTimers.items;
    if (first !== undefined) {
      status.setCount(threadSlot, ThreadStat.KillRecord, first.#record);
      status.setCount(threadSlot, ThreadStat.KillSlot, first.actor.id.slot);
    }
    status.setCount(threadSlot, ThreadStat.KillAt, first?.rank ?? 0);
  }

  /** For an attempt that has returned a promise. */
  setTimer(attempt: Attempt): void {
    const left = Math.max(0, attempt.startedAt + this.timeoutMs - this.deps.clock.now());
    attempt.timer = this.deps.clock.after(left, () =>
      attempt.abort(handlerTimedOut(this.actor.name, this.timeoutMs)),
    );
  }

  stop(attempt: Attempt): void {
    attempt.timer?.close();
    if (this.deps.clock.now() - attempt.startedAt > this.timeoutMs)
      attempt.abort(handlerTimedOut(this.actor.name, this.timeoutMs));
  }
}
