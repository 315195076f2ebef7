import { Heap } from "@ringstage/base";
import type { SupervisorCalls } from "#api";
import { RentQueue } from "#buffers";
import { type DeadlockNotice, StallReporter } from "#deadlock";
import { Notice, SharedState, type SharedStateOptions, type SystemHandle } from "#mailbox";
import { type Attempt, type HandlerTimer, Outcomes, Quarantine, type Worker } from "#receive";
import { Changes, Loop } from "#schedule";
import { Asks, Callers, Routes, Sender, Sweeper, WaitingSends, type WorkerActivity } from "#send";
import { Inbox } from "./inbox.js";

/** Gets the notices that are for the supervisor. The record is valid only during the call. */
export type NoticeHandler = (notice: Notice, subject: number, record: number) => void;

/** The parts of a ThreadContext that a class uses. */
export type ThreadParts<Part extends keyof ThreadContext> = Pick<ThreadContext, Part>;

/**
 * Makes one of each part that a thread needs in order to send and receive. Every class declares the parts that it uses,
 * and sees no others. A constructor here may read only the parts that are above it.
 */
export class ThreadContext extends SharedState {
  readonly loop: Loop = new Loop(this);
  readonly changes: Changes = new Changes(this.loop);
  readonly callers: Callers = new Callers(this.status);
  readonly routes: Routes = new Routes(this);
  readonly asks: Asks = new Asks();
  readonly waiting: WaitingSends = new WaitingSends(this);
  readonly rentQueue: RentQueue = new RentQueue(this);
  readonly sweeper: Sweeper = new Sweeper(this);
  /** The sender of code that belongs to no actor. */
  readonly application: Sender = new Sender(this, undefined);
  readonly workers = new Set<Worker>();
  readonly outcomes: Outcomes = new Outcomes(this);
  readonly quarantine: Quarantine = new Quarantine(this);
  readonly handlerTimers = new Heap<HandlerTimer>();
  /** By record, the attempts whose handlers have read `delivery.signal`. */
  readonly signalled = new Map<number, Attempt>();
  readonly stalls: StallReporter = new StallReporter(this);
  readonly inbox: Inbox;

  constructor(
    handle: SystemHandle,
    threadSlot: number,
    options: SharedStateOptions,
    readonly supervisor: SupervisorCalls,
    onNotice?: NoticeHandler,
  ) {
    super(handle, threadSlot, options);
    this.inbox = new Inbox(this, (notice, subject, record) => {
      const { records, metadata } = this;
      if (notice === Notice.Cancel) this.signalled.get(subject)?.checkAsker();
      else if (notice !== Notice.Deadlock) onNotice?.(notice, subject, record);
      else
        this.stalls.break(metadata.decode(records.viewOf(record), records.startOf(record)) as DeadlockNotice);
    });
    this.loop.wake(this.inbox);
  }

  senderFor(worker: WorkerActivity): Sender {
    return new Sender(this, worker);
  }
}
