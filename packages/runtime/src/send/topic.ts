import { inspect } from "node:util";
import { RingstageError, randomId } from "@ringstage/base";
import { Pair, type Payload } from "@ringstage/queue/memory";
import type { Id, Subscription, Topic } from "#api";
import { Counter, letterHead, MAIN, Miss, Notice, Producer, type Shared, type TopicAddress } from "#mailbox";
import { Phase } from "#policy";
import type { Caller } from "./caller.js";
import type { LaneWriter } from "./lane-writer.js";
import { type PendingSend, pendingSend } from "./pending-send.js";
import { type RefDeps, subscriberId } from "./ref.js";
import type { Route } from "./route.js";
import { Sink } from "./sink.js";
import type { Target } from "./target.js";

export type TopicDeps = RefDeps & Shared<"systemId" | "addresses" | "values" | "metadata">;

/** Publishes to this thread's copy of a topic's list of subscribers. */
class Fanout implements Target {
  readonly name = "the topic's subscribers";

  #version = -1;
  #open = true;
  #routes = new Set<Route>();
  /** Subscribers that have left, while what they were told may still matter to a flush. */
  #former: Route[] = [];

  constructor(
    readonly deps: TopicDeps,
    readonly id: Id,
  ) {}

  get found(): boolean {
    return this.#refresh();
  }

  /** False once the topic is closed. */
  #refresh(): boolean {
    const { addresses } = this.deps;
    if (addresses.version(this.id.slot) === this.#version || !this.#open) return this.#open;
    this.#version = addresses.versionBeforeRead(this.id.slot);
    const address = addresses.lookUp<TopicAddress>(this.id);
    this.#open = address !== undefined;
    // Publishes that are waiting still go to those who were subscribed at the close.
    if (address === undefined) return false;
    const { subscribers } = address;
    const routes = Array.from({ length: subscribers.length / 2 }, (_, i) =>
      this.deps.routes.to({ slot: subscribers[i * 2], generation: subscribers[i * 2 + 1] }),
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

  offer(sender: Caller, message: unknown): "ok" | "closed" | PendingSend[] {
    if (!this.admits(sender)) return "closed";
    const sends: PendingSend[] = [];
    let value: Payload | undefined;
    let clear = true;
    const { values } = this.deps;
    for (const route of this.#routes) {
      if (!route.admits(sender.worker)) continue;
      const routingKey = route.routingKeyOf(message);
      if (route.format === values) value ??= route.encode(message, sender);
      const payload = route.format === values ? (value as Payload) : route.encode(message);
      const lane = route.laneAt(routingKey);
      sends.push(pendingSend(lane, routingKey, payload));
      clear &&= lane.clear() && !lane.replaced;
    }
    // A bad message is refused whether or not anyone is listening.
    if (sends.length === 0) values.encode(message, sender);
    if (!this.#mayGoOn(sends.length, this.#routes.size)) return "closed";
    const result = clear ? Producer.sendToAll(sends) : Miss.Full;
    if (result === true) return "ok";
    return sends.some(({ lane }) => lane.outdated) ? this.offer(sender, message) : sends;
  }

  /** A subscriber that was stopped while the publish waited gets a dead letter in place of its copy. */
  tryNow(sends: readonly PendingSend[]): boolean {
    const owed = sends.filter(({ node }) => node !== undefined);
    const open = owed.filter(({ lane }) => isOpen(lane));
    if (!this.#mayGoOn(open.length, owed.length)) throw this.closed();
    // A mailbox that has closed just now wakes its lanes, and is found closed at the next attempt.
    if (Producer.sendToAll(open) !== true) return false;
    if (open.length < owed.length) for (const send of owed) if (!open.includes(send)) this.#deadLetter(send);
    return true;
  }

  /** One subscriber's stop does not fail a publish to the others. A publish that would reach none is refused, as is one that a drain would split. */
  #mayGoOn(reached: number, subscribers: number): boolean {
    return reached === subscribers || (reached > 0 && !this.deps.status.closing);
  }

  #deadLetter({ lane: { route }, payload }: PendingSend): void {
    const { systemId, senderId, threadSlot, metadata, status, inboxWriter, log } = this.deps;
    const to = { id: route.id, name: route.name, schema: route.address?.schema };
    const id = `${systemId}-${route.id.generation}-late-${randomId()}`;
    const letter = new Pair(payload, metadata.encode(letterHead({ id, to, senderId, reason: "stopped" })));
    route.usedSupervisor = true;
    status.addLetters(threadSlot, 1, letter.length * 4);
    if (inboxWriter.send(MAIN, Notice.Letter, senderId, letter)) return;
    status.addLetters(threadSlot, -1, -letter.length * 4);
    log().error(
      { actor: route.name },
      "shared memory is spent, so a stopped subscriber's copy has no dead letter",
    );
  }

  /** False for a subscriber that has unsubscribed. One that has stopped still needs its dead letter. */
  needs(lane: LaneWriter): boolean {
    this.#refresh();
    return this.#routes.has(lane.route) || lane.route.phase >= Phase.Closed;
  }

  admits(sender: Caller): boolean {
    return this.#refresh() && this.deps.callers.admits(sender.worker);
  }

  closed(): RingstageError {
    const whyOpen = this.deps.status.draining ? "system is draining" : "topic's subscribers are stopping";
    const why = this.#open ? whyOpen : "topic is closed";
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

/** A closed ring counts as open if a scale has replaced it, but not once the actor has stopped. */
function isOpen(lane: LaneWriter): boolean {
  const { phase } = lane.route;
  return phase === Phase.Open || (phase !== Phase.Stopped && (lane.outdated || lane.look()));
}

function mattersToFlush({ used, meter, usedSupervisor }: Route): boolean {
  const unsettled = usedSupervisor || used.some((lane) => !lane.isSettledUpTo(lane.checkpoint()));
  return unsettled || (!meter.superseded && meter.total(Counter.Dead) > 0);
}

export class TopicRef extends Sink implements Topic<unknown> {
  readonly #deps: TopicDeps;
  readonly #id: Id;

  constructor(deps: TopicDeps, sender: Caller, id: Id) {
    const fanout = deps.routes.recall(id, () => new Fanout(deps, id));
    super(deps, sender, fanout);
    this.#deps = deps;
    this.#id = id;
  }

  async subscribe(subscriber: unknown): Promise<Subscription> {
    const { supervisor, routes } = this.#deps;
    const subscription = await supervisor.subscribe(this.#id, subscriberId(routes, subscriber));
    return { unsubscribe: () => supervisor.unsubscribe(this.#id, subscription) };
  }

  close(): Promise<void> {
    return this.#deps.supervisor.closeTopic(this.#id);
  }

  [inspect.custom](): string {
    return "Topic";
  }
}
