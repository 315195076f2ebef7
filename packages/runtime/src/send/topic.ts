import { inspect } from "node:util";
import { invalidOption, RingstageError, randomId, show } from "@ringstage/base";
import { Pair, type Payload } from "@ringstage/queue/memory";
import { Miss } from "@ringstage/queue/ring";
import type { Id } from "../api/control.js";
import type { Subscription, Topic } from "../api/ref.js";
import type { TopicAddress } from "../mailbox/address.js";
import { Notice } from "../mailbox/post.js";
import { MAIN } from "../mailbox/site.js";
import { Phase } from "../mailbox/status.js";
import { Tally } from "../mailbox/tally.js";
import { letterHead } from "../settle/letter.js";
import type { Lane } from "./lane.js";
import type { Outbox } from "./outbox.js";
import { offerAll, type Part, partIn } from "./parts.js";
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
    const drops = ({ address }: Route): number => Number(address?.overflow.startsWith("drop") === true);
    routes.sort((a, b) => drops(a) - drops(b));
    const earlier = [...this.#former, ...this.#routes];
    this.#routes = new Set(routes);
    this.#former = earlier.filter(
      (route) => route.found && !this.#routes.has(route) && mattersToFlush(route),
    );
    return true;
  }

  offer(sender: Sender, message: unknown): "ok" | "closed" | Part[] {
    if (!this.admits(sender)) return "closed";
    const parts: Part[] = [];
    let value: Payload | undefined;
    let clear = true;
    const { values } = this.#outbox.site;
    for (const route of this.#routes) {
      if (!route.admits(sender.owner)) continue;
      const place = route.placeOf(message);
      if (route.format === values) value ??= this.#outbox.annotate(values.encode(message, sender));
      const payload =
        route.format === values ? (value as Payload) : this.#outbox.annotate(route.format.encode(message));
      const lane = route.laneAt(place);
      parts.push(partIn(lane, place, payload));
      clear &&= lane.clear() && !lane.retired;
    }
    // A bad message is refused whether or not anyone is listening.
    if (parts.length === 0) values.encode(message, sender);
    if (!this.#mayGoOn(parts.length, this.#routes.size)) return "closed";
    const result = clear ? offerAll(this.#outbox, parts) : Miss.Full;
    if (result === true) return "ok";
    return parts.some(({ lane }) => lane.outdated) ? this.offer(sender, message) : parts;
  }

  /** A subscriber that was stopped while the publish waited gets a dead letter in place of its copy. */
  attempt(parts: readonly Part[]): boolean {
    const owed = parts.filter(({ link }) => link !== undefined);
    const open = owed.filter(({ lane }) => isOpen(lane));
    if (!this.#mayGoOn(open.length, owed.length)) throw this.closed();
    // A mailbox that has closed just now wakes its lanes, and is found closed at the next attempt.
    if (offerAll(this.#outbox, open) !== true) return false;
    if (open.length < owed.length) for (const part of owed) if (!open.includes(part)) this.#deadLetter(part);
    return true;
  }

  /** One subscriber's stop does not fail a publish to the others. A publish that would reach none is refused, as is one that a drain would split. */
  #mayGoOn(reached: number, subscribers: number): boolean {
    return reached === subscribers || (reached > 0 && !this.#outbox.site.status.closing);
  }

  #deadLetter({ lane: { route }, payload }: Part): void {
    const { site, post } = this.#outbox;
    const to = { id: route.id, name: route.name, schema: route.address?.schema };
    const id = `${site.handle.id}-${route.id.generation}-late-${randomId()}`;
    const head = letterHead({ id, to, origin: site.origin, reason: "stopped" });
    const letter = new Pair(payload, site.notes.encode(head));
    route.detoured = true;
    site.status.addLetters(site.seat, 1, letter.length * 4);
    if (post.send(MAIN, Notice.Letter, 0, letter)) return;
    site.status.addLetters(site.seat, -1, -letter.length * 4);
    site
      .log()
      .error(
        { actor: route.name },
        "shared memory is spent, so a stopped subscriber's copy has no dead letter",
      );
  }

  /** A subscriber that has stopped has left the topic too, but the publish still has to answer for it. */
  needs(lane: Lane): boolean {
    this.#refresh();
    return this.#routes.has(lane.route) || lane.route.phase >= Phase.Closed;
  }

  admits(sender: Sender): boolean {
    return this.#refresh() && this.#outbox.admits(sender.owner);
  }

  closed(): RingstageError {
    const { draining } = this.#outbox.site.status;
    const why = !this.#open
      ? "topic is closed"
      : draining
        ? "system is draining"
        : "topic's subscribers are stopping";
    return new RingstageError("ERR_CLOSED", `The ${why}, so the message was not accepted`);
  }

  refused(): void {
    for (const route of this.#routes) route.countRefusal();
  }

  routes(flushing: boolean): Route[] {
    this.#refresh();
    const routes = [...this.#routes].filter(({ found }) => found);
    return flushing ? [...routes, ...this.#former] : routes;
  }
}

/** A route is outdated after a stop as it is after a scale, but no new lane follows. */
function isOpen({ route: { phase }, outdated, tail }: Lane): boolean {
  return phase === Phase.Open || (phase !== Phase.Stopped && (outdated || tail.find()));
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
