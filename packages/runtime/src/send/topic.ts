import { inspect } from "node:util";
import { invalidOption, type Payload, RingstageError, show } from "#queue";
import type { Id } from "../contract/control.js";
import type { Subscription, Topic } from "../contract/ref.js";
import type { TopicAddress } from "../mailbox/address.js";
import { Phase } from "../mailbox/status.js";
import { Tally } from "../mailbox/tally.js";
import type { Lane } from "./lane.js";
import type { Outbox } from "./outbox.js";
import { offerAll, type Part, partFor } from "./parts.js";
import { ActorRef } from "./ref.js";
import type { Route } from "./route.js";
import type { Sender } from "./sender.js";
import { Sink, type Target } from "./sink.js";

/** This thread's copy of a topic's subscribers. */
class Fanout implements Target {
  readonly name = "the topic's subscribers";
  readonly #outbox: Outbox;
  #version = -1;
  #open = true;
  #routes = new Set<Route>();
  /** Subscribers that have left, while what they were told may still matter to a flush. */
  #former: Route[] = [];

  constructor(
    outbox: Outbox,
    readonly id: Id,
  ) {
    this.#outbox = outbox;
  }

  get found(): boolean {
    return this.#refresh();
  }

  /** False once the topic is closed. */
  #refresh(): boolean {
    const { site } = this.#outbox;
    if (site.bulletin.version(this.id.slot) === this.#version || !this.#open) return this.#open;
    this.#version = site.bulletin.versionBeforeRead(this.id.slot);
    const address = site.lookUp<TopicAddress>(this.id);
    this.#open = address !== undefined;
    // Publishes that are waiting still go to those who were subscribed at the close.
    if (address === undefined) return false;
    const { subscribers } = address;
    const routes = Array.from({ length: subscribers.length / 2 }, (_, i) =>
      this.#outbox.routeTo({ slot: subscribers[i * 2], generation: subscribers[i * 2 + 1] }),
    );
    // Lanes that can refuse come first, so that no message is dropped for a publish that then has to wait.
    const drops = ({ address }: Route): number => Number(address?.overflow.startsWith("drop"));
    routes.sort((a, b) => drops(a) - drops(b));
    const earlier = [...this.#former, ...this.#routes];
    this.#routes = new Set(routes.filter((route) => route.found));
    this.#former = earlier.filter((route) => !this.#routes.has(route) && mattersToFlush(route));
    return true;
  }

  offer(sender: Sender, message: unknown): "ok" | "closed" | Part[] {
    if (!this.admits(sender)) return "closed";
    const parts: Part[] = [];
    let value: Payload | undefined;
    let clear = true;
    const { values } = this.#outbox.site;
    for (const route of this.#routes) {
      if (route.phase !== Phase.Open) continue;
      const place = route.placeOf(message);
      if (route.format === values) value ??= this.#outbox.annotate(values.encode(message, sender));
      const part = partFor(
        route,
        place,
        route.format === values ? (value as Payload) : this.#outbox.annotate(route.format.encode(message)),
      );
      parts.push(part);
      clear &&= part.lane.clear() && !part.lane.retired;
    }
    // A bad message is refused whether or not anyone is listening.
    if (parts.length === 0) values.encode(message, sender);
    if (clear && offerAll(this.#outbox, parts, this.#outbox.tellMark) !== undefined) return "ok";
    return parts.some(({ lane }) => lane.outdated) ? this.offer(sender, message) : parts;
  }

  retry(parts: readonly Part[]): boolean {
    const needed = parts.filter(({ lane }) => this.needs(lane));
    return offerAll(this.#outbox, needed, this.#outbox.tellMark) !== undefined;
  }

  needs(lane: Lane): boolean {
    this.#refresh();
    return this.#routes.has(lane.route);
  }

  admits(sender: Sender): boolean {
    return this.#refresh() && this.#outbox.admits(sender.owner);
  }

  closed(): RingstageError {
    return new RingstageError(
      "ERR_CLOSED",
      `The ${this.#open ? "system is draining" : "topic is closed"}, and did not accept the message`,
    );
  }

  countRefusal(): void {
    for (const route of this.#routes) route.countRefusal();
  }

  routes(flushing: boolean): Route[] {
    this.#refresh();
    return flushing ? [...this.#routes, ...this.#former] : [...this.#routes];
  }
}

function mattersToFlush({ used, meter, detoured }: Route): boolean {
  const unsettled = detoured || used.some((lane) => !lane.isSettledUpTo(lane.mark()));
  return unsettled || (!meter.superseded && meter.total(Tally.Dead) > 0);
}

/** The id of a ref that may subscribe to a topic of this system. */
export function subscriberId(outbox: Outbox, subscriber: unknown): Id {
  if (subscriber instanceof ActorRef) {
    const { sender, id } = Sink.inside(subscriber);
    if (sender.outbox === outbox) return id;
  }
  throw invalidOption(`A subscriber must be a ref from the topic's own system, not ${show(subscriber)}`);
}

export class TopicRef extends Sink implements Topic<unknown> {
  constructor(sender: Sender, id: Id) {
    super(
      sender,
      sender.outbox.recall(id, () => new Fanout(sender.outbox, id)),
    );
  }

  async subscribe(subscriber: unknown): Promise<Subscription> {
    const { sender, id } = Sink.inside(this);
    const { supervisor } = sender.outbox;
    const subscription = await supervisor.subscribe(id, subscriberId(sender.outbox, subscriber));
    return { unsubscribe: () => supervisor.unsubscribe(id, subscription) };
  }

  close(): Promise<void> {
    const { sender, id } = Sink.inside(this);
    return sender.outbox.supervisor.closeTopic(id);
  }

  [inspect.custom](): string {
    return "Topic";
  }
}
