import { invalidOption, show, slice } from "@ringstage/base";
import { Pair, type Payload } from "@ringstage/queue/memory";
import { Gauge, Miss } from "@ringstage/queue/ring";
import type { Id } from "../api/control.js";
import type { DeadLetter, DeadLetters } from "../api/system.js";
import { summary } from "../log/logger.js";
import { ThrottledLog } from "../log/throttle.js";
import type { Extras } from "../mailbox/envelope.js";
import { MAIN } from "../mailbox/site.js";
import { Poll } from "../schedule/loop.js";
import { until } from "../schedule/until.js";
import { assertRoomForDelay } from "../send/delayed-target.js";
import { keep, offerOne, partIn } from "../send/parts.js";
import type { Route } from "../send/route.js";
import type { Sender } from "../send/sender.js";
import { Waiting } from "../send/waiting.js";
import { type LetterFields, type LetterHead, letterHead } from "../settle/letter.js";
import type { Inbox } from "../thread/inbox.js";
import type { Archive } from "./archive.js";
import type { Kept } from "./letter.js";
import { Replays } from "./replays.js";
import { type Letter, LetterStore } from "./store.js";

const LOG_EVERY_MS = 1000;

type Match = (letter: DeadLetter) => boolean;

export interface LetterEvents {
  /** `saved` resolves once the letter has been synced, or that has failed, and says which. */
  arrived(letter: Letter, saved: Promise<boolean> | undefined): void;
  /** How many letters are in memory only. */
  unsaved(count: number): void;
}

/** Receives dead letters on the main thread, and answers for them. */
export class LetterOffice {
  readonly store: LetterStore;
  /** What users see. */
  readonly deadLetters: DeadLetters;
  readonly #posted: Gauge;
  readonly replays: Replays;
  readonly #log: ThrottledLog;

  constructor(
    readonly sender: Sender,
    readonly inbox: Inbox,
    readonly archive: Archive | undefined,
    readonly routeNamed: (name: string) => Route | undefined,
    readonly events: LetterEvents,
  ) {
    const { arena, handle, log } = sender.outbox.site;
    this.#log = new ThrottledLog(log, LOG_EVERY_MS);
    this.store = new LetterStore(sender, archive, events.unsaved);
    this.replays = new Replays(arena, archive, () => this.catchUp());
    this.#posted = new Gauge(arena, handle.inboxes[MAIN]);
    const size = (): number => this.#size();
    this.deadLetters = {
      get size() {
        return size();
      },
      replay: (match) => this.#each(match, (letter) => this.#replay(letter)),
      discard: (match) => this.#each(match, (letter) => letter.remove()()),
      [Symbol.asyncIterator]: () => this.#read(),
    };
  }

  /** Makes a letter, on the main thread, of a message that is in no ring. */
  add(message: Payload, fields: LetterFields): void {
    this.receive(new Pair(message, this.sender.outbox.site.notes.encode(letterHead(fields))), 0);
  }

  /** Takes a Pair of a message and its LetterHead. `poster` is the thread that has counted it, or 0. */
  receive(pair: Payload, poster: number): LetterHead {
    const letter = this.store.add(pair, poster);
    const { id, to, reason, error, attempts } = letter.head;
    this.events.arrived(
      letter,
      this.archive?.sync().then(() => letter.copy !== undefined),
    );
    this.replays.noteMove(id, undefined);
    // A parser's error quotes what it could not parse, and messages stay out of the log.
    const logged = reason === "undecodable" ? error && { type: error.name } : summary(error);
    this.#log
      .about(to.name)
      ?.warn(
        { actor: to.name, id, reason, attempts, error: logged, evicted: this.store.evicted },
        "dead letter",
      );
    return letter.head;
  }

  /** Resolves once every letter that has been posted so far is in the store, and the disk is up to date. */
  async collect(): Promise<void> {
    const posted = this.#posted.claimed;
    await until(() => this.#readInbox(posted));
    await this.archive?.sync();
    this.replays.look();
    await this.archive?.sync();
  }

  /** Reads the letters that have been posted. False if some have to wait, as one before them is half written. */
  catchUp(): boolean {
    return this.#readInbox(this.#posted.claimed);
  }

  async undelivered(actor: Id, origin: number): Promise<number> {
    let letters = 0;
    // In one step: a replay between two would move a message from where we have yet to look to where we have.
    await until(() => {
      if (this.replays.hasPending(origin, actor.generation)) return false;
      const complete = this.catchUp();
      letters = this.store.toldBy(origin, actor.generation);
      return complete;
    });
    await this.archive?.sync();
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
    for await (const letter of this.#letters()) yield letter.read();
  }

  /** The letters that are here now, less those that are removed before their turn. */
  async *#letters(): AsyncIterable<Kept> {
    await this.collect();
    const inMemory = [...this.store.letters];
    for await (const letters of this.archive?.among(inMemory) ?? [inMemory]) {
      for (const letter of letters) {
        if (slice.step()) await slice.next;
        if (letter.present) yield letter;
      }
    }
  }

  /** Works on the letters that are here now, so one that fails again is not replayed twice. */
  async #each(match: Match | undefined, act: (letter: Kept) => unknown): Promise<number> {
    if (match !== undefined && typeof match !== "function")
      throw invalidOption(`match must be a function, not ${show(match)}`);
    let count = 0;
    for await (const letter of this.#letters()) {
      if (!letter.present || letter.inHand || (match !== undefined && !match(letter.read()))) continue;
      letter.inHand = true;
      try {
        await act(letter);
      } finally {
        letter.inHand = false;
      }
      if (!letter.present) count++;
    }
    await this.archive?.sync();
    return count;
  }

  /** A letter leaves the store in the same step as its message is accepted. No overflow policy applies to it. */
  async #replay(letter: Kept): Promise<void> {
    const { outbox } = this.sender;
    const { origin } = letter;
    const { id, actor, message, reason, dueAt, mayHaveRun } = letter.read();
    const route = this.routeNamed(actor);
    if (route === undefined || !route.admits(undefined) || reason === "undecodable") return;
    if (!mayHaveRun) await letter.mark();
    const place = route.placeOf(message);
    const due = dueAt?.getTime() ?? 0;
    const isDelayed = due > outbox.site.clock.now();
    if (isDelayed) assertRoomForDelay(route);
    const extras: Extras = isDelayed ? { id, due, place } : { id, ran: mayHaveRun };
    const payload = new Pair(
      route.format.encode(message, this.sender.moving),
      outbox.site.notes.encode(extras),
    );
    const parts = keep(outbox, [partIn(isDelayed ? route.annex : route.laneAt(place), place, payload)]);
    const [part] = parts;
    const postmark = { ...outbox.tellMark, origin };
    const attempt = (): boolean => {
      // A store that drops its oldest may have pushed it out meanwhile.
      if (!letter.present) return true;
      const record = offerOne(part, postmark, false);
      if (record > 0) {
        const replay = { id, origin, generation: route.id.generation, erase: letter.remove() };
        this.replays.add(replay, isDelayed ? undefined : { record, serial: part.lane.tail.serial });
      }
      return record !== Miss.Full;
    };
    await new Promise<void>(
      (resolve, reject) => new Waiting(this.sender, { attempt }, parts, resolve, reject),
    );
  }
}
