import { inspect } from "node:util";
import { checkWait, Miss, type Payload, RingstageError, show, type Wait } from "#queue";
import type { Id } from "../contract/control.js";
import type { ActorState, Ref, Stats } from "../contract/ref.js";
import { deadlineMs } from "../contract/settings.js";
import { dropped, halted } from "../settle/errors.js";
import { Ask } from "./asks.js";
import { assertNoCycle } from "./call-chain.js";
import { SHED } from "./lane.js";
import { assertCanWait, keep, offerAll, type Part } from "./parts.js";
import type { Route } from "./route.js";
import type { Sender } from "./sender.js";
import { Sink, type Target } from "./sink.js";
import { Waiting } from "./waiting.js";

class ActorTarget implements Target {
  constructor(readonly route: Route) {}

  get id(): Id {
    return this.route.id;
  }

  get name(): string {
    return show(this.route.name);
  }

  offer(sender: Sender, message: unknown): "ok" | "dropped" | "closed" | Part[] {
    const { route } = this;
    if (!route.admits(sender.owner)) return "closed";
    const lane = route.laneFor(message);
    const payload = route.format.encode(message, sender);
    const record = lane.offer(payload, route.outbox.tellMark);
    if (record > 0) return "ok";
    return record === Miss.Full ? [{ lane, payload }] : record === SHED ? "dropped" : "closed";
  }

  retry(parts: readonly Part[]): boolean {
    const records = offerAll(this.route.outbox, parts, this.route.outbox.tellMark);
    if (records?.[0] === Miss.Closed) throw this.closed();
    return records !== undefined;
  }

  admits(sender: Sender): boolean {
    return this.route.admits(sender.owner);
  }

  closed(): RingstageError {
    return this.route.closed();
  }

  countRefusal(): void {
    this.route.countRefusal();
  }

  routes(): Route[] {
    return [this.route];
  }
}

export class ActorRef extends Sink implements Ref<unknown> {
  readonly #sender: Sender;
  readonly #route: Route;

  constructor(sender: Sender, route: Route) {
    super(sender, new ActorTarget(route));
    this.#sender = sender;
    this.#route = route;
  }

  get name(): string {
    return this.#route.name;
  }

  get state(): ActorState {
    return this.#route.state;
  }

  ask(message: unknown, wait?: Wait): Promise<unknown> {
    const sender = this.#sender;
    const route = this.#route;
    const { site, current, loop, inbox, sweeper } = route.outbox;
    let ask: Ask | undefined;
    try {
      checkWait(wait);
      if (!route.admits(sender.owner)) throw route.closed();
      if (route.halted) throw halted(route.name);
      const lane = route.laneFor(message);
      if (current.record !== 0) assertNoCycle(site, current.record, lane);
      const payload = route.format.encode(message, sender);
      ask = new Ask(sender, lane, wait);
      const record = lane.offer(payload, ask);
      if (record === Miss.Full) this.#askLater(ask, payload);
      else this.#placed(ask, record);
      loop.wake(inbox);
      sweeper.start();
      return ask.promise;
    } catch (error) {
      route.countRefusal();
      ask?.fail(error);
      return ask?.promise ?? Promise.reject(error);
    }
  }

  #placed(ask: Ask, record: number): void {
    if (record === Miss.Closed) throw this.#route.closed();
    ask.waiting = undefined;
    ask.record = record;
    ask.serial = ask.lane.tail.serial;
    if (record === SHED) ask.fail(dropped(this.name));
  }

  #askLater(ask: Ask, payload: Payload): void {
    const { outbox, owner } = this.#sender;
    const { parts, bytes } = keep([{ lane: ask.lane, payload }]);
    assertCanWait(outbox, parts, false);
    ask.waiting = new Waiting(outbox, owner, {
      lanes: [ask.lane],
      bytes,
      attempt: () => {
        const records = offerAll(outbox, parts, ask);
        if (records !== undefined) this.#placed(ask, records[0]);
        return records !== undefined;
      },
      resolve: () => {},
      reject: (reason) => {
        this.#route.countRefusal();
        ask.fail(reason);
      },
    });
  }

  stats(): Stats {
    return this.#route.stats();
  }

  async resume(): Promise<void> {
    if (this.state === "stopped")
      throw new RingstageError("ERR_CLOSED", `${show(this.name)} has stopped; spawn it again`);
    await this.#route.outbox.supervisor.resume(this.#route.id);
  }

  async stop(options?: { timeoutMs?: number }): Promise<Stats> {
    const { outbox, id } = this.#route;
    const stopped = outbox.supervisor.stop(id, deadlineMs(options));
    // A stop waits for the actor's handlers and its children, so neither can wait for the stop.
    const caller = outbox.current.owner ?? this.#sender.owner;
    if (caller?.id.generation === id.generation || caller?.parent?.generation === id.generation)
      return this.stats();
    return (await stopped) ?? this.stats();
  }

  [inspect.custom](): string {
    return `Ref(${show(this.name)}, ${this.state})`;
  }
}
