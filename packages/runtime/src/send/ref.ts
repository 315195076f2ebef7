import { inspect } from "node:util";
import { checkWait, integer, RingstageError, show, type Wait } from "@ringstage/base";
import { Miss } from "@ringstage/queue/ring";
import { callsThrough } from "../api/methods.js";
import type { ActorState, Ref, Stats } from "../api/ref.js";
import { deadlineMs } from "../api/rules.js";
import { MAX_THREADS } from "../api/system-settings.js";
import { summary } from "../log/logger.js";
import { halted } from "../settle/errors.js";
import { ActorTarget } from "./actor-target.js";
import { Ask } from "./asks.js";
import { DelayedTarget } from "./delayed-target.js";
import { keep, partIn } from "./parts.js";
import type { Route } from "./route.js";
import type { Sender } from "./sender.js";
import { Sink } from "./sink.js";
import { Waiting } from "./waiting.js";

export class ActorRef extends Sink implements Ref<unknown> {
  readonly #sender: Sender;
  readonly #route: Route;
  #call: object | undefined;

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

  get underPressure(): boolean {
    return this.#route.underPressure;
  }

  override tell(message: unknown, options?: Wait & { delayMs?: number }): Promise<void> {
    if (typeof options !== "object" || options === null || !("delayMs" in options))
      return super.tell(message, options);
    const { delayMs = 0, ...wait } = options;
    if (delayMs === 0) return super.tell(message, wait);
    return new Sink(this.#sender, new DelayedTarget(this.#route, delayMs)).tell(message, wait);
  }

  ask(message: unknown, wait?: Wait): Promise<unknown> {
    const sender = this.#sender;
    const route = this.#route;
    const { loop, inbox, sweeper } = route.outbox;
    let ask: Ask | undefined;
    try {
      checkWait(wait);
      if (!route.admits(sender.owner)) throw route.closed();
      if (route.halted) throw halted(route.name);
      const place = route.placeOf(message);
      const payload = route.outbox.annotate(route.format.encode(message, sender.moving));
      const lane = route.laneAt(place);
      ask = new Ask(sender, lane, wait);
      const record = lane.offer(payload, ask);
      if (record === Miss.Full)
        ask.waiting = new Waiting(sender, ask, keep(route.outbox, [partIn(lane, place, payload)]));
      else ask.place(record);
      loop.wake(inbox);
      sweeper.start();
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
    const { outbox, id } = this.#route;
    const scaled = outbox.supervisor.scale(id, workers);
    if (!this.#isCalledFromWithin()) return scaled;
    scaled.catch((error) =>
      outbox.site.log().error({ actor: this.name, error: summary(error) }, "could not scale"),
    );
  }

  /** A stop or a scale waits for the actor's handlers and its children, so neither can wait for it. */
  #isCalledFromWithin(): boolean {
    const { outbox, id } = this.#route;
    const caller = outbox.current.owner ?? this.#sender.owner;
    return caller?.id.generation === id.generation || caller?.parent?.generation === id.generation;
  }

  async resume(): Promise<void> {
    if (this.state === "stopped")
      throw new RingstageError("ERR_CLOSED", `${show(this.name)} has stopped; spawn it again`);
    await this.#route.outbox.supervisor.resume(this.#route.id);
  }

  async stop(options?: { timeoutMs?: number }): Promise<Stats> {
    const { outbox, id } = this.#route;
    const stopped = outbox.supervisor.stop(id, deadlineMs(options));
    return (this.#isCalledFromWithin() ? undefined : await stopped) ?? this.stats();
  }

  [inspect.custom](): string {
    return `Ref(${show(this.name)}, ${this.state})`;
  }
}
