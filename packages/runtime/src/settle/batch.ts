import type { Arena } from "@ringstage/queue/memory";
import { Flag, hasFlag } from "../mailbox/envelope.js";
import type { Held } from "./letter.js";
import { Members } from "./members.js";

/**
 * Puts batches back together from records that their worker no longer holds, oldest first. A worker takes a
 * batch's members one after another from one ring, so the flags in their envelopes are enough.
 */
export function regroup<T extends Held>(arena: Arena, records: readonly T[]): (T & Held)[] {
  const batches = new Map<number, Members>();
  return records.flatMap((held) => {
    const follows = batches.has(held.ring) && hasFlag(arena, held.record, Flag.Follower);
    if (!follows && !hasFlag(arena, held.record, Flag.Leader)) return [held];
    if (!follows) batches.set(held.ring, new Members(held.ring));
    const batch = batches.get(held.ring);
    batch?.push(held.record, held.position);
    return follows ? [] : [{ ...held, batch }];
  });
}

/** Each message by itself. For the rare paths, as it makes an object for each. */
export function membersOf({ ring, record, position, batch }: Held): Held[] {
  return batch === undefined
    ? [{ ring, record, position }]
    : Array.from({ length: batch.length }, (_, i) => batch.at(i));
}
