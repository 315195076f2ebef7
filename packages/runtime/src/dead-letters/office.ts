import { deferred, Gauge, invalidOption, isPending, Miss, now, Pair, type Spot, show, slice } from "#queue";
import type { Id } from "../contract/control.js";
import type { DeadLetter, DeadLetters } from "../contract/system.js";
import { summary } from "../log/logger.js";
import { type Extras, Flag } from "../mailbox/envelope.js";
import { MAIN } from "../mailbox/site.js";
import { Poll } from "../schedule/loop.js";
import { until } from "../schedule/until.js";
import { keep, offerAll } from "../send/parts.js";
import type { Route } from "../send/route.js";
import type { Sender } from "../send/sender.js";
import { Waiting } from "../send/waiting.js";
import type { Inbox, Received } from "../thread/inbox.js";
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
  readonly #sender: Sender;
  readonly #inbox: Inbox;
  readonly #posted: Gauge;
  readonly #routeNamed: (name: string) => Route | undefined;
  readonly #leaving = new Set<Letter>();
  #replayed: Replayed[] = [];
  /** The actors that have had a line in the log since `#windowStart`, and how many letters had none. */
  readonly #logged = new Set<string>();
  #unlogged = 0;
  #windowStart = 0;

  constructor(sender: Sender, inbox: Inbox, routeNamed: (name: string) => Route | undefined) {
    const { arena, handle } = sender.outbox.site;
    this.store = new LetterStore(sender);
    this.#sender = sender;
    this.#inbox = inbox;
    this.#posted = new Gauge(arena, handle.inboxes[MAIN]);
    this.#routeNamed = routeNamed;
    const size = (): number => this.#size();
    this.deadLetters = {
      get size() {
        return size();
      },
      replay: (match) => this.#each(match, (letter) => this.#replay(letter)),
      discard: (match) => this.#each(match, (letter) => this.store.remove(letter)),
      [Symbol.asyncIterator]: () => this.#read(),
    };
  }

  receive(received: Received): Letter {
    const letter = this.store.receive(received);
    const { id, to, reason, error, attempts } = letter.head;
    if (now() - this.#windowStart >= LOG_EVERY_MS) {
      this.#windowStart = now();
      this.#logged.clear();
    }
    if (this.#logged.has(to.name) || this.#logged.size >= 10) {
      this.#unlogged++;
      return letter;
    }
    const fields = {
      actor: to.name,
      id,
      reason,
      attempts,
      error: summary(error),
      unlogged: this.#unlogged,
      evicted: this.store.evicted,
    };
    this.#sender.outbox.site.log().warn(fields, "dead letter");
    this.#logged.add(to.name);
    this.#unlogged = 0;
    return letter;
  }

  /** Resolves once every letter that has been posted so far is in the store. */
  async collect(): Promise<void> {
    const posted = this.#posted.claimed;
    await until(() => this.#readInbox(posted));
  }

  async undelivered(actor: Id, origin: number): Promise<number> {
    let letters = 0;
    // In one step: a replay between two would move a message from where we have yet to look to where we have.
    await until(() => {
      this.#prune();
      if (this.#replayed.some((spot) => spot.origin === origin && spot.generation === actor.generation))
        return false;
      const complete = this.#readInbox(this.#posted.claimed);
      letters = this.store.toldBy(origin, actor.generation);
      return complete;
    });
    return letters;
  }

  #readInbox(posted: number): boolean {
    while (this.#inbox.taken < posted && this.#inbox.poll() === Poll.Worked);
    return this.#inbox.taken >= posted;
  }

  #size(): number {
    this.#readInbox(this.#posted.claimed);
    return this.store.letters.size;
  }

  async *#read(): AsyncIterator<DeadLetter> {
    await this.collect();
    for (const letter of [...this.store.letters.keys()]) {
      if (slice.step()) await slice.next;
      if (this.store.letters.has(letter)) yield this.store.read(letter);
    }
  }

  /** Works on the letters that are here now, so one that fails again is not replayed twice. */
  async #each(
    match: Match | undefined,
    act: (letter: Letter) => boolean | Promise<boolean>,
  ): Promise<number> {
    if (match !== undefined && typeof match !== "function")
      throw invalidOption(`match must be a function, not ${show(match)}`);
    await this.collect();
    let count = 0;
    for (const letter of [...this.store.letters.keys()]) {
      if (slice.step()) await slice.next;
      if (!this.store.letters.has(letter) || this.#leaving.has(letter)) continue;
      if ((match === undefined || match(this.store.read(letter))) && (await act(letter))) count++;
    }
    this.#prune();
    return count;
  }

  /** A letter leaves the store in the same step as its message is accepted. No overflow policy may drop it. */
  async #replay(letter: Letter): Promise<boolean> {
    const { outbox } = this.#sender;
    const { head } = letter;
    const route = this.#routeNamed(head.to.name);
    if (route === undefined || !route.admits(undefined) || head.reason === "undecodable") return false;
    const { message } = this.store.read(letter);
    const lane = route.laneFor(message);
    const extras: Extras = { id: head.id };
    const payload = new Pair(route.format.encode(message, this.#sender), outbox.site.notes.encode(extras));
    const { parts, bytes } = keep([{ lane, payload }]);
    const postmark = { ...outbox.tellMark, origin: head.origin, flags: Flag.Extras };
    const attempt = (): boolean => {
      const [record] = offerAll(outbox, parts, postmark, false) ?? [Miss.Full];
      if (record > 0) {
        this.#replayed.push({
          record,
          serial: lane.tail.serial,
          origin: head.origin,
          generation: route.id.generation,
        });
        this.store.remove(letter);
      }
      return record !== Miss.Full;
    };
    if (!lane.clear() || !attempt()) {
      const { promise, resolve, reject } = deferred<void>();
      new Waiting(outbox, undefined, { lanes: [lane], bytes, attempt, resolve, reject });
      this.#leaving.add(letter);
      await promise.finally(() => this.#leaving.delete(letter));
    }
    return !this.store.letters.has(letter);
  }

  #prune(): void {
    this.#replayed = this.#replayed.filter((spot) => isPending(this.#sender.outbox.site.arena, spot));
  }
}
