import { Heap } from "@ringstage/base";
import type { SupervisorCalls } from "#api";
import { Renters } from "#buffers";
import { type DeadlockNotice, Stalls } from "#deadlock";
import { Notice, Site, type SiteOptions, type SystemHandle } from "#mailbox";
import { type Attempt, Outcomes, Quarantine, type Timekeeper, type Worker } from "#receive";
import { Changes, Loop } from "#schedule";
import { Asks, Callers, type Owner, Routes, Sender, Sweeper, WaitingSends } from "#send";
import { Inbox } from "./inbox.js";

/** Gets the notices that are for the supervisor. The record is valid only during the call. */
export type NoticeHandler = (notice: Notice, subject: number, record: number) => void;

/** The parts of a ThreadContext that a class uses. */
export type ThreadParts<Part extends keyof Outbox> = Pick<Outbox, Part>;

/**
 * Makes one of each part that a thread needs in order to send and receive. Every class declares the parts that it uses,
 * and sees no others. A constructor here may read only the parts that are above it.
 */
export class Outbox extends Site {
  readonly loop: Loop = new Loop(this);
  readonly changes: Changes = new Changes(this.loop);
  readonly callers: Callers = new Callers(this.status);
  readonly routes: Routes = new Routes(this);
  readonly asks: Asks = new Asks();
  readonly waiting: WaitingSends = new WaitingSends(this);
  readonly renters: Renters = new Renters(this);
  readonly sweeper: Sweeper = new Sweeper(this);
  /** The sender of code that belongs to no actor. */
  readonly application: Sender = new Sender(this, undefined);
  readonly workers = new Set<Worker>();
  readonly outcomes: Outcomes = new Outcomes(this);
  readonly quarantine: Quarantine = new Quarantine(this);
  readonly timekeepers = new Heap<Timekeeper>();
  /** By record, the attempts whose handlers have read `delivery.signal`. */
  readonly listening = new Map<number, Attempt>();
  readonly stalls: Stalls = new Stalls(this);
  readonly inbox: Inbox;

  constructor(
    handle: SystemHandle,
    seat: number,
    options: SiteOptions,
    readonly supervisor: SupervisorCalls,
    onNotice?: NoticeHandler,
  ) {
    super(handle, seat, options);
    this.inbox = new Inbox(this, (notice, subject, record) => {
      const { records, notes } = this;
      if (notice === Notice.Cancel) this.listening.get(subject)?.checkAsker();
      else if (notice !== Notice.Deadlock) onNotice?.(notice, subject, record);
      else this.stalls.break(notes.decode(records.viewOf(record), records.startOf(record)) as DeadlockNotice);
    });
    this.loop.wake(this.inbox);
  }

  senderFor(worker: Owner): Sender {
    return new Sender(this, worker);
  }
}
