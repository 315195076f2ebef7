import { Copy, checkBacklog, Miss, mark, type Payload, publishAll, Staged, State } from "#queue";
import type { Postmark } from "../mailbox/envelope.js";
import { type Lane, SHED } from "./lane.js";
import type { Outbox } from "./outbox.js";
import type { Place, Route } from "./route.js";
import type { WaitingCall } from "./waiting.js";

/** One subscriber's copy of a message, or the only copy of a direct send. */
export interface Part {
  /** It changes if the actor scales while the message waits. */
  lane: Lane;
  readonly place: Place;
  readonly payload: Payload;
}

export function partFor(route: Route, place: Place, payload: Payload): Part {
  return { lane: route.laneAt(place), place, payload };
}

export interface KeptParts {
  readonly parts: Part[];
  readonly bytes: number;
}

export function waitingCall(
  { parts, bytes }: KeptParts,
  rest: Omit<WaitingCall, "lanes" | "bytes" | "parts">,
): WaitingCall {
  for (const part of parts) if (part.lane.retired) part.lane = part.lane.route.laneAt(part.place);
  return { lanes: parts.map(({ lane }) => lane), bytes, parts, ...rest };
}

/**
 * Puts a message in every part's lane or in none, and never waits. It returns each part's record, SHED
 * or Miss.Closed; or undefined if some lane is full.
 */
export function offerAll(
  outbox: Outbox,
  parts: readonly Part[],
  postmark: Postmark,
  overflows = true,
): number[] | undefined {
  const { arena } = outbox.site;
  // Looking first keeps abandoned claims, and drops made for nothing, to the rare race.
  if (parts.length > 1 && parts.some(isSeenFull)) return undefined;
  const claims: number[] = [];
  let complete = false;
  try {
    for (const { lane, payload } of parts) {
      const claim = lane.claim(payload, postmark, overflows);
      if (claim === Miss.Full) return undefined;
      claims.push(claim);
    }
    complete = true;
    publishAll(arena, claims);
    return claims;
  } finally {
    for (let i = 0; i < claims.length; i++) {
      if (!complete && claims[i] > 0) mark(arena, claims[i], State.Void);
      if (complete || claims[i] !== SHED) parts[i].lane.endSend(claims[i]);
    }
  }
}

/** Copies the parts, so that they can wait. Parts that share a payload share its copy, which must be released. */
export function keep(parts: readonly Part[]): KeptParts {
  const payloads = [...new Set(parts.map(({ payload }) => payload))];
  const bytes = payloads.reduce((sum, { length }) => sum + length * 4, 0);
  checkBacklog(bytes);
  const staged = parts.length === 1 ? Staged.of(parts[0].lane.tail.arena, payloads[0]) : undefined;
  const copies = new Map(payloads.map((payload) => [payload, staged ?? new Copy(payload)]));
  return {
    parts: parts.map(({ lane, place, payload }) => ({
      lane,
      place: { ...place },
      payload: copies.get(payload) as Payload,
    })),
    bytes,
  };
}

function isSeenFull(part: Part): boolean {
  return !part.lane.tail.seemsToFit(part.payload.length) && lacksRoom(part);
}

export function lacksRoom({ lane, payload }: Part): boolean {
  return lane.overflow === "wait" && lane.tail.room(payload.length) === Miss.Full;
}
