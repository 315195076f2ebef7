import { Copy, Miss, mark, type Payload, publishAll, RingstageError, State, show } from "#queue";
import { consumersOf, type MailboxAddress } from "../mailbox/address.js";
import type { Postmark } from "../mailbox/envelope.js";
import { type Lane, SHED } from "./lane.js";
import type { Outbox } from "./outbox.js";
import { groupOf } from "./owner.js";

/** One subscriber's copy of a message, or the only copy of a direct send. */
export interface Part {
  readonly lane: Lane;
  readonly payload: Payload;
}

/**
 * Puts a message in every part's lane or in none, and never waits. It returns each part's record, SHED
 * or Miss.Closed; or undefined if some lane is full.
 */
export function offerAll(
  outbox: Outbox,
  parts: readonly Part[],
  postmark: Postmark,
  mayDrop = true,
): number[] | undefined {
  const { arena } = outbox.site;
  // Looking first keeps abandoned claims, and drops made for nothing, to the rare race.
  if (parts.length > 1 && parts.some(lacksRoom)) return undefined;
  const claims: number[] = [];
  let complete = false;
  try {
    for (const { lane, payload } of parts) {
      const claim = lane.claim(payload, postmark, mayDrop);
      if (claim === Miss.Full) return undefined;
      claims.push(claim);
    }
    complete = true;
    publishAll(arena, claims);
    return claims;
  } finally {
    for (let i = 0; i < claims.length; i++) {
      if (!complete && claims[i] > 0) mark(arena, claims[i], State.Void);
      if (complete || claims[i] !== SHED) parts[i].lane.announce(claims[i]);
    }
  }
}

/** Copies the parts, so that they can wait. Parts that share a payload share its copy. */
export function keep(parts: readonly Part[]): { parts: Part[]; bytes: number } {
  const copies = new Map<Payload, Copy>();
  let bytes = 0;
  const kept = parts.map(({ lane, payload }) => {
    if (!copies.has(payload)) {
      copies.set(payload, new Copy(payload));
      bytes += payload.length * 4;
    }
    return { lane, payload: copies.get(payload) as Copy };
  });
  return { parts: kept, bytes };
}

export function lacksRoom({ lane, payload }: Part): boolean {
  return lane.route.overflow === "wait" && lane.tail.room(payload.length) === Miss.Full;
}

/** Refuses a wait that only the waiter itself could end. With `blocking`, that is the whole thread. */
export function assertCanWait(outbox: Outbox, parts: readonly Part[], blocking: boolean): void {
  const { owner } = outbox.current;
  for (const part of parts) {
    const { route, partition } = part.lane;
    const address = route.address as MailboxAddress;
    const consumers = consumersOf(address, partition);
    if (consumers.length > 1 || consumers[0] !== outbox.site.seat || !lacksRoom(part)) continue;
    const name = show(route.name);
    if (blocking) {
      throw new RingstageError(
        "ERR_DEADLOCK",
        `tellSync would block the thread that empties the mailbox of ${name}; use tell`,
      );
    }
    if (owner?.group === groupOf(route.id, partition) && owner.busy >= address.concurrency) {
      throw new RingstageError(
        "ERR_DEADLOCK",
        `${name} would wait for room in its own mailbox; use tryTell, or a larger mailbox`,
      );
    }
  }
}
