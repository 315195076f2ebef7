import { asError, type Clock } from "@ringstage/base";
import { Copy, type Payload } from "@ringstage/queue/memory";
import { type DeadReason, likeness, type Source, type StreamSettings, type StreamStats } from "#api";
import { summary, ThrottledLog } from "#log";
import { backoffMs } from "#policy";
import type { DeadLetterQueue } from "#storage";
import type { ThreadParts } from "#thread";
import { Cache } from "./cache.js";

const LOG_EVERY_MS = 10_000;

export interface StreamStateDeps
  extends ThreadParts<"systemId" | "clock" | "values" | "application" | "log"> {
  readonly letters: DeadLetterQueue;
}

/** What the parts of one stream share: its source, its cache and its counts. */
export class StreamState {
  readonly clock: Clock;
  readonly letters: DeadLetterQueue;
  readonly cache: Cache;
  readonly counts = { acked: 0, handedBack: 0, abandoned: 0, undecodable: 0 };
  readonly failures: StreamStats["failures"] = { reads: 0, deliveries: 0, acks: 0, extensions: 0 };
  lastError: string | undefined;
  /** Tokens whose messages must go back to the source, since no file has their dead letter. */
  readonly unsafe = new Set<number>();
  /** The stream has itself made a dead letter since this was last cleared. */
  madeLetter = false;
  /** The cache takes no more: what was in it has been finished or handed back. */
  over = false;
  #lettersMade = 0;
  readonly #log: ThrottledLog;

  /** `senderId` is the stream's sender id, which is negative. */
  constructor(
    readonly deps: StreamStateDeps,
    readonly name: string,
    readonly senderId: number,
    readonly source: Source<unknown>,
    readonly settings: StreamSettings,

    roomMade: () => void,
  ) {
    this.clock = deps.clock;
    this.letters = deps.letters;
    this.#log = new ThrottledLog(deps.log, LOG_EVERY_MS);
    this.cache = new Cache(settings.cache, this.clock, roomMade);
  }

  get unacked(): number {
    const { acked, handedBack, abandoned } = this.counts;
    return this.cache.next - 1 - acked - handedBack - abandoned;
  }

  /** A source of our own may have encoded it already. */
  encode(message: unknown): Payload {
    return message instanceof Copy ? message : this.deps.values.encode(message, this.deps.application);
  }

  backoffMs(failures: number): number {
    return backoffMs(this.settings.backoff, failures, this.clock.random());
  }

  report(thrown: unknown, what: string): void {
    const error = asError(thrown);
    this.lastError = error.message;
    this.#log.about()?.warn({ stream: this.name, error: summary(error), failures: this.failures }, what);
  }

  /** Makes a dead letter of a message that no mailbox has accepted. */
  deadLetter(token: number, payload: Payload, name: string, reason: DeadReason, error?: Error): void {
    const { senderId } = this;
    const id = `${this.deps.systemId}-stream${senderId}-${this.#lettersMade++}`;
    const to = { id: { slot: 0, generation: 0 }, name, schema: undefined };
    this.madeLetter = true;
    const copyable = error && likeness(error);
    this.letters.add(payload, { id, to, senderId, reason, token, raw: true, error: copyable });
  }
}
