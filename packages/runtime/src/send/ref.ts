import { inspect } from "node:util";
import { checkWait, integer, invalidOption, RingstageError, show, type Wait } from "@ringstage/base";
import type { ActorState, Id, Ref, Stats, SupervisorCalls } from "#api";
import { callsThrough, deadlineMs, halted, MAX_THREADS } from "#api";
import { summary } from "#log";
import { Miss, type Shared } from "#mailbox";
import { Ask, type AskDeps } from "./asks.js";
import type { Caller } from "./caller.js";
import { pendingSend } from "./pending-send.js";
import type { Route } from "./route.js";
import type { Routes } from "./routes.js";
import { SendWaiter } from "./send-waiter.js";
import { Sink, type SinkDeps } from "./sink.js";
import { ActorTarget, type DelayDeps, DelayedTarget } from "./target.js";

export type RefDeps = SinkDeps & AskDeps & DelayDeps & Shared<"log"> & { supervisor: SupervisorCalls };

export class ActorRef extends Sink implements Ref<unknown> {
  readonly #deps: RefDeps;
  readonly #sender: Caller;
  readonly #route: Route;
  #call: object | undefined;

  constructor(deps: RefDeps, sender: Caller, route: Route) {
    super(deps, sender, new ActorTarget(route));
    this.#deps = deps;
    this.#sender = sender;
    this.#route = route;
  }

  get name(): string {
    return this.#route.name;
  }

  get state(): ActorState {
    return this.#route.state;
  }

  get underPressure(): boolean {
    return this.#route.underPressure;
  }

  override tell(message: unknown, options?: Wait & { delayMs?: number }): Promise<void> {
    if (typeof options !== "object" || options === null || !("delayMs" in options))
      return super.tell(message, options);
    const { delayMs = 0, ...wait } = options;
    if (delayMs === 0) return super.tell(message, wait);
    const target = new DelayedTarget(this.#deps, this.#route, delayMs);
    return new Sink(this.#deps, this.#sender, target).tell(message, wait);
  }

  ask(message: unknown, wait?: Wait): Promise<unknown> {
    const sender = this.#sender;
    const route = this.#route;
    const deps = this.#deps;
    let ask: Ask | undefined;
    try {
      checkWait(wait);
      if (!route.admits(sender.worker)) throw route.closed();
      if (route.halted) throw halted(route.name);
      const routingKey = route.routingKeyOf(message);
      const payload = route.encode(message, sender.withBuffers);
      const lane = route.laneAt(routingKey);
      ask = new Ask(deps, sender, lane, wait);
      const record = lane.offer(payload, ask);
      if (record === Miss.Full) {
        const sends = deps.waiting.copy([pendingSend(lane, routingKey, payload)]);
        ask.waiting = new SendWaiter(deps, sender.worker, ask, sends);
      } else ask.sent(record);
      deps.loop.expect(deps.inbox);
      deps.sweeper.start();
      return ask.promise;
    } catch (error) {
      route.countRefusal();
      ask?.fail(error);
      return ask?.promise ?? Promise.reject(error);
    }
  }

  get call(): object {
    this.#call ??= callsThrough((call) => this.ask(call));
    return this.#call;
  }

  callWith(wait: Wait): object {
    return callsThrough((call) => this.ask(call, wait));
  }

  stats(): Stats {
    return this.#route.stats();
  }

  async scale(workers: number): Promise<void> {
    integer(1, MAX_THREADS)(workers, "workers");
    const { supervisor, log } = this.#deps;
    const scaled = supervisor.scale(this.#route.id, workers);
    if (!this.#isCalledFromWithin()) return scaled;
    scaled.catch((error) => log().error({ actor: this.name, error: summary(error) }, "could not scale"));
  }

  /** A stop or a scale waits for the actor's handlers and its children, so those must not wait for it in turn. */
  #isCalledFromWithin(): boolean {
    const { id } = this.#route;
    const caller = this.#deps.callers.current ?? this.#sender.worker;
    return caller?.id.generation === id.generation || caller?.parent?.generation === id.generation;
  }

  async resume(): Promise<void> {
    if (this.state === "stopped")
      throw new RingstageError("ERR_CLOSED", `${show(this.name)} has stopped; spawn it again`);
    await this.#deps.supervisor.resume(this.#route.id);
  }

  async stop(options?: { timeoutMs?: number }): Promise<Stats> {
    const stopped = this.#deps.supervisor.stop(this.#route.id, deadlineMs(options));
    return (this.#isCalledFromWithin() ? undefined : await stopped) ?? this.stats();
  }

  [inspect.custom](): string {
    return `Ref(${show(this.name)}, ${this.state})`;
  }
}

/** The id of a ref that may subscribe to a topic or stream of the system with those routes. */
export function subscriberId(routes: Routes, subscriber: unknown): Id {
  const id = subscriber instanceof ActorRef ? Sink.idIn(routes, subscriber) : undefined;
  if (id !== undefined) return id;
  throw invalidOption(`A subscriber must be a ref from the topic's own system, not ${show(subscriber)}`);
}
