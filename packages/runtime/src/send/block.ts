// How tellSync waits for room.

import { now, RingstageError, show, timedOut } from "@ringstage/base";
import { Spin } from "@ringstage/queue/park";
import { consumersOf, type MailboxAddress, type Shared } from "#mailbox";
import { Poll, type Task } from "#schedule";
import type { WorkerActivity } from "./caller.js";
import type { PendingSend } from "./pending-send.js";
import { SendWaiter, type SendWaiterDeps, type WaitingCall } from "./send-waiter.js";
import { SWEEP_MS, type Sweeper } from "./sweeper.js";
import type { WaitingSends } from "./waiting-sends.js";

export interface BlockDeps extends SendWaiterDeps, Shared<"inline"> {
  readonly waiting: WaitingSends;
  readonly sweeper: Sweeper;
  readonly inbox: Task;
}

const spin = new Spin();

/** Throws if only this thread could make the room that it would block for. */
export function assertMayBlock({ threadSlot, inline }: BlockDeps, sends: readonly PendingSend[]): void {
  for (const { lane, payload } of sends) {
    const isOurs = consumersOf(lane.route.address as MailboxAddress, lane.partition).every(
      (each) => each === threadSlot,
    );
    if (!(inline || isOurs) || !lane.lacksRoom(payload)) continue;
    const problem = `tellSync would block the thread that empties the mailbox of ${show(lane.route.name)}; use tell`;
    throw new RingstageError("ERR_DEADLOCK", problem);
  }
}

/** Joins the wait queues like any other send, then serves them in place of the loop until the send has gone through. */
export function block(
  deps: BlockDeps,
  worker: WorkerActivity | undefined,
  call: WaitingCall,
  sends: readonly PendingSend[],
  timeoutMs: number,
): void {
  const { selector, threadSlot, sweeper, waiting, inbox, loop } = deps;
  const { all, lanes } = waiting;
  const doorbell = selector.doorbells[threadSlot];
  const deadline = now() + timeoutMs;
  let failure: { reason: unknown } | undefined;
  const waiter = new SendWaiter(deps, worker, call, sends, undefined, (reason) => {
    failure = { reason };
  });
  // Serve every lane, since a publish that is ahead of us may be held up in another.
  const through = (): boolean => {
    for (let before = -1; before !== all.size;) {
      before = all.size;
      for (const lane of lanes) lane.clear();
    }
    return !waiter.isWaiting;
  };
  waiting.blocking = waiter;
  while (!through()) {
    if (spin.again(false)) continue;
    // Announce before arming, so that any signal which is raised after the arming notifies the doorbell.
    const ticket = doorbell.announce();
    const armed = new Set(lanes);
    // An old signal that was collected after the arming would be taken for a new one.
    loop.collect();
    for (const lane of armed) lane.arm();
    // No worker on this thread can take a message meanwhile.
    loop.handOver();
    if (through()) break;
    // A scale has just moved us to a lane that is not armed.
    if ([...lanes].some((lane) => !armed.has(lane))) continue;
    if (now() >= deadline) waiter.giveUp(timedOut(waiter.waitingFor, timeoutMs));
    // The notice that breaks a deadlock may be behind many replies.
    else if (inbox.poll() !== Poll.Worked) doorbell.wait(ticket, Math.min(deadline - now(), SWEEP_MS));
    // No timer runs here, and a cycle of blocked threads must still be noticed.
    sweeper.sweepBlocked();
  }
  spin.hit();
  waiting.blocking = undefined;
  if (failure !== undefined) throw failure.reason;
}
