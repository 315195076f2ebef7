import type { Shared } from "../mailbox/site.js";
import { filled } from "../mailbox/tally.js";
import { type Loop, Poll, type Task } from "../schedule/loop.js";
import type { Threads } from "./threads.js";

interface Deps extends Shared<"endings"> {
  readonly loop: Loop;
  readonly threads: Threads;
}

/** Empties the inbox of each thread slot whose thread has ended, until another starts there. Answers go on arriving in it. */
export class VacantInboxes implements Task {
  active = false;
  readonly #seats = new Set<number>();

  constructor(readonly deps: Deps) {}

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
