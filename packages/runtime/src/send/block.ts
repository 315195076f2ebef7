import { now, RingstageError, show, timedOut } from "@ringstage/base";
import { Spin, standBack } from "@ringstage/queue/park";
import { consumersOf, type MailboxAddress } from "../mailbox/address.js";
import { Poll } from "../schedule/loop.js";
import type { Outbox } from "./outbox.js";
import { lacksRoom, type Part } from "./parts.js";
import type { Sender } from "./sender.js";
import { SWEEP_MS } from "./sweeper.js";
import { Waiting, type WaitingCall } from "./waiting.js";

const spin = new Spin();

/** Throws if only this thread could make the room that it would block for. */
export function assertMayBlock({ site }: Outbox, parts: readonly Part[]): void {
  for (const part of parts) {
    const { route, partition } = part.lane;
    const isOurs = consumersOf(route.address as MailboxAddress, partition).every(
      (seat) => seat === site.seat,
    );
    if ((site.inline || isOurs) && lacksRoom(part)) {
      throw new RingstageError(
        "ERR_DEADLOCK",
        `tellSync would block the thread that empties the mailbox of ${show(route.name)}; use tell`,
      );
    }
  }
}

/** Joins the line like any other send, then does the loop's work for it until it has gone through. */
export function block(sender: Sender, call: WaitingCall, parts: readonly Part[], timeoutMs: number): void {
  const { outbox } = sender;
  const { site, sweeper, lines } = outbox;
  const doorbell = site.switchboard.doorbells[site.seat];
  const deadline = now() + timeoutMs;
  let failure: { reason: unknown } | undefined;
  const reject = (reason: unknown): void => {
    failure = { reason };
  };
  const waiting = new Waiting(sender, call, parts, undefined, reject);
  // A publish that is ahead of us may be held up in some other lane.
  const through = (): boolean => {
    for (let before = -1; before !== outbox.waiting.size; ) {
      before = outbox.waiting.size;
      for (const lane of lines) lane.clear();
    }
    return !outbox.waiting.has(waiting);
  };

  sweeper.frozenBy = waiting;
  standBack();
  while (!through()) {
    if (spin.again()) continue;
    // Announce first: a signal that is raised once we have armed it must find the bell ready to ring.
    const ticket = doorbell.announce();
    const armed = new Set(lines);
    for (const lane of armed) for (const signal of lane.signals) site.switchboard.arm(signal);
    if (through()) break;
    // A scale has just moved us to a lane that is not armed.
    if ([...lines].some((lane) => !armed.has(lane))) continue;
    if (now() >= deadline) waiting.giveUp(timedOut(waiting.waitingFor, timeoutMs));
    // The notice that breaks a deadlock may be behind many replies.
    else if (outbox.inbox.poll() !== Poll.Worked) doorbell.wait(ticket, Math.min(deadline - now(), SWEEP_MS));
    // No timer runs here, and a cycle of blocked threads must still be noticed.
    sweeper.sweepFrozen();
  }
  spin.hit();
  sweeper.frozenBy = undefined;
  if (failure !== undefined) throw failure.reason;
}
