import type { Site } from "../mailbox/site.js";
import { Tally } from "../mailbox/tally.js";
import type { Attempt } from "./attempt.js";

/** Enforces `handlerTimeoutMs`. A handler that never yields is beyond its reach, so it tells the supervisor too. */
export class Timekeeper {
  constructor(
    readonly site: Site,
    readonly ring: number,
    readonly timeoutMs: number,
    readonly killAfterMs: number,
    readonly timedOut: () => Error,
  ) {}

  /** Shows the supervisor the attempt that has run longest, if there is one. */
  show(oldest: Attempt | undefined): void {
    const { arena, seat } = this.site;
    arena.set(seat, this.ring, Tally.KillFor, oldest?.job.record ?? 0);
    arena.set(
      seat,
      this.ring,
      Tally.KillAt,
      oldest ? oldest.startedAt + this.timeoutMs + this.killAfterMs : 0,
    );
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
