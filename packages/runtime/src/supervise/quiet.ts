import { sum } from "@ringstage/base";
import { Counter, type Meter, type RingId, ThreadStat } from "#mailbox";
import type { ActorCell } from "./actor-cell.js";
import type { Parts } from "./parts.js";

/**
 * Whether there was a moment when these actors had no message, waiting sender or setup among them. Counts
 * only grow, so if all that had ended in a first pass equals all that had begun in a second, nothing was
 * under way between the two, however a message hopped about.
 */
export function areQuiet(actors: readonly ActorCell[], ...more: Meter[]): boolean {
  const meters = [...actors.map(({ route }) => route.meter), ...more];
  const ended = sum(meters, (meter) => meter.ended);
  // In this order: a waiting send is counted until its message is in the ring.
  if (
    sum(meters, (meter) => meter.total(Counter.Incoming)) > 0 ||
    sum(meters, (meter) => meter.claimed) !== ended
  )
    return false;
  return actors.every(({ workers }) => workers.every(({ state }) => state !== "starting"));
}

type Deps = Parts<"status" | "rings" | "inboxes" | "registry" | "offloads"> & {
  starter: { starting: number };
};

/** Tells whether the whole system is at rest, without stopping any thread. */
export class Quiet {
  readonly #inboxes: Meter;
  /** The count of sends when it was last found quiet. A drain asks again after each of thousands of stops. */
  #sends = -1;
  /** The actor that was busy last time, and most likely still is. */
  #busy: ActorCell | undefined;

  constructor(readonly deps: Deps) {
    this.#inboxes = deps.rings.meter(deps.inboxes);
  }

  /** After a check that failed: the rings whose traffic could make the next one pass. */
  get busyRings(): RingId[] {
    const { registry, inboxes } = this.deps;
    return this.#busy?.rings ?? [...inboxes, ...[...registry.actors.values()].flatMap(({ rings }) => rings)];
  }

  check(): boolean {
    const { status, registry, starter, offloads } = this.deps;
    if (offloads.size > 0) return false;
    const sends = status.total(ThreadStat.Sends);
    if (sends === this.#sends && starter.starting === 0) return true;
    if (this.#busy !== undefined && registry.find(this.#busy.id) && !areQuiet([this.#busy])) return false;
    const actors = [...registry.actors.values()];
    this.#busy = actors.find((actor) => !areQuiet([actor]));
    if (this.#busy !== undefined) return false;
    if (!areQuiet(actors, this.#inboxes)) return false;
    this.#sends = sends;
    return true;
  }
}
