import { deferred, RingstageError, show } from "#queue";
import { Tally } from "../mailbox/tally.js";
import type { Lane } from "./lane.js";
import type { Route } from "./route.js";
import type { Sender } from "./sender.js";
import { Waiting } from "./waiting.js";

/** Waits in a lane until `attempt` is true. */
export function waitAt(
  sender: Sender,
  lane: Lane,
  how: "in line" | "watching",
  attempt: () => boolean,
  signal?: AbortSignal,
): Promise<void> {
  const { promise, resolve, reject } = deferred<void>();
  if (signal?.aborted) return Promise.reject(signal.reason);
  new Waiting(
    sender.outbox,
    sender.owner,
    { lanes: [lane], bytes: 0, watches: how === "watching", attempt, resolve, reject },
    { signal },
  );
  return promise;
}

/** Resolves when all that this thread has told the actor was handled, and rejects if any is a dead letter. */
export async function flush(sender: Sender, route: Route, signal: AbortSignal | undefined): Promise<void> {
  const { site, current, supervisor } = sender.outbox;
  if ((current.owner ?? sender.owner)?.id.generation === route.id.generation) {
    throw new RingstageError(
      "ERR_DEADLOCK",
      `${show(route.name)} cannot flush its own mailbox: it would wait for itself`,
    );
  }
  // A scale moves waiting tells to lanes that we had not marked.
  for (let address: unknown = null; address !== route.address; route.refresh()) {
    address = route.address;
    await Promise.all(route.used.map((lane) => settled(sender, lane, signal)));
  }
  if (!route.detoured && !route.meter.superseded && route.meter.total(Tally.Dead) === 0) return;
  const letters = await supervisor.undelivered(route.id, site.origin);
  if (letters === 0) return;
  throw new RingstageError(
    "ERR_UNDELIVERED",
    `${letters} of the messages that this thread told ${show(route.name)} are dead letters; replay or discard them`,
  );
}

async function settled(sender: Sender, lane: Lane, signal: AbortSignal | undefined): Promise<void> {
  let mark = lane.mark();
  const markHere = (): boolean => {
    mark = lane.mark();
    return true;
  };
  // Tells that are still waiting for room count too, and later ones do not.
  if (!lane.clear()) await waitAt(sender, lane, "in line", markHere, signal);
  const isSettled = (): boolean => lane.isSettledUpTo(mark);
  if (!isSettled()) await waitAt(sender, lane, "watching", isSettled, signal);
}
