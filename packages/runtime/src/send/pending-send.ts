import { backlogCost, type ListNode, sum, type Waiter } from "@ringstage/base";
import type { Payload } from "@ringstage/queue/memory";
import { NOTHING } from "#mailbox";
import type { LaneWriter } from "./lane-writer.js";
import type { RoutingKey } from "./route.js";

/** One subscriber's copy of a message, or the only copy of a direct send. */
export interface PendingSend {
  /** It changes if the actor scales while the message waits. */
  lane: LaneWriter;
  /** Undefined for a call that waits with no message. */
  routingKey: RoutingKey | undefined;
  payload: Payload;
  /** Its node in the lane's wait queue, while it has one. */
  node: ListNode<Waiter> | undefined;
}

/** About what a PendingSend and its node take of the heap. */
const SEND_BYTES = 128;

export function pendingSend(lane: LaneWriter, routingKey?: RoutingKey, payload = NOTHING): PendingSend {
  return { lane, routingKey, payload, node: undefined };
}

/** What the sends add to the thread's backlog while they wait. A payload that several share counts once. */
export function costOfWaiting(sends: readonly PendingSend[]): number {
  if (sends.length === 1) return backlogCost(sends[0].payload.length * 4);
  const payloads = new Set(sends.map(({ payload }) => payload));
  return backlogCost(sends.length * SEND_BYTES + sum(payloads, ({ length }) => length * 4));
}
