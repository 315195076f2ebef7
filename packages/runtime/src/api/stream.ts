import type { Ref } from "./ref.js";

/** When a monitor says that a stream is under pressure. A lag is the share of the cache that a subscriber has yet to handle. */
export interface MonitorOptions {
  threshold?: number;
  /** Default 1,000. */
  windowMs?: number;
}

/** Options of `system.stream`. */
export interface StreamOptions {
  /** For events, stats and dead letters. Unique among running streams. */
  name?: string;
  cache?: {
    /** Default 16,384, or less if the source advises it. At least 10. */
    messages?: number;
    /** Default 32 MiB. */
    bytes?: number;
    /** No message is purged sooner, even if the stream must then wait for room. Default 0. */
    minTimeMs?: number;
    /** What every subscriber has passed is purged at this age, even if no room is needed. Default 300,000. */
    maxAgeMs?: number;
  };
  /** Both are on by default. */
  monitors?: {
    /** The greatest lag in the window. Default threshold 0.5. */
    slowest?: MonitorOptions | false;
    /** The lags averaged over subscribers and the window; one that is over the threshold counts thrice. Default threshold 1/3. */
    average?: MonitorOptions | false;
  };
  /** The pause after a failed read, delivery or acknowledgement. It doubles, with jitter. Default 1,000 to 30,000. */
  backoff?: { minMs?: number; maxMs?: number };
  /** How long a delivery or an acknowledgement may keep failing. A full mailbox is no failure. Default 60,000. */
  maxDeliveryMs?: number;
}

/** Pulls from a source, and gives each subscriber every message. It acknowledges one only when all have handled it. */
export interface Stream<M> {
  readonly name: string;
  /** Resolves once the stream has stopped, as it does when its source ends. It rejects if the source failed for good. */
  readonly finished: Promise<StreamStats>;
  /** `from` is a token that is still cached, or one end of the cache. By default it is the oldest that is unacknowledged. */
  subscribe(
    subscriber: Ref<M>,
    options?: { from?: number | "oldest" | "latest" },
  ): Promise<StreamSubscription>;
  /** Opens the source. Nothing is pulled while there is no subscriber. */
  start(): Promise<void>;
  stats(): StreamStats;
  /** Stops pulling, finishes, acknowledges and closes. What is left after `timeoutMs`, or else after 30 s without progress, is handed back. */
  stop(options?: { timeoutMs?: number }): Promise<StreamStats>;
}

/** One subscriber's cursor. */
export interface StreamSubscription {
  /** The token of the oldest message that it has yet to handle. */
  readonly token: number;
  /** It is sent no more, and still handles what is in its mailbox. */
  unsubscribe(): Promise<void>;
}

/** pulled = acked + handedBack + abandoned + unacked. */
export interface StreamStats {
  state: "new" | "running" | "stopping" | "stopped";
  pulled: number;
  acked: number;
  handedBack: number;
  /** The stream gave up telling the source about these, so a broker will deliver them again. */
  abandoned: number;
  unacked: number;
  undecodable: number;
  /** Counts of failed tries. */
  failures: { reads: number; deliveries: number; acks: number; extensions: number };
  lastError: string | undefined;
  underPressure: boolean;
  /** The greatest lag, from 0 to about 1. */
  pressure: number;
  /** Tokens count from 1. The cache holds those from `oldest` up to, and not including, `next`. */
  cache: { oldest: number; next: number; bytes: number };
  /** `lag` is in messages. */
  subscribers: Record<string, { token: number; lag: number }>;
}
