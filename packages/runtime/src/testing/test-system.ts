import { delay, duration, invalidOption, nextTurn, now, RingstageError, show } from "@ringstage/base";
import type { Actor, DrainReport, Ref, System, SystemOptions } from "#api";
import { mayHoldUpHandler, subscriberId } from "#send";
import type { Supervisor } from "#supervise";
import type { ThreadContext } from "#thread";
import { ActorSystem } from "../system.js";
import { inlineJobs } from "./inline-jobs.js";
import { InlineThread } from "./inline-thread.js";
import { VirtualClock } from "./virtual-clock.js";

/** A handler that waits this long in real time, on nothing of ours, is taken to be waiting for the test. */
const OUTSIDE_WAIT_MS = 250;

/** A ref that records what it is sent. */
export interface Probe<M, R> extends Ref<M, R> {
  /** All that it has received, oldest first. */
  readonly messages: readonly M[];
  /** The next message that `next` has not yet given. It rejects with ERR_TIMEOUT if the system goes idle without one. */
  next(): Promise<M>;
}

/** A system with no threads, and a clock that stands still. Everything else is the production code. */
export interface TestSystem extends System {
  /** The virtual time, in milliseconds since the Unix epoch. */
  readonly now: number;
  /** `reply` answers the asks that it gets. */
  probe<M = unknown, R = void>(reply?: (message: M) => R | Promise<R>): Promise<Probe<M, R>>;
  /** Resolves when nothing more will happen until time passes. A handler that waits on something else gets 250 ms. */
  idle(): Promise<void>;
  /** Lets that much time pass, and goes idle after each timer on the way. */
  advance(ms: number): Promise<void>;
  /** Ends the threads of an actor's workers, and resolves once it has restarted or halted. */
  crash(ref: Ref<never>): Promise<void>;
}

class InlineSystem extends ActorSystem implements TestSystem {
  readonly #clock: VirtualClock;
  readonly #supervisor: Supervisor;
  /** What the handlers were doing when they were last given up on. */
  #excused = "";

  constructor(options: SystemOptions) {
    const shared = { clock: new VirtualClock(), tracer: options?.tracing?.tracer, inline: true };
    super(options, {
      shared,
      guardsMemory: options?.memory?.limitBytes !== undefined,
      keepsProcessAlive: false,
      makeThread: (plan) => new InlineThread(plan, shared),
      makeJobPool: () => inlineJobs,
    });
    this.#clock = shared.clock;
    this.#supervisor = ActorSystem.supervisorOf(this);
  }

  get now(): number {
    return this.#clock.now();
  }

  async probe<M, R>(reply?: (message: M) => R | Promise<R>): Promise<Probe<M, R>> {
    const messages: M[] = [];
    let given = 0;
    const receive = (message: M): R | Promise<R> => {
      messages.push(message);
      return reply?.(message) as R;
    };
    const ref = await this.spawn(
      { url: "file:///probe", setup: () => ({ receive }) } as Actor<undefined, M, R>,
      { thread: "main" },
    );
    const next = async (): Promise<M> => {
      if (given === messages.length) await this.idle();
      if (given < messages.length) return messages[given++];
      const problem =
        "The probe has no further message, and the system is idle; advance the clock if one is due later";
      throw new RingstageError("ERR_TIMEOUT", problem);
    };
    return Object.assign(ref, { messages, next });
  }

  idle(): Promise<void> {
    return this.#idleBy(Infinity);
  }

  /** `limit` is a real time. */
  async #idleBy(limit: number): Promise<void> {
    let last = { doing: "", since: 0 };
    while (now() < limit) {
      await nextTurn();
      if (this.#clock.fireDue() || !this.#contexts.every(({ loop }) => loop.asleep)) continue;
      const doing = this.#doing();
      if (doing !== last.doing) last = { doing, since: now() };
      if (doing === "" || doing === this.#excused) return;
      // Loading a file can take longer than any handler should.
      if (now() - last.since > OUTSIDE_WAIT_MS * (this.#supervisor.starter.starting > 0 ? 20 : 1)) {
        this.#excused = doing;
        const problem = "idle has left a handler waiting on something outside the system";
        this.#supervisor.context.log().warn(`${problem}; await its ask, or flush, to see it finish`);
      }
      await delay(1);
    }
  }

  async advance(ms: number): Promise<void> {
    duration(ms, "ms");
    const clock = this.#clock;
    await this.idle();
    for (const end = clock.recent + ms; clock.recent < end; await this.idle())
      this.#setTime(Math.min(end, clock.next));
  }

  async crash(ref: Ref<never>): Promise<void> {
    const { registry, routes, changes } = this.#supervisor.parts;
    const actor = registry.find(subscriberId(routes, ref));
    if (actor === undefined)
      throw new RingstageError("ERR_CLOSED", `${show(ref.name)} has stopped, and cannot crash`);
    if (actor.workers.some(({ thread }) => thread.kind === "main"))
      throw invalidOption('The main thread cannot crash; spawn the actor without thread: "main"');
    await Promise.all(
      actor.workers.map(({ thread }) => thread.kill({ cause: new Error("The test crashed it") })),
    );
    await changes.until(() => actor.workers.every(({ state }) => state === "up" || state === "down"));
    await this.idle();
  }

  /** Time skips to each retry or delay that the drain waits for, and otherwise passes as it really does. */
  override async drain(options?: { timeoutMs?: number }): Promise<DrainReport> {
    const clock = this.#clock;
    let over = false;
    const drained = super.drain(options).finally(() => (over = true));
    drained.catch(() => {});
    for (let last = now(); !over; last = now()) {
      // An actor that feeds itself never goes idle, and the deadline must still come.
      const limit = now() + OUTSIDE_WAIT_MS * 2;
      await this.#idleBy(limit);
      const isIdle = now() < limit;
      const maySkip = isIdle && clock.nextAwaited !== Infinity;
      const skipTo = maySkip ? Math.min(clock.nextAwaited, this.#supervisor.parts.deadline.at) : 0;
      if (skipTo <= clock.recent) await delay(1);
      if (!over) this.#setTime(Math.max(skipTo, clock.recent + Math.ceil(now() - last)));
    }
    return drained;
  }

  /** Waits go by real timers, so they have to be told that a deadline may have passed. */
  #setTime(time: number): void {
    this.#clock.recent = time;
    this.#supervisor.context.changes.notify();
  }

  get #contexts(): ThreadContext[] {
    const { parts, context } = this.#supervisor;
    const others = [...parts.threads].flatMap(
      (thread) => (thread as InlineThread).running?.host.context ?? [],
    );
    return [context, ...others];
  }

  /** Describes the handlers and jobs that are waiting for something outside the system. */
  #doing(): string {
    const busy = this.#contexts.flatMap(({ workers, asks, waiting, senderId }) => {
      const blocked = Map.groupBy([...asks, ...waiting.all].filter(mayHoldUpHandler), (call) => call.worker);
      const outside = [...workers].filter((worker) => worker.busy > (blocked.get(worker)?.length ?? 0));
      return outside.map(({ id, started, busy }) => `${senderId}:${id.generation}:${started}:${busy}`);
    });
    return [...busy, ...this.#supervisor.parts.offloads.ids].join();
  }
}

/**
 * Creates a system for tests. Actors run on the calling thread, so mocks, coverage and breakpoints work on them.
 *
 * @example
 * await using system = createTestSystem();
 * const ref = await system.spawn(mailer, { retry: { attempts: 3 } });
 * await ref.tell(mail);
 * await system.advance(300); // both retries
 */
export function createTestSystem(options: SystemOptions = {}): TestSystem {
  return new InlineSystem(options);
}
