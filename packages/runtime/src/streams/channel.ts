import { asError } from "@ringstage/base";
import { Copy, Pair, type Payload } from "@ringstage/queue/memory";
import type { Source } from "../api/source.js";
import type { StreamStats } from "../api/stream.js";
import type { StreamSettings } from "../api/stream-settings.js";
import type { DeadReason } from "../api/system.js";
import type { LetterOffice } from "../dead-letters/office.js";
import { summary } from "../log/logger.js";
import type { Site } from "../mailbox/site.js";
import { backoffMs } from "../policy/backoff.js";
import { likeness } from "../settle/errors.js";
import { headOfUnrun, type LetterHead } from "../settle/letter.js";
import { Cache } from "./cache.js";

const LOG_EVERY_MS = 10_000;

/** What the parts of one stream share. */
export class Channel {
  readonly site: Site;
  readonly cache: Cache;
  readonly counts = { acked: 0, handedBack: 0, abandoned: 0, undecodable: 0 };
  readonly failures: StreamStats["failures"] = { reads: 0, deliveries: 0, acks: 0, extensions: 0 };
  lastError: string | undefined;
  /** Tokens whose messages must go back to the source, since no file has their dead letter. */
  readonly unsafe = new Set<number>();
  /** The stream has itself made a dead letter since this was last cleared. */
  buried = false;
  /** The cache takes no more: what was in it has been finished or handed back. */
  over = false;
  #letters = 0;
  #loggedAt = -Infinity;

  /** `origin`, which is negative, marks its messages' envelopes. */
  constructor(
    readonly name: string,
    readonly origin: number,
    readonly source: Source<unknown>,
    readonly settings: StreamSettings,
    readonly office: LetterOffice,
    roomMade: () => void,
  ) {
    this.site = office.sender.outbox.site;
    this.cache = new Cache(settings.cache, this.site.clock, roomMade);
  }

  get unacked(): number {
    const { acked, handedBack, abandoned } = this.counts;
    return this.cache.next - 1 - acked - handedBack - abandoned;
  }

  /** A source of our own may have encoded it already. */
  encode(message: unknown): Payload {
    return message instanceof Copy ? message : this.site.values.encode(message, this.office.sender);
  }

  backoffMs(failures: number): number {
    return backoffMs(this.settings.backoff, failures, this.site.clock.random());
  }

  report(thrown: unknown, what: string): void {
    const error = asError(thrown);
    const now = this.site.clock.now();
    this.lastError = error.message;
    if (now - this.#loggedAt < LOG_EVERY_MS) return;
    this.#loggedAt = now;
    this.site.log().warn({ stream: this.name, error: summary(error), failures: this.failures }, what);
  }

  /** Makes a dead letter of a message that no mailbox has accepted. */
  bury(token: number, payload: Payload, name: string, reason: DeadReason, error?: Error): void {
    const { handle, notes } = this.site;
    const to = { id: { slot: 0, generation: 0 }, name, schema: undefined };
    const head: LetterHead = {
      ...headOfUnrun(`${handle.id}-stream${this.origin}-${this.#letters++}`, to, this.origin, reason),
      token,
      raw: true,
      error: error && likeness(error),
    };
    this.buried = true;
    this.office.receive(new Pair(payload, notes.encode(head)), 0);
  }
}
