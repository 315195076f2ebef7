import type { Arena } from "#queue";
import { Flag, hasFlag } from "../mailbox/envelope.js";
import type { Held } from "./letter.js";

/**
 * Puts batches back together from records that their worker no longer holds, oldest first. A worker takes a
 * batch's members one after another from one ring, so the flags in their envelopes are enough.
 */
export function regroup<T extends Held>(arena: Arena, records: readonly T[]): (T & Held)[] {
  const leaders = new Map<number, Held[]>();
  return records.flatMap((held) => {
    const followers = leaders.get(held.ring);
    if (followers !== undefined && hasFlag(arena, held.record, Flag.Follower)) {
      followers.push(held);
      return [];
    }
    if (!hasFlag(arena, held.record, Flag.Leader)) return [held];
    leaders.set(held.ring, []);
    return [{ ...held, followers: leaders.get(held.ring) }];
  });
}
