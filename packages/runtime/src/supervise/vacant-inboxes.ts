import { filled } from "#mailbox";
import { Poll, type Task } from "#schedule";
import type { Parts } from "./parts.js";

/** Empties the inbox of each thread slot whose thread has ended, until another starts there. Answers go on arriving in it. */
export class VacantInboxes implements Task {
  active = false;
  readonly #seats = new Set<number>();

  constructor(readonly deps: Parts<"endings" | "loop" | "threads">) {}

  add(seat: number): void {
    this.#seats.add(seat);
    this.deps.endings.endAllUnread(seat);
    this.deps.loop.wake(this);
  }

  poll(): Poll {
    for (const seat of this.#seats)
      if (this.deps.threads.at(seat)?.host !== undefined) this.#seats.delete(seat);
    // Arm first and then park, since such answers are too rare to spin for.
    this.arm();
    for (const seat of this.#seats) this.deps.endings.endAllUnread(seat);
    return Poll.Parked;
  }

  arm(): void {
    for (const seat of this.#seats) this.deps.loop.arm(this, filled(seat));
  }
}
