import { RingstageError } from "@ringstage/base";
import type { Id } from "#api";
import type { Rings } from "#mailbox";
import { Phase } from "#policy";
import type { ActorCell } from "./actor-cell.js";
import type { Registry } from "./registry.js";

interface Subscribers {
  readonly id: Id;
  /** An actor gets one copy for as long as it has any subscription. */
  readonly actors: Map<ActorCell, Set<number>>;
  readonly subscriptions: Map<number, ActorCell>;
}

/** Who subscribes to what. Publishers read each list from the address table, and never come here. */
export class Topics {
  readonly #topics = new Map<number, Subscribers>();
  readonly #ofActor = new Map<ActorCell, Set<Subscribers>>();
  #lastSubscription = 0;

  constructor(
    private readonly registry: Registry,
    readonly rings: Rings,
  ) {}

  create(subscribers: Id[]): Id {
    const actors = subscribers.map((id) => this.#running(id));
    const topic: Subscribers = { id: this.registry.newId(), actors: new Map(), subscriptions: new Map() };
    this.#topics.set(topic.id.generation, topic);
    for (const actor of actors) this.#add(topic, actor);
    this.#writeAddress(topic);
    return topic.id;
  }

  subscribe(id: Id, subscriber: Id): number {
    const topic = this.#topics.get(id.generation);
    if (topic === undefined) throw new RingstageError("ERR_CLOSED", "The topic is closed; make a new one");
    const subscription = this.#add(topic, this.#running(subscriber));
    this.#writeAddress(topic);
    return subscription;
  }

  unsubscribe(id: Id, subscription: number): void {
    const topic = this.#topics.get(id.generation);
    const actor = topic?.subscriptions.get(subscription);
    if (topic === undefined || actor === undefined) return;
    topic.subscriptions.delete(subscription);
    topic.actors.get(actor)?.delete(subscription);
    if (topic.actors.get(actor)?.size === 0) this.#remove(topic, actor);
  }

  close(id: Id): void {
    const topic = this.#topics.get(id.generation);
    if (topic === undefined) return;
    this.#topics.delete(id.generation);
    for (const actor of topic.actors.keys()) this.#ofActor.get(actor)?.delete(topic);
    this.registry.freeId(id);
  }

  subscribersOf(generation: number): ReadonlyMap<ActorCell, unknown> | undefined {
    return this.#topics.get(generation)?.actors;
  }

  /** Takes a stopped actor out of every topic. */
  forget(actor: ActorCell): void {
    for (const topic of this.#ofActor.get(actor) ?? []) this.#remove(topic, actor);
    this.#ofActor.delete(actor);
  }

  #running(id: Id): ActorCell {
    const actor = this.registry.find(id);
    if (actor?.phase === Phase.Open) return actor;
    throw new RingstageError("ERR_CLOSED", "An actor that is stopping or has stopped cannot subscribe");
  }

  #add(topic: Subscribers, actor: ActorCell): number {
    const subscription = ++this.#lastSubscription;
    topic.actors.getOrInsert(actor, new Set()).add(subscription);
    topic.subscriptions.set(subscription, actor);
    this.#ofActor.getOrInsert(actor, new Set()).add(topic);
    return subscription;
  }

  #remove(topic: Subscribers, actor: ActorCell): void {
    for (const subscription of topic.actors.get(actor) ?? []) topic.subscriptions.delete(subscription);
    topic.actors.delete(actor);
    this.#ofActor.get(actor)?.delete(topic);
    this.#writeAddress(topic);
    // A publish that waits for room in this mailbox no longer needs it.
    this.rings.wake(actor.rings);
  }

  #writeAddress({ id, actors }: Subscribers): void {
    const subscribers = Int32Array.from(
      actors.keys().flatMap((actor) => [actor.id.slot, actor.id.generation]),
    );
    this.registry.setAddress(id, { generation: id.generation, subscribers });
  }
}
