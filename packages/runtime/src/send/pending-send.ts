import { backlogCost, type Link, type Waiter } from "@ringstage/base";
import type { Payload } from "@ringstage/queue/memory";
import { NOTHING } from "#mailbox";
import type { Lane } from "./lane.js";
import type { Place } from "./route.js";

/** One subscriber's copy of a message, or the only copy of a direct send. */
export interface Part {
  /** It changes if the actor scales while the message waits. */
  lane: Lane;
  /** Undefined for a call that waits with no message. */
  place: Place | undefined;
  payload: Payload;
  /** Its node in the lane's wait queue, while it has one. */
  link: Link<Waiter> | undefined;
}

/** About what a PendingSend and its node take of the heap. */
const PART_BYTES = 128;

export function partIn(lane: Lane, place?: Place, payload = NOTHING): Part {
  return { lane, place, payload, link: undefined };
}

/** What the sends add to the thread's backlog while they wait. A payload that several share counts once. */
export function costOfWaiting(parts: readonly Part[]): number {
  if (parts.length === 1) return backlogCost(parts[0].payload.length * 4);
  const payloads = [...new Set(parts.map(({ payload }) => payload))];
  return backlogCost(payloads.reduce((sum, { length }) => sum + length * 4, parts.length * PART_BYTES));
}
