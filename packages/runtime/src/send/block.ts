import { now, Spin, standBack, timedOut } from "#queue";
import type { Lane } from "./lane.js";
import type { Outbox } from "./outbox.js";
import type { Owner } from "./owner.js";
import { SWEEP_MS } from "./sweeper.js";
import { Waiting, type WaitingCall } from "./waiting.js";

const spin = new Spin();

/** Joins the line like any other send, then does the loop's work for it until it has gone through. */
export function block(outbox: Outbox, owner: Owner | undefined, call: WaitingCall, timeoutMs: number): void {
  const { site, sweeper } = outbox;
  const doorbell = site.switchboard.doorbells[site.seat];
  const deadline = now() + timeoutMs;
  let failure: { reason: unknown } | undefined;
  const reject = (reason: unknown): void => {
    failure = { reason };
    call.reject(reason);
  };
  const waiting = new Waiting(outbox, owner, { ...call, reject });
  // A publish that is ahead of us may be held up in some other lane.
  const lanes = (): Set<Lane> => new Set([...outbox.waiting].flatMap((other) => other.lanes));
  const through = (): boolean => {
    for (let before = -1; before !== outbox.waiting.size; ) {
      before = outbox.waiting.size;
      for (const lane of lanes()) lane.clear();
    }
    return !outbox.waiting.has(waiting);
  };

  sweeper.frozenBy = waiting;
  standBack();
  while (!through()) {
    if (spin.again()) continue;
    // Announce first: a signal that is raised once we have armed it must find the bell ready to ring.
    const ticket = doorbell.announce();
    const armed = lanes();
    for (const lane of armed) for (const signal of lane.signals) site.switchboard.arm(signal);
    if (through()) break;
    // A scale has just moved us to a lane that is not armed.
    if ([...lanes()].some((lane) => !armed.has(lane))) continue;
    if (now() >= deadline) waiting.giveUp(timedOut(waiting.waitingFor, timeoutMs));
    else doorbell.wait(ticket, Math.min(deadline - now(), SWEEP_MS));
    // No timer runs here, and a cycle of blocked threads must still be noticed.
    sweeper.sweepIfDue();
    outbox.inbox.poll();
  }
  spin.hit();
  sweeper.frozenBy = undefined;
  if (failure !== undefined) throw failure.reason;
}
