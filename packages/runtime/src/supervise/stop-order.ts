import type { StopNeeds } from "../contract/control.js";
import { awaitUnless } from "../schedule/until.js";
import type { Supervised } from "./actor.js";
import type { Thread } from "./thread.js";
import type { Topics } from "./topics.js";

/**
 * Divides actors that are to stop into rounds, each of which stops together. An actor outlasts the stop hooks that
 * could send to it: those of its children, and of newer actors that have its ref. One with no hook outlasts them all.
 */
export class StopOrder {
  /** By generation, with the workers of each actor taken together. */
  readonly #needs = new Map<number, { hasHook: boolean; knows: number[] }>();

  constructor(
    readonly topics: Topics,
    readonly late: () => boolean,
  ) {}

  /** `actors` are oldest first. Past the deadline there is no time for turns, and the round is all of them. */
  async nextRound(actors: readonly Supervised[]): Promise<readonly Supervised[]> {
    if (actors.length < 2 || this.late() || !(await awaitUnless(this.#learn(actors), this.late)))
      return actors;
    const wanted = new Set<number>();
    const round = actors.toReversed().filter((actor) => {
      const { hasHook = false, knows = [] } = this.#needs.get(actor.id.generation) ?? {};
      const waits = wanted.has(actor.id.generation);
      // One that may yet be sent something may pass it on.
      if (hasHook || waits) this.#addReceivers(wanted, actor, knows);
      return hasHook && !waits;
    });
    return round.length > 0 ? round : actors;
  }

  #addReceivers(wanted: Set<number>, actor: Supervised, knows: readonly number[]): void {
    if (actor.parent !== undefined) wanted.add(actor.parent.actor.id.generation);
    for (const generation of knows) {
      const subscribers = this.topics.subscribersOf(generation);
      // The members of a topic would all have to take turns, and a publish to one that has stopped is refused anyway.
      if (wanted.has(generation) || subscribers?.has(actor)) continue;
      wanted.add(generation);
      for (const { id } of subscribers?.keys() ?? []) wanted.add(id.generation);
    }
  }

  async #learn(actors: readonly Supervised[]): Promise<void> {
    const byThread = new Map<Thread, number[]>();
    for (const { id, instances } of actors) {
      if (this.#needs.has(id.generation)) continue;
      this.#needs.set(id.generation, { hasHook: false, knows: [] });
      for (const { thread } of instances) {
        if (!byThread.has(thread)) byThread.set(thread, []);
        byThread.get(thread)?.push(id.generation);
      }
    }
    const answers = [...byThread].map(([{ host }, generations]) =>
      host?.describe(generations).catch((): StopNeeds[] => []),
    );
    for (const { generation, hasHook, knows } of (await Promise.all(answers)).flatMap(
      (needs) => needs ?? [],
    )) {
      const known = this.#needs.get(generation);
      this.#needs.set(generation, {
        hasHook: hasHook || !!known?.hasHook,
        knows: knows.concat(known?.knows ?? []),
      });
    }
  }
}
