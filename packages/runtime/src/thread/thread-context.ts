import { Heap } from "@ringstage/base";
import type { SupervisorCalls } from "../api/control.js";
import { Renters } from "../buffers/renters.js";
import type { DeadlockNotice } from "../deadlock/deadlocks.js";
import { Stalls } from "../deadlock/stalls.js";
import { Notice } from "../mailbox/inbox.js";
import { Site, type SiteOptions } from "../mailbox/site.js";
import type { SystemHandle } from "../mailbox/system-handle.js";
import type { Attempt } from "../receive/attempt.js";
import { Outcomes } from "../receive/outcomes.js";
import { Quarantine } from "../receive/quarantine.js";
import type { Timekeeper } from "../receive/timekeeper.js";
import type { Worker } from "../receive/worker.js";
import { Changes } from "../schedule/changes.js";
import { Loop } from "../schedule/loop.js";
import { Asks } from "../send/asks.js";
import { Callers, type Owner } from "../send/caller.js";
import { Routes } from "../send/routes.js";
import { Sender } from "../send/sender.js";
import { Sweeper } from "../send/sweeper.js";
import { WaitingSends } from "../send/waiting-sends.js";
import { Inbox } from "./inbox.js";

/** Gets the notices that are for the supervisor. The record is valid only during the call. */
export type NoticeHandler = (notice: Notice, subject: number, record: number) => void;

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
