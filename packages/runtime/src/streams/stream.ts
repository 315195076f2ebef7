import { deferred, invalidOption, MAX_MS, RingstageError, show } from "@ringstage/base";
import {
  deadlineMs,
  type Source,
  type SourceContext,
  type SourceItem,
  type SourceLimits,
  type Stream,
  type StreamSettings,
  type StreamStats,
  type StreamSubscription,
  subscribeRule,
} from "#api";
import { Phase, type Workload } from "#policy";
import { Deadline } from "#schedule";
import { subscriberId } from "#send";
import type { ThreadParts } from "#thread";
import { Acknowledger } from "./acknowledger.js";
import { Agent } from "./agent.js";
import { Channel, type ChannelDeps } from "./channel.js";
import { Cursor, type CursorDeps } from "./cursor.js";
import { PressureGauge } from "./gauge.js";

/** Past a stop's deadline, the source still gets this long to take back what is unfinished, and to close. */
const GRACE_MS = 2000;

export type StreamDeps = ChannelDeps & CursorDeps & ThreadParts<"status" | "routes" | "changes">;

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
  readonly #channel: Channel;
  readonly #events: StreamEvents;
  readonly #agent: Agent;
  readonly #acknowledger: Acknowledger;
  readonly #gauge: PressureGauge;
  readonly #cursors = new Set<Cursor>();
  readonly #finished = deferred<StreamStats>();
  #state: StreamStats["state"] = "new";
  #opening: Promise<void> | undefined;
  #pulling: Promise<void> | undefined;
  #failure: Error | undefined;
  #stopping: Promise<StreamStats> | undefined;
  readonly #deadline: Deadline;
  /** The source has no more to give. */
  #ended = false;
  #buriedRest = false;

  constructor(
    deps: StreamDeps,
    name: string,
    origin: number,
    source: Source<unknown>,
    settings: StreamSettings,

    events: StreamEvents,
  ) {
    const channel = new Channel(deps, name, origin, source, settings, this.#moved);
    this.#deps = deps;
    this.name = name;
    this.finished = this.#finished.promise;
    // The failure is logged, and nobody has to be waiting for it.
    this.finished.catch(() => {});
    this.#channel = channel;
    this.#events = events;
    this.#deadline = new Deadline(deps, () => [this.#acknowledger]);
    this.#agent = new Agent(channel, this.#mayPull, this.#pulled);
    this.#acknowledger = new Acknowledger(channel, this.#moved);
    this.#gauge = new PressureGauge(channel, this.#lags, (pressed) => {
      events.pressure(pressed);
      this.#agent.wake();
    });
  }

  /** Whether it has work that it can finish unaided. */
  static isBusy(stream: CachedStream): boolean {
    return !stream.#acknowledger.idle || stream.#lags().some((lag) => lag > 0);
  }

  /** Takes what the source gave after the stream had stopped. */
  static disown(stream: CachedStream, items: readonly SourceItem<unknown, unknown>[]): void {
    stream.#agent.disown(items);
  }

  static workOf(stream: CachedStream): { readonly workload: Workload } {
    return stream.#acknowledger;
  }

  /** A dead letter of this stream's has reached the store. */
  static noteLetter(stream: CachedStream, token: number, saved: Promise<boolean> | undefined): void {
    stream.#acknowledger.noteLetter(token, saved);
  }

  async subscribe(
    subscriber: unknown,
    options: Parameters<Stream<unknown>["subscribe"]>[1] = {},
  ): Promise<StreamSubscription> {
    const { cache } = this.#channel;
    const { routes } = this.#deps;
    subscribeRule(options, "options");
    this.#assertOpen();
    const route = routes.to(subscriberId(routes, subscriber));
    if (route.phase !== Phase.Open) throw route.closed();
    if (route.address?.overflow === "drop-oldest")
      throw invalidOption(
        `${show(route.name)} could drop what a stream has sent it; give it another overflow policy`,
      );
    if ([...this.#cursors].some((cursor) => cursor.route === route && !cursor.leaving))
      throw invalidOption(`${show(route.name)} is subscribed already; unsubscribe it first`);
    const { from = this.#acknowledger.handled } = options;
    const token = from === "oldest" ? cache.oldest : from === "latest" ? cache.next : from;
    if (token < cache.oldest || token > cache.next) {
      const why = token < cache.oldest ? "is no longer cached" : "has not been reached";
      throw invalidOption(
        `Token ${token} ${why}; start from ${cache.oldest} to ${cache.next}, or keep more with cache.messages and cache.minTimeMs`,
      );
    }
    if (token > this.#acknowledger.handled && ![...this.#cursors].some((cursor) => !cursor.closed)) {
      throw invalidOption(
        `No other subscriber would handle the messages from token ${this.#acknowledger.handled}; leave out \`from\`, so that this one does`,
      );
    }
    const cursor = new Cursor(this.#deps, this.#channel, route, token, this.#moved);
    this.#cursors.add(cursor);
    cursor.wake();
    this.#moved();
    return {
      get token() {
        return cursor.handled;
      },
      unsubscribe: async () => cursor.leave(),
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
    const { cache, counts, failures, lastError, unacked } = this.#channel;
    const { oldest, next, bytes } = cache;
    const subscribers = [...this.#cursors].map(({ route, handled }) => [
      route.name,
      { token: handled, lag: next - handled },
    ]);
    return {
      state: this.#state,
      pulled: next - 1,
      ...counts,
      unacked,
      failures: { ...failures },
      lastError,
      underPressure: this.#gauge.pressed,
      pressure: Math.max(0, ...this.#lags()),
      cache: { oldest, next, bytes },
      subscribers: Object.fromEntries(subscribers),
    };
  }

  /** A second call can only bring the deadline forward. */
  async stop(options?: { timeoutMs?: number }): Promise<StreamStats> {
    this.#deadline.limit(deadlineMs(options));
    this.#stopping ??= this.#stop();
    return this.#stopping;
  }

  static stopBy(stream: CachedStream, deadline: Deadline): Promise<StreamStats> {
    stream.#deadline.follow(deadline);
    stream.#stopping ??= stream.#stop();
    return stream.#stopping;
  }

  #assertOpen(): void {
    if (this.#stopping !== undefined)
      throw new RingstageError(
        "ERR_CLOSED",
        `The stream ${show(this.name)} is ${this.#state}; make a new one`,
      );
  }

  async #open(): Promise<void> {
    const channel = this.#channel;
    const { source, cache, settings } = channel;
    const context: SourceContext = {
      report: (error) => channel.report(error, "the source has a problem"),
      sleep: (ms) => this.#agent.sleep(ms),
    };
    const { leaseMs, maxUnacked = Infinity }: SourceLimits = (await source.open?.(context)) ?? {};
    if (channel.over) return source.close?.();
    if (!settings.sized) cache.maxCount = Math.max(10, Math.min(cache.maxCount, maxUnacked));
    if (leaseMs !== undefined && leaseMs > 0) this.#acknowledger.keepLeases(Math.min(leaseMs, MAX_MS));
    if (this.#state === "new") this.#state = "running";
    this.#pulling = this.#agent.run().catch((error) => {
      this.#failure = error;
    });
    this.#pulling.then(() => {
      this.#ended = true;
      this.#moved();
    });
  }

  readonly #lags = (): number[] =>
    [...this.#cursors].map(({ handled }) => this.#channel.cache.lagOf(handled));

  readonly #mayPull = (): boolean => {
    this.#gauge.sample();
    return !this.#gauge.pressed && [...this.#cursors].some((cursor) => !cursor.closed);
  };

  readonly #pulled = (): void => {
    for (const cursor of this.#cursors) cursor.wake();
  };

  readonly #moved = (): void => {
    const { cache } = this.#channel;
    const acknowledger = this.#acknowledger;
    if (this.#state === "stopped") return;
    if (this.#state === "stopping") this.#deps.changes.notify();
    // With no subscriber left, nothing more counts as handled.
    const slowest = Math.min(...[...this.#cursors].map(({ handled }) => handled));
    if (slowest !== Infinity) acknowledger.advance(slowest);
    const gone = [...this.#cursors].filter((cursor) => cursor.gone && this.#cursors.delete(cursor));
    if (gone.length > 0) {
      this.#disownSkipped(gone[0].route.name);
      this.#moved();
    } else cache.pass(Math.min(slowest, acknowledger.upTo));
    if (this.#ended && acknowledger.handled === cache.next) this.#stopping ??= this.#stop();
    if (this.#gauge.pressed) this.#gauge.sample();
    this.#agent.wake();
  };

  /** The subscribers that remain may all have started after messages that one which has gone never handled. */
  #disownSkipped(name: string): void {
    const channel = this.#channel;
    const covered = Math.min(...[...this.#cursors].map(({ from }) => from));
    if (covered === Infinity || this.#buriedRest) return;
    const { handled } = this.#acknowledger;
    if (channel.source.release === undefined) this.#bury(handled, covered, name);
    else for (let token = handled; token < covered; token++) channel.unsafe.add(token);
  }

  async #stop(): Promise<StreamStats> {
    const channel = this.#channel;
    const { cache, source } = channel;
    const { changes } = this.#deps;
    const { timeLeft } = this.#deadline;
    const withGrace = (graceMs: number) => (): number => timeLeft() + graceMs;
    this.#state = "stopping";
    this.#agent.stop();
    const allHandled = (): boolean =>
      [...this.#cursors].every((cursor) => cursor.gone || cursor.handled === cache.next);
    const pulled = await changes.inTime(
      Promise.resolve(this.#opening).then(
        () => this.#pulling,
        () => {},
      ),
      withGrace(GRACE_MS / 2),
    );
    await changes.until(allHandled, { timeLeft });
    // A read that was under way may have brought more in the meantime.
    if (pulled && this.#pulling !== undefined)
      await changes.inTime(this.#agent.takeRest(), withGrace(GRACE_MS / 2));
    channel.over = true;
    await changes.until(allHandled, { timeLeft });
    this.#moved();
    const finished = pulled && this.#acknowledger.handled === cache.next;
    const unhandled = cache.next - this.#acknowledger.handled;
    if (source.release === undefined) this.#buryRest();
    for (const cursor of this.#cursors) cursor.leave();
    await changes.inTime(channel.letters.collect(), withGrace(GRACE_MS / 2));
    this.#acknowledger.handBackRest();
    await changes.until(() => this.#acknowledger.idle, { timeLeft: withGrace(GRACE_MS) });
    this.#acknowledger.close();
    const closing = (async () => this.#pulling && source.close?.())().catch((error) =>
      channel.report(error, "cannot close"),
    );
    await changes.inTime(closing, withGrace(GRACE_MS));
    this.#state = "stopped";
    this.#gauge.close();
    this.#cursors.clear();
    cache.clear();
    this.#events.stopped(
      finished && channel.counts.abandoned === 0 ? undefined : Math.max(unhandled, channel.counts.abandoned),
    );
    if (this.#failure === undefined) this.#finished.resolve(this.stats());
    else this.#finished.reject(this.#failure);
    return this.stats();
  }

  /** The source cannot take back what no mailbox has accepted. */
  #buryRest(): void {
    const { next } = this.#channel.cache;
    this.#buriedRest = true;
    if (this.#cursors.size === 0) this.#bury(this.#acknowledger.handled, next, this.name);
    for (const { route, sent } of [...this.#cursors]) this.#bury(sent, next, route.name);
  }

  #bury(from: number, to: number, name: string): void {
    const channel = this.#channel;
    const reason = this.#deps.status.draining ? "shutdown" : "stopped";
    for (let token = from; token < to; token++) {
      const cached = channel.cache.messageAt(token);
      if (cached !== undefined) channel.bury(token, cached.payload, name, reason);
    }
  }
}
