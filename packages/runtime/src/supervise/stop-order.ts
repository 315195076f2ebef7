import type { StopNeeds } from "#api";
import type { TimeLeft } from "#schedule";
import type { ActorCell } from "./actor-cell.js";
import type { Parts } from "./parts.js";
import type { Thread } from "./thread.js";

/**
 * Divides actors that are to stop into rounds, each of which stops together. An actor outlasts the stop hooks that
 * could send to it: those of its children, and of newer actors that have its ref. Actors with no hook stop last.
 */
export class StopOrder {
  /** By generation, with the workers of each actor taken together. */
  readonly #needs = new Map<number, { hasHook: boolean; knows: Set<number> }>();

  constructor(
    readonly deps: Parts<"topics" | "changes">,
    readonly timeLeft: TimeLeft,
  ) {}

  /** `actors` are oldest first. Past the deadline there is no time for turns, and the round is all of them. */
  async nextRound(actors: readonly ActorCell[]): Promise<readonly ActorCell[]> {
    if (actors.length < 2 || this.timeLeft() <= 0) return actors;
    if (!(await this.deps.changes.inTime(this.#learn(actors), this.timeLeft))) return actors;
    const wanted = new Set<number>();
    const round = actors.toReversed().filter((actor) => {
      const hasHook = this.#needs.get(actor.id.generation)?.hasHook === true;
      const waits = wanted.has(actor.id.generation);
      // An actor that a hook may still send to may itself send the message on.
      if (hasHook || waits) this.#addReceivers(wanted, actor);
      return hasHook && !waits;
    });
    return round.length > 0 ? round : actors;
  }

  #addReceivers(wanted: Set<number>, actor: ActorCell): void {
    const { id, parent } = actor;
    if (parent !== undefined) wanted.add(parent.actor.id.generation);
    const senders = [id.generation];
    for (const sender of senders) {
      for (const generation of this.#needs.get(sender)?.knows ?? []) {
        const subscribers = this.deps.topics.subscribersOf(generation);
        // Skip a topic that the actor itself is in. Its members would have to stop one at a time, and gain nothing by it.
        if (wanted.has(generation) || subscribers?.has(actor)) continue;
        wanted.add(generation);
        for (const receiver of subscribers?.keys().map((each) => each.id.generation) ?? [generation]) {
          wanted.add(receiver);
          // The round has already passed the newer actors, so follow their refs here. Skip one that has this actor's ref:
          // it is a hub, and following it would make all its members stop one at a time.
          const needs = receiver > id.generation ? this.#needs.get(receiver) : undefined;
          if (needs?.hasHook === false && !needs.knows.has(id.generation)) senders.push(receiver);
        }
      }
    }
  }

  async #learn(actors: readonly ActorCell[]): Promise<void> {
    const byThread = new Map<Thread, number[]>();
    for (const { id, workers } of actors) {
      if (this.#needs.has(id.generation)) continue;
      this.#needs.set(id.generation, { hasHook: false, knows: new Set() });
      for (const { thread } of workers) byThread.getOrInsert(thread, []).push(id.generation);
    }
    const answers = [...byThread].map(([{ host }, generations]) =>
      host?.describe(generations).catch((): StopNeeds[] => []),
    );
    const described = (await Promise.all(answers)).flatMap((needs) => needs ?? []);
    for (const { generation, hasHook, knows } of described) {
      const needs = this.#needs.get(generation);
      if (needs !== undefined) needs.hasHook ||= hasHook;
      for (const known of knows) needs?.knows.add(known);
    }
  }
}
