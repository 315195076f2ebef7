import { isPending, RingstageError, ringOf, State, show, stateOf } from "#queue";
import { consumersOf, type MailboxAddress } from "../mailbox/address.js";
import { Asker, Envelope } from "../mailbox/envelope.js";
import type { Site } from "../mailbox/site.js";
import { RingFact } from "../mailbox/status.js";
import type { Lane } from "./lane.js";
import type { Outbox } from "./outbox.js";
import { groupOf } from "./owner.js";
import { lacksRoom, type Part } from "./parts.js";

/** Longer chains are left to the sweeper, so that each ask in a deep one stays cheap. */
const MAX_LINKS = 32;

export function deadlock(names: readonly string[]): RingstageError {
  const path = names.map((name) => show(name)).join(" -> ");
  return new RingstageError(
    "ERR_DEADLOCK",
    `Deadlock: ${path}. Each waits for the next; let one of them go on without waiting`,
  );
}

/**
 * Throws if every handler that could take an ask to `lane` is itself waiting for that ask. The chain is
 * read from the envelopes: `record` is the message being handled, and each ask names the one that caused it.
 */
export function assertNoCycle(site: Site, record: number, lane: Lane): void {
  const { arena, status } = site;
  const { words } = arena;
  const address = lane.route.address as MailboxAddress;
  let free = consumersOf(address, lane.partition).length * address.concurrency;
  const rings: number[] = [];
  for (let at = record; rings.length < MAX_LINKS; ) {
    rings.push(ringOf(arena, at));
    const ring = rings[rings.length - 1];
    const isTarget =
      status.fact(ring, RingFact.Owner) === lane.route.id.slot &&
      status.fact(ring, RingFact.Partition) === lane.partition;
    if (isTarget && --free === 0) {
      const names = rings
        .reverse()
        .map((ring) => site.entry<MailboxAddress>(status.fact(ring, RingFact.Owner))?.name ?? "?");
      throw deadlock([...names, lane.route.name]);
    }
    const cause = { record: words[at + Envelope.Cause], serial: words[at + Envelope.CauseSerial] };
    if (cause.record === 0 || words[at + Envelope.Ask] <= Asker.None) return;
    if (!isPending(arena, cause) || stateOf(words[cause.record]) !== State.Running) return;
    at = cause.record;
  }
}

/** Refuses a wait that only the waiter itself could end. With `blocking`, that is the whole thread. */
export function assertCanWait(outbox: Outbox, parts: readonly Part[], blocking: boolean): void {
  const { owner } = outbox.current;
  for (const part of parts) {
    const { route, partition } = part.lane;
    const address = route.address as MailboxAddress;
    const consumers = consumersOf(address, partition);
    const sameThread =
      (blocking && outbox.site.inline) || (consumers.length === 1 && consumers[0] === outbox.site.seat);
    if (!sameThread || !lacksRoom(part)) continue;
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
