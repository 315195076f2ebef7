import { backlogCost, checkBacklog, type Link } from "@ringstage/base";
import { Copy, type Payload } from "@ringstage/queue/memory";
import { Miss, mark, publish, publishAll, Staged, State } from "@ringstage/queue/ring";
import type { Postmark } from "../mailbox/envelope.js";
import { NOTHING } from "../mailbox/post.js";
import { type Lane, SHED } from "./lane.js";
import type { Outbox } from "./outbox.js";
import type { Place } from "./route.js";
import type { Waiting } from "./waiting.js";

/** One subscriber's copy of a message, or the only copy of a direct send. */
export interface Part {
  /** It changes if the actor scales while the message waits. */
  lane: Lane;
  /** Undefined for a call that waits with no message. */
  place: Place | undefined;
  payload: Payload;
  /** Its place in the lane's line, while it has one. */
  link: Link<Waiting> | undefined;
}

/** About what a part and its link take of the heap. */
const PART_BYTES = 128;

export function partIn(lane: Lane, place?: Place, payload = NOTHING): Part {
  return { lane, place, payload, link: undefined };
}

/** Tries a part that is first in its line. It returns the record, SHED, Miss.Full or Miss.Closed. */
export function offerOne({ lane, payload }: Part, postmark: Postmark, overflows = true): number {
  const claim = lane.claim(payload, postmark, overflows);
  if (claim > 0) publish(lane.tail.arena, claim);
  lane.endSend(claim);
  return claim;
}

/** Puts a message in every part's lane or in none, and never waits. */
export function offerAll(outbox: Outbox, parts: readonly Part[]): true | Miss.Full | Miss.Closed {
  const { arena } = outbox.site;
  // Looking first keeps abandoned claims, and drops made for nothing, to the rare race.
  if (parts.length > 1 && parts.some(isSeenFull)) return Miss.Full;
  const claims: number[] = [];
  let complete = false;
  try {
    for (const { lane, payload } of parts) {
      const claim = lane.claim(payload, outbox.tellMark, true);
      if (claim === Miss.Full || claim === Miss.Closed) return claim;
      claims.push(claim);
    }
    complete = true;
    publishAll(arena, claims);
    return true;
  } finally {
    for (let i = 0; i < claims.length; i++) {
      if (!complete && claims[i] > 0) mark(arena, claims[i], State.Void);
      if (complete || claims[i] !== SHED) parts[i].lane.endSend(claims[i]);
    }
  }
}

/** What the parts are charged while they wait. A payload that several share counts once. */
export function costOfWaiting(parts: readonly Part[]): number {
  if (parts.length === 1) return backlogCost(parts[0].payload.length * 4);
  const payloads = [...new Set(parts.map(({ payload }) => payload))];
  return backlogCost(payloads.reduce((sum, { length }) => sum + length * 4, parts.length * PART_BYTES));
}

/** Gives the parts copies of their payloads, so that they can wait. It throws if too much is waiting already. */
export function keep(outbox: Outbox, parts: Part[]): Part[] {
  checkBacklog(costOfWaiting(parts), outbox.spareBacklog);
  const copies = parts.length > 1 ? new Map<Payload, Payload>() : undefined;
  for (const part of parts) {
    const { lane, place, payload } = part;
    part.payload = (copies ? copies.get(payload) : Staged.of(lane.tail.arena, payload)) ?? new Copy(payload);
    copies?.set(payload, part.payload);
    part.place = lane.route.keepPlace(place as Place);
    if (lane.retired) part.lane = lane.route.laneAt(part.place);
  }
  return parts;
}

function isSeenFull(part: Part): boolean {
  return !part.lane.tail.seemsToFit(part.payload.length) && lacksRoom(part);
}

export function lacksRoom({ lane, payload }: Part): boolean {
  return lane.overflow === "wait" && lane.tail.room(payload.length) === Miss.Full;
}
