import { Pin } from "@ringstage/queue/memory";
import { Head, State } from "@ringstage/queue/ring";
import { filled } from "../mailbox/tally.js";
import { Poll, type Task } from "../schedule/loop.js";
import type { Outbox } from "../send/outbox.js";
import type { Threads } from "./threads.js";

/** Reads the inbox of each seat whose thread has ended, until another starts there. Answers go on arriving in it. */
export class VacantInboxes implements Task {
  active = false;
  readonly #seats = new Set<number>();

  constructor(
    readonly outbox: Outbox,
    readonly threads: Threads,
  ) {}

  add(seat: number): void {
    this.#seats.add(seat);
    this.#empty(seat);
    this.outbox.loop.wake(this);
  }

  poll(): Poll {
    for (const seat of this.#seats) if (this.threads.at(seat)?.host !== undefined) this.#seats.delete(seat);
    // Armed first, so that there is no spinning for what seldom comes.
    this.arm();
    for (const seat of this.#seats) this.#empty(seat);
    return Poll.Parked;
  }

  arm(): void {
    for (const seat of this.#seats) this.outbox.loop.arm(this, filled(seat));
  }

  #empty(seat: number): void {
    const { site, outcomes } = this.outbox;
    const head = new Head(site.arena, site.handle.inboxes[seat], Pin.Visit);
    for (let record = head.take(State.Held); record > 0; record = head.take(State.Held))
      outcomes.endUnread(seat, record);
  }
}
