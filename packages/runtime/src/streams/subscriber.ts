import { type RingstageError, slice } from "@ringstage/base";
import type { Payload } from "@ringstage/queue/memory";
import { Asker, consumed, type EnvelopeFields, type MailboxAddress, WithToken } from "#mailbox";
import { Phase } from "#policy";
import { Poll, type Task } from "#schedule";
import type { LaneWriter, Route } from "#send";
import type { ThreadParts } from "#thread";
import { Retrier } from "./retrier.js";
import type { StreamState } from "./stream-state.js";

export type StreamSubscriberDeps = ThreadParts<"records" | "values" | "loop" | "application">;

/** Sends a stream's cached messages to one subscriber, and watches for them to be settled. */
export class StreamSubscriber implements Task {
  active = false;
  /** The next token to send, and the oldest that is not settled. */
  sent: number;
  handled: number;
  leaving = false;

  readonly #fields: EnvelopeFields;
  readonly #withToken = new WithToken();
  /** Messages must be decoded, to find their lane or to encode them with the subscriber's codec. */
  readonly #decodes: boolean;
  /** By token: the record and its chunk's serial, or 0 if nothing was sent. */
  #recordRefs = new Int32Array(64);
  #oldestRing = 0;
  #full: LaneWriter | undefined;
  readonly #retrier: Retrier;

  constructor(
    readonly deps: StreamSubscriberDeps,
    readonly state: StreamState,
    readonly route: Route,
    readonly from: number,
    readonly onProgress: () => void,
  ) {
    const { key, lanes, schema } = route.address as MailboxAddress;
    this.sent = this.handled = from;

    this.#retrier = new Retrier(state, this.wake);
    this.#fields = { senderId: state.senderId, ask: Asker.None };
    this.#decodes = key !== undefined || lanes !== undefined || schema !== undefined;
  }

  /** It will be sent nothing more, and has settled all that it was sent. */
  get gone(): boolean {
    return this.closed && this.handled === this.sent;
  }

  readonly wake = (): void => this.deps.loop.wake(this);

  leave(): void {
    this.leaving = true;
    this.#retrier.reset();
    this.wake();
  }

  poll(): Poll {
    const { sent, handled } = this;
    this.#send();
    this.#see();
    if (this.handled > handled || this.gone) this.onProgress();
    if (this.sent > sent || this.handled > handled) return Poll.Worked;

    return handled < sent || this.#full !== undefined ? Poll.Empty : Poll.Parked;
  }

  arm(): void {
    const { loop } = this.deps;
    if (this.handled < this.sent) loop.watch(this, consumed(this.#oldestRing));
    for (const signal of this.#full?.signals ?? []) loop.watch(this, signal);
  }

  get closed(): boolean {
    return this.leaving || this.route.phase !== Phase.Open;
  }

  #see(): void {
    const { records } = this.deps;
    for (; this.handled < this.sent; this.handled++) {
      const at = (this.handled * 2) % this.#recordRefs.length;
      const record = this.#recordRefs[at];
      if (record === 0 || !records.isPending({ record, serial: this.#recordRefs[at + 1] })) continue;
      this.#oldestRing = records.ringOf(record);
      return;
    }
  }

  #send(): void {
    this.#full = undefined;
    if (this.closed || this.#retrier.pausing) return;
    while (this.sent < this.state.cache.next && this.#sendOne()) {
      this.#retrier.reset();
      if (slice.step()) return;
    }
  }

  /** False if the message has to wait. */
  #sendOne(): boolean {
    const { route, state } = this;
    const cached = state.cache.messageAt(this.sent);
    if (cached === undefined) return this.#remember(0, 0);
    try {
      const message = this.#decodes
        ? this.deps.values.decode(cached.view, cached.payload.start, this.deps.application)
        : undefined;
      const lane = route.laneAt(route.routingKeyOf(message));
      const payload = route.format === this.deps.values ? cached.payload : route.format.encode(message);
      // No overflow policy applies: the place for a backlog is the broker.
      const record = lane.offer(this.#withToken.of(payload, this.sent), this.#fields, false);
      if (record > 0) return this.#remember(record, lane.serial);
      this.#full = lane;
      return false;
    } catch (error) {
      return this.#fail(error as RingstageError, cached.payload);
    }
  }

  #fail(error: RingstageError, payload: Payload): boolean {
    const { state } = this;
    const hopeless = error.code === "ERR_INVALID_MESSAGE";
    state.failures.deliveries++;
    state.report(error, "cannot deliver");
    if (!hopeless && this.#retrier.retryLater()) return false;
    state.deadLetter(this.sent, payload, this.route.name, hopeless ? "undecodable" : "timeout", error);
    return this.#remember(0, 0);
  }

  #remember(record: number, serial: number): true {
    if ((this.sent - this.handled) * 2 === this.#recordRefs.length) {
      // Copy the old entries into both halves, so that each token's entry is at its new index.
      const recordRefs = new Int32Array(this.#recordRefs.length * 2);
      recordRefs.set(this.#recordRefs);
      recordRefs.set(this.#recordRefs, this.#recordRefs.length);
      this.#recordRefs = recordRefs;
    }
    const at = (this.sent++ * 2) % this.#recordRefs.length;
    this.#recordRefs[at] = record;
    this.#recordRefs[at + 1] = serial;
    return true;
  }
}
