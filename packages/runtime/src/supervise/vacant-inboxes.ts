import { filled } from "#mailbox";
import { Poll, type Task } from "#schedule";
import type { Parts } from "./parts.js";

/** Empties the inbox of each thread slot whose thread has ended, until another starts there. Answers go on arriving in it. */
export class VacantInboxes implements Task {
  active = false;
  readonly #threadSlots = new Set<number>();

  constructor(readonly deps: Parts<"outcomeWriter" | "loop" | "threads">) {}

  add(threadSlot: number): void {
    this.#threadSlots.add(threadSlot);
    this.deps.outcomeWriter.endAllUnread(threadSlot);
    this.deps.loop.wake(this);
  }

  poll(): Poll {
    for (const threadSlot of this.#threadSlots)
      if (this.deps.threads.at(threadSlot)?.host !== undefined) this.#threadSlots.delete(threadSlot);
    // Arm first and then park, since such answers are too rare to spin for.
    this.arm();
    for (const threadSlot of this.#threadSlots) this.deps.outcomeWriter.endAllUnread(threadSlot);
    return Poll.Parked;
  }

  arm(): void {
    for (const threadSlot of this.#threadSlots) this.deps.loop.watch(this, filled(threadSlot));
  }
}
