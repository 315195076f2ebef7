import {
  deferred,
  Gauge,
  invalidOption,
  isPending,
  Miss,
  now,
  Pair,
  type Payload,
  type Spot,
  show,
  slice,
} from "#queue";
import type { Id } from "../contract/control.js";
import type { DeadLetter, DeadLetters } from "../contract/system.js";
import { summary } from "../log/logger.js";
import type { Extras } from "../mailbox/envelope.js";
import { MAIN } from "../mailbox/site.js";
import { Poll } from "../schedule/loop.js";
import { until } from "../schedule/until.js";
import { keep, offerAll, partFor, waitingCall } from "../send/parts.js";
import type { Route } from "../send/route.js";
import type { Sender } from "../send/sender.js";
import { Waiting } from "../send/waiting.js";
import type { Inbox } from "../thread/inbox.js";
import type { Archive } from "./archive.js";
import type { Kept } from "./letter.js";
import { type Letter, LetterStore } from "./store.js";

const LOG_EVERY_MS = 1000;

type Match = (letter: DeadLetter) => boolean;

/** A replayed message. The thread that first told it may flush, and it is not in that thread's trail. */
interface Replayed extends Spot {
  readonly origin: number;
  readonly generation: number;
}

/** Receives dead letters on the main thread, and answers for them. */
export class LetterOffice {
  readonly store: LetterStore;
  /** What users see. */
  readonly deadLetters: DeadLetters;
  readonly #posted: Gauge;
  #replayed: Replayed[] = [];
  /** The actors that have had a line in the log since `#windowStart`, and how many letters had none. */
  readonly #logged = new Set<string>();
  #unlogged = 0;
  #windowStart = 0;

  constructor(
    readonly sender: Sender,
    readonly inbox: Inbox,
    readonly archive: Archive | undefined,
    readonly routeNamed: (name: string) => Route | undefined,
    readonly announce: (letter: Letter) => void,
  ) {
    const { arena, handle } = sender.outbox.site;
    this.store = new LetterStore(sender, archive);
    this.#posted = new Gauge(arena, handle.inboxes[MAIN]);
    const size = (): number => this.#size();
    this.deadLetters = {
      get size() {
        return size();
      },
      replay: (match) => this.#each(match, (letter) => this.#replay(letter)),
      discard: (match) => this.#each(match, (letter) => letter.remove()),
      [Symbol.asyncIterator]: () => this.#read(),
    };
  }

  /** Takes a Pair of a message and its LetterHead. `poster` is the thread that has counted it, or 0. */
  receive(pair: Payload, poster: number): void {
    const letter = this.store.add(pair, poster);
    const { id, to, reason, error, attempts } = letter.head;
    this.announce(letter);
    if (now() - this.#windowStart >= LOG_EVERY_MS) {
      this.#windowStart = now();
      this.#logged.clear();
    }
    if (this.#logged.has(to.name) || this.#logged.size >= 10) {
      this.#unlogged++;
      return;
    }
    const fields = {
      actor: to.name,
      id,
      reason,
      attempts,
      // A parser's error quotes what it could not parse.
      error: reason === "undecodable" ? error && { type: error.name } : summary(error),
      unlogged: this.#unlogged,
      evicted: this.store.evicted,
    };
    this.sender.outbox.site.log().warn(fields, "dead letter");
    this.#logged.add(to.name);
    this.#unlogged = 0;
  }

  /** Resolves once every letter that has been posted so far is in the store. */
  async collect(): Promise<void> {
    const posted = this.#posted.claimed;
    await until(() => this.#readInbox(posted));
  }

  /** Reads the letters that have been posted. False if some have to wait, as one before them is half written. */
  catchUp(): boolean {
    return this.#readInbox(this.#posted.claimed);
  }

  async undelivered(actor: Id, origin: number): Promise<number> {
    let letters = 0;
    // In one step: a replay between two would move a message from where we have yet to look to where we have.
    await until(() => {
      this.#prune();
      if (this.#replayed.some((spot) => spot.origin === origin && spot.generation === actor.generation))
        return false;
      const complete = this.catchUp();
      letters = this.store.toldBy(origin, actor.generation);
      return complete;
    });
    return letters;
  }

  #readInbox(posted: number): boolean {
    while (this.inbox.taken < posted && this.inbox.poll() === Poll.Worked);
    return this.inbox.taken >= posted;
  }

  #size(): number {
    this.catchUp();
    return this.store.letters.size + (this.archive?.size ?? 0);
  }

  async *#read(): AsyncIterator<DeadLetter> {
    await this.collect();
    for (const letter of this.#letters()) {
      if (slice.step()) await slice.next;
      if (letter.present) yield letter.read();
    }
  }

  #letters(): Iterable<Kept> {
    const inMemory = [...this.store.letters];
    return this.archive?.among(inMemory) ?? inMemory;
  }

  /** Works on the letters that are here now, so one that fails again is not replayed twice. */
  async #each(match: Match | undefined, act: (letter: Kept) => unknown): Promise<number> {
    if (match !== undefined && typeof match !== "function")
      throw invalidOption(`match must be a function, not ${show(match)}`);
    await this.collect();
    let count = 0;
    for (const letter of this.#letters()) {
      if (slice.step()) await slice.next;
      if (!letter.present || letter.inHand || (match !== undefined && !match(letter.read()))) continue;
      letter.inHand = true;
      try {
        await act(letter);
      } finally {
        letter.inHand = false;
      }
      if (!letter.present) count++;
    }
    this.store.save();
    this.#prune();
    return count;
  }

  /** A letter leaves the store in the same step as its message is accepted. No overflow policy applies to it. */
  async #replay(letter: Kept): Promise<void> {
    const { outbox } = this.sender;
    const { origin } = letter;
    const { id, actor, message, reason } = letter.read();
    const route = this.routeNamed(actor);
    if (route === undefined || !route.admits(undefined) || reason === "undecodable") return;
    const place = route.placeOf(message);
    const extras: Extras = { id };
    const payload = new Pair(
      route.format.encode(message, this.sender.moving),
      outbox.site.notes.encode(extras),
    );
    const kept = keep([partFor(route, place, payload)]);
    const [part] = kept.parts;
    const postmark = { ...outbox.tellMark, origin };
    const attempt = (): boolean => {
      const [record] = offerAll(outbox, kept.parts, postmark, false) ?? [Miss.Full];
      if (record > 0) {
        this.#replayed.push({
          record,
          serial: part.lane.tail.serial,
          origin,
          generation: route.id.generation,
        });
        letter.remove();
      }
      return record !== Miss.Full;
    };
    const { promise, resolve, reject } = deferred<void>();
    new Waiting(outbox, undefined, waitingCall(kept, { attempt, resolve, reject }));
    await promise;
  }

  #prune(): void {
    this.#replayed = this.#replayed.filter((spot) => isPending(this.sender.outbox.site.arena, spot));
  }
}
