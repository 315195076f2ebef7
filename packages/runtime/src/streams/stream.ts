import { invalidOption, MAX_MS, RingstageError, show } from "@ringstage/base";
import type {
  Source,
  SourceContext,
  SourceItem,
  SourceLimits,
  Stream,
  StreamSettings,
  StreamStats,
  StreamSubscription,
} from "#api";
import { deadlineMs, subscribeRule } from "#api";
import { Phase, type Workload } from "#policy";
import { StopDeadline } from "#schedule";
import { subscriberId } from "#send";
import type { ThreadParts } from "#thread";
import { Acknowledger } from "./acknowledger.js";
import { Fetcher } from "./fetcher.js";
import { PressureMonitor } from "./pressure-monitor.js";
import { StreamState, type StreamStateDeps } from "./stream-state.js";
import { StreamSubscriber, type StreamSubscriberDeps } from "./subscriber.js";

/** Past a stop's deadline, the source still gets this long to take back what is unfinished, and to close. */
const GRACE_MS = 2000;

export type StreamDeps = StreamStateDeps &
  StreamSubscriberDeps &
  ThreadParts<"status" | "routes" | "changes">;

export interface StreamEvents {
  pressure(underPressure: boolean): void;
  /** `unfinished` is how many messages were left, or undefined if nothing was cut short. */
  stopped(unfinished: number | undefined): void;
}

/** Joins a fetcher, the subscribers and an acknowledger round one cache. It runs on the main thread, where the source is. */
export class CachedStream implements Stream<unknown> {
  readonly name: string;
  readonly finished: Promise<StreamStats>;
  readonly #deps: StreamDeps;
  readonly #state: StreamState;
  readonly #events: StreamEvents;
  readonly #fetcher: Fetcher;
  readonly #acknowledger: Acknowledger;
  readonly #pressure: PressureMonitor;
  readonly #subscribers = new Set<StreamSubscriber>();
  readonly #finished = Promise.withResolvers<StreamStats>();
  #phase: StreamStats["state"] = "new";
  #opening: Promise<void> | undefined;
  #pulling: Promise<void> | undefined;
  #failure: Error | undefined;
  #stopping: Promise<StreamStats> | undefined;
  readonly #deadline: StopDeadline;
  /** The source has no more to give. */
  #ended = false;
  #deadLetteredRest = false;

  constructor(
    deps: StreamDeps,
    name: string,
    senderId: number,
    source: Source<unknown>,
    settings: StreamSettings,
    events: StreamEvents,
  ) {
    const state = new StreamState(deps, name, senderId, source, settings, this.#onProgress);
    this.#deps = deps;
    this.name = name;
    this.finished = this.#finished.promise;
    // The failure is logged, and nobody has to be waiting for it.
    this.finished.catch(() => {});
    this.#state = state;
    this.#events = events;
    this.#deadline = new StopDeadline(deps, () => [this.#acknowledger]);
    this.#fetcher = new Fetcher(state, this.#mayPull, this.#pulled);
    this.#acknowledger = new Acknowledger(state, this.#onProgress);
    this.#pressure = new PressureMonitor(state, this.#lags, (underPressure) => {
      events.pressure(underPressure);
      this.#fetcher.wake();
    });
  }

  /** Whether it has work that it can finish unaided. */
  static isBusy(stream: CachedStream): boolean {
    return !stream.#acknowledger.idle || stream.#lags().some((lag) => lag > 0);
  }

  /** Takes what the source gave after the stream had stopped. */
  static handBack(stream: CachedStream, items: readonly SourceItem<unknown, unknown>[]): void {
    stream.#fetcher.handBack(items);
  }

  static workOf(stream: CachedStream): { readonly workload: Workload } {
    return stream.#acknowledger;
  }

  /** A dead letter of this stream's has reached the store. */
  static noteLetter(stream: CachedStream, token: number, saved: Promise<boolean> | undefined): void {
    stream.#acknowledger.noteLetter(token, saved);
  }

  async subscribe(
    ref: unknown,
    options: Parameters<Stream<unknown>["subscribe"]>[1] = {},
  ): Promise<StreamSubscription> {
    const { cache } = this.#state;
    const { routes } = this.#deps;
    subscribeRule(options, "options");
    this.#assertOpen();
    const route = routes.to(subscriberId(routes, ref));
    if (route.phase !== Phase.Open) throw route.closed();
    if (route.address?.overflow === "drop-oldest")
      throw invalidOption(
        `${show(route.name)} could drop what a stream has sent it; give it another overflow policy`,
      );
    if ([...this.#subscribers].some((subscriber) => subscriber.route === route && !subscriber.leaving))
      throw invalidOption(`${show(route.name)} is subscribed already; unsubscribe it first`);
    const { from = this.#acknowledger.handled } = options;
    const token = from === "oldest" ? cache.oldest : from === "latest" ? cache.next : from;
    if (token < cache.oldest || token > cache.next) {
      const why = token < cache.oldest ? "is no longer cached" : "has not been reached";
      const problem = `Token ${token} ${why}; start from ${cache.oldest} to ${cache.next}, or keep more with cache.messages and cache.minTimeMs`;
      throw invalidOption(problem);
    }
    if (token > this.#acknowledger.handled && !this.#hasOpenSubscriber) {
      const problem = `No other subscriber would handle the messages from token ${this.#acknowledger.handled}; leave out \`from\`, so that this one does`;
      throw invalidOption(problem);
    }
    const subscriber = new StreamSubscriber(this.#deps, this.#state, route, token, this.#onProgress);
    this.#subscribers.add(subscriber);
    subscriber.wake();
    this.#onProgress();
    return {
      get token() {
        return subscriber.handled;
      },
      unsubscribe: async () => subscriber.leave(),
    };
  }

  async start(): Promise<void> {
    this.#assertOpen();
    this.#opening ??= this.#open().catch((error) => {
      this.#opening = undefined;
      throw error;
    });
    await this.#opening;
  }

  stats(): StreamStats {
    const { cache, counts, failures, lastError, unacked } = this.#state;
    const { oldest, next, bytes } = cache;
    const entries = [...this.#subscribers].map(({ route, handled: token }) => [
      route.name,
      { token, lag: next - token },
    ]);
    return {
      state: this.#phase,
      pulled: next - 1,
      ...counts,
      unacked,
      failures: { ...failures },
      lastError,
      underPressure: this.#pressure.underPressure,
      pressure: Math.max(0, ...this.#lags()),
      cache: { oldest, next, bytes },
      subscribers: Object.fromEntries(entries),
    };
  }

  /** A second call can only bring the deadline forward. */
  async stop(options?: { timeoutMs?: number }): Promise<StreamStats> {
    this.#deadline.limit(deadlineMs(options));
    this.#stopping ??= this.#stop();
    return this.#stopping;
  }

  static stopBy(stream: CachedStream, deadline: StopDeadline): Promise<StreamStats> {
    stream.#deadline.follow(deadline);
    stream.#stopping ??= stream.#stop();
    return stream.#stopping;
  }

  #assertOpen(): void {
    if (this.#stopping !== undefined) {
      const problem = `The stream ${show(this.name)} is ${this.#phase}; make a new one`;
      throw new RingstageError("ERR_CLOSED", problem);
    }
  }

  async #open(): Promise<void> {
    const state = this.#state;
    const { source, cache, settings } = state;
    const context: SourceContext = {
      report: (error) => state.report(error, "the source has a problem"),
      sleep: (ms) => this.#fetcher.sleep(ms),
    };
    const { leaseMs, maxUnacked = Infinity }: SourceLimits = (await source.open?.(context)) ?? {};
    if (state.over) return source.close?.();
    if (!settings.sized) cache.maxCount = Math.max(10, Math.min(cache.maxCount, maxUnacked));
    if (leaseMs !== undefined && leaseMs > 0) this.#acknowledger.keepLeases(Math.min(leaseMs, MAX_MS));
    if (this.#phase === "new") this.#phase = "running";
    this.#pulling = this.#fetcher.run().catch((error) => {
      this.#failure = error;
    });
    this.#pulling.then(() => {
      this.#ended = true;
      this.#onProgress();
    });
  }

  readonly #lags = (): number[] =>
    [...this.#subscribers].map(({ handled }) => this.#state.cache.lagOf(handled));

  readonly #mayPull = (): boolean => {
    this.#pressure.sample();
    return !this.#pressure.underPressure && this.#hasOpenSubscriber;
  };

  get #hasOpenSubscriber(): boolean {
    return this.#subscribers.values().some(({ closed }) => !closed);
  }

  readonly #pulled = (): void => {
    for (const subscriber of this.#subscribers) subscriber.wake();
  };

  readonly #onProgress = (): void => {
    const { cache } = this.#state;
    const acknowledger = this.#acknowledger;
    if (this.#phase === "stopped") return;
    if (this.#phase === "stopping") this.#deps.changes.notify();
    // With no subscriber left, nothing more counts as handled.
    const slowest = Math.min(...[...this.#subscribers].map(({ handled }) => handled));
    if (slowest !== Infinity) acknowledger.advance(slowest);
    const gone = [...this.#subscribers].filter(
      (subscriber) => subscriber.gone && this.#subscribers.delete(subscriber),
    );
    if (gone.length > 0) {
      this.#handBackSkipped(gone[0].route.name);
      this.#onProgress();
    } else cache.pass(Math.min(slowest, acknowledger.upTo));
    if (this.#ended && acknowledger.handled === cache.next) this.#stopping ??= this.#stop();
    if (this.#pressure.underPressure) this.#pressure.sample();
    this.#fetcher.wake();
  };

  /** Hands back the messages that a departed subscriber never handled, if every other subscriber started after them. */
  #handBackSkipped(name: string): void {
    const state = this.#state;
    const covered = Math.min(...[...this.#subscribers].map(({ from }) => from));
    if (covered === Infinity || this.#deadLetteredRest) return;
    const { handled } = this.#acknowledger;
    if (state.source.release === undefined) this.#deadLetter(handled, covered, name);
    else for (let token = handled; token < covered; token++) state.unsafe.add(token);
  }

  async #stop(): Promise<StreamStats> {
    const state = this.#state;
    const { cache, source } = state;
    const { changes } = this.#deps;
    const { timeLeft } = this.#deadline;
    const withGrace = (graceMs: number) => (): number => timeLeft() + graceMs;
    this.#phase = "stopping";
    this.#fetcher.stop();
    const allHandled = (): boolean =>
      [...this.#subscribers].every((subscriber) => subscriber.gone || subscriber.handled === cache.next);
    const pulling = Promise.allSettled([this.#opening]).then(() => this.#pulling);
    const pulled = await changes.inTime(pulling, withGrace(GRACE_MS / 2));
    await changes.until(allHandled, { timeLeft });
    // A read that was under way may have brought more in the meantime.
    if (pulled && this.#pulling !== undefined)
      await changes.inTime(this.#fetcher.takeRest(), withGrace(GRACE_MS / 2));
    state.over = true;
    await changes.until(allHandled, { timeLeft });
    this.#onProgress();
    const finished = pulled && this.#acknowledger.handled === cache.next;
    const unhandled = cache.next - this.#acknowledger.handled;
    if (source.release === undefined) this.#deadLetterRest();
    for (const subscriber of this.#subscribers) subscriber.leave();
    await changes.inTime(state.letters.collect(), withGrace(GRACE_MS / 2));
    this.#acknowledger.handBackRest();
    await changes.until(() => this.#acknowledger.idle, { timeLeft: withGrace(GRACE_MS) });
    this.#acknowledger.close();
    const closing = (async () => this.#pulling && source.close?.())().catch((error) =>
      state.report(error, "cannot close"),
    );
    await changes.inTime(closing, withGrace(GRACE_MS));
    this.#phase = "stopped";
    this.#pressure.close();
    this.#subscribers.clear();
    cache.clear();
    this.#events.stopped(
      finished && state.counts.abandoned === 0 ? undefined : Math.max(unhandled, state.counts.abandoned),
    );
    if (this.#failure === undefined) this.#finished.resolve(this.stats());
    else this.#finished.reject(this.#failure);
    return this.stats();
  }

  /** The source cannot take back what no mailbox has accepted. */
  #deadLetterRest(): void {
    const { next } = this.#state.cache;
    this.#deadLetteredRest = true;
    if (this.#subscribers.size === 0) this.#deadLetter(this.#acknowledger.handled, next, this.name);
    for (const { route, sent } of [...this.#subscribers]) this.#deadLetter(sent, next, route.name);
  }

  #deadLetter(from: number, to: number, name: string): void {
    const state = this.#state;
    const reason = this.#deps.status.draining ? "shutdown" : "stopped";
    for (let token = from; token < to; token++) {
      const cached = state.cache.messageAt(token);
      if (cached !== undefined) state.deadLetter(token, cached.payload, name, reason);
    }
  }
}
