import { deferred, RingstageError, show } from "@ringstage/base";
import { Tally } from "../mailbox/tally.js";
import type { Lane } from "./lane.js";
import { partIn } from "./parts.js";
import type { Route } from "./route.js";
import type { Sender } from "./sender.js";
import { Waiting, type WaitingCall } from "./waiting.js";

/** Waits in a lane until the call's attempt is true. */
export function waitAt(sender: Sender, lane: Lane, call: WaitingCall, signal?: AbortSignal): Promise<void> {
  const { promise, resolve, reject } = deferred<void>();
  if (signal?.aborted) return Promise.reject(signal.reason);
  new Waiting(sender, call, [partIn(lane)], resolve, reject, signal && { signal });
  return promise;
}

/** Resolves when all that this thread has told the actor was handled, and rejects if any is a dead letter. */
export async function flush(sender: Sender, route: Route, signal: AbortSignal | undefined): Promise<void> {
  // A scale moves waiting tells to lanes that we had not marked.
  for (let address: unknown = null; address !== route.address; route.refresh()) {
    address = route.address;
    await Promise.all(route.used.map((lane) => settled(sender, lane, signal)));
  }
  if (!route.detoured && !route.meter.superseded && route.meter.total(Tally.Dead) === 0) return;
  const letters = await undelivered(sender, route, signal);
  if (letters === 0) return;
  throw new RingstageError(
    "ERR_UNDELIVERED",
    `${letters} of the messages that this thread told ${show(route.name)} are dead letters; replay or discard them`,
  );
}

/** Asks the supervisor. Mail in its custody may make that a long wait, so it is one that deadlock detection can see. */
async function undelivered(sender: Sender, route: Route, signal: AbortSignal | undefined): Promise<number> {
  const { site, loop, supervisor } = sender.outbox;
  const letters = supervisor.undelivered(route.id, site.origin);
  if (!route.detoured) return letters;
  let answered = false;
  const wake = (): void => {
    answered = true;
    loop.wake(route.annex);
  };
  letters.then(wake, wake);
  await waitAt(sender, route.annex, { watches: true, attempt: () => answered }, signal);
  return letters;
}

async function settled(sender: Sender, lane: Lane, signal: AbortSignal | undefined): Promise<void> {
  let mark = lane.mark();
  const markHere = (): boolean => {
    mark = lane.mark();
    return true;
  };
  // Tells that are still waiting for room count too, and later ones do not.
  if (!lane.clear()) await waitAt(sender, lane, { attempt: markHere }, signal);
  const isSettled = (): boolean => lane.isSettledUpTo(mark);
  if (!isSettled())
    await waitAt(sender, lane, { watches: true, attempt: isSettled, watched: () => lane.oldestTold }, signal);
}
