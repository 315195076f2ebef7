import { invalidOption, show, slice } from "@ringstage/base";
import { Pair, type Payload } from "@ringstage/queue/memory";
import type { DeadLetter, DeadLetters, Id } from "#api";
import { summary, ThrottledLog } from "#log";
import type { Extras, LetterFields, LetterHead, Meter, RingId } from "#mailbox";
import { Asker, letterHead, MAIN, Miss } from "#mailbox";
import { Poll } from "#schedule";
import { assertRoomForDelay, type DelayDeps, pendingSend, type Route } from "#send";
import type { ThreadParts } from "#thread";
import type { Archive } from "./archive.js";
import type { StoredLetter } from "./letter.js";
import { Replays } from "./replays.js";
import { type Letter, LetterStore, type StoreDeps } from "./store.js";

const LOG_EVERY_MS = 1000;

type Match = (letter: DeadLetter) => boolean;

export interface LetterEvents {
  /** `saved` resolves once the letter has been synced, or that has failed, and says which. */
  arrived(letter: Letter, saved: Promise<boolean> | undefined): void;
  /** How many letters are in memory only. */
  unsaved(count: number): void;
}

type Deps = StoreDeps &
  DelayDeps &
  ThreadParts<"rings" | "records" | "inboxReader" | "inbox" | "changes" | "waiting">;

/** Receives dead letters on the main thread, and lists, replays and discards them. */
export class DeadLetterQueue {
  readonly store: LetterStore;
  /** What users see. */
  readonly deadLetters: DeadLetters;
  /** Of the main thread's inbox, through which letters arrive. */
  readonly #inbox: Meter;
  readonly replays: Replays;
  readonly #log: ThrottledLog;

  constructor(
    readonly deps: Deps,
    readonly archive: Archive | undefined,
    readonly routeNamed: (name: string) => Route | undefined,
    readonly events: LetterEvents,
  ) {
    const { records, rings, inboxes, log } = deps;
    this.#log = new ThrottledLog(log, LOG_EVERY_MS);
    this.store = new LetterStore(deps, archive, events.unsaved);
    this.replays = new Replays(records, archive, () => this.catchUp());
    this.#inbox = rings.meter([inboxes[MAIN]]);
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
    this.receive(new Pair(message, this.deps.metadata.encode(letterHead(fields))), 0);
  }

  /** Takes a Pair of a message and its LetterHead. `countedBy` is the sender id of the thread that has counted it, or 0. */
  receive(pair: Payload, countedBy: number): LetterHead {
    const letter = this.store.add(pair, countedBy);
    const { id, to, reason, error, attempts } = letter.head;
    const saved = this.archive?.sync().then(() => letter.copy !== undefined);
    this.events.arrived(letter, saved);
    this.replays.noteMove(id, undefined);
    const log = this.#log.about(to.name);
    if (log === undefined) return letter.head;
    // A parser's error quotes what it could not parse, and messages stay out of the log.
    const logged = reason === "undecodable" ? error && { type: error.name } : summary(error);
    const fields = { actor: to.name, id, reason, attempts, error: logged, evicted: this.store.evicted };
    log.warn(fields, "dead letter");
    return letter.head;
  }

  /** Resolves once every letter that has been sent so far is in the store, and the disk is up to date. */
  async collect(): Promise<void> {
    const sent = this.#inbox.claimed;
    await this.deps.changes.until(() => this.#readInbox(sent), { rings: () => this.#inbox.rings });
    await this.archive?.sync();
    this.replays.look();
    await this.archive?.sync();
  }

  /** Reads the letters that have been sent. False if some have to wait, as a notice before them is half written. */
  catchUp(): boolean {
    return this.#readInbox(this.#inbox.claimed);
  }

  /** How many of one sender's tells to an actor are dead letters, once its replays have ended. `rings` are the actor's. */
  async undelivered(actor: Id, senderId: number, rings: () => readonly RingId[]): Promise<number> {
    let letters = 0;
    // In one step: a replay between two steps could move a message from a place we had yet to check to one we had checked.
    const count = (): boolean => {
      if (this.replays.hasPending(senderId, actor.generation)) return false;
      const complete = this.catchUp();
      letters = this.store.toldBy(senderId, actor.generation);
      return complete;
    };
    await this.deps.changes.until(count, { rings: () => [...this.#inbox.rings, ...rings()] });
    await this.archive?.sync();
    return letters;
  }

  #readInbox(upTo: number): boolean {
    const { inbox, inboxReader } = this.deps;
    while (inboxReader.count < upTo && inbox.poll() === Poll.Worked);
    return inboxReader.count >= upTo;
  }

  #size(): number {
    this.catchUp();
    return this.store.letters.size + (this.archive?.size ?? 0);
  }

  async *#read(): AsyncIterator<DeadLetter> {
    for await (const letter of this.#letters()) yield letter.read();
  }

  /** The letters that are here now, less those that are removed before their turn. */
  async *#letters(): AsyncIterable<StoredLetter> {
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
  async #each(match: Match | undefined, act: (letter: StoredLetter) => unknown): Promise<number> {
    if (match !== undefined && typeof match !== "function")
      throw invalidOption(`match must be a function, not ${show(match)}`);
    let count = 0;
    for await (const letter of this.#letters()) {
      if (!letter.present || letter.locked || (match !== undefined && !match(letter.read()))) continue;
      letter.locked = true;
      try {
        await act(letter);
      } finally {
        letter.locked = false;
      }
      if (!letter.present) count++;
    }
    await this.archive?.sync();
    return count;
  }

  /** A letter leaves the store in the same step as its message is accepted. No overflow policy applies to it. */
  async #replay(letter: StoredLetter): Promise<void> {
    const { clock, metadata, application, waiting } = this.deps;
    const { senderId } = letter;
    const { id, actor, message, reason, dueAt, mayHaveRun } = letter.read();
    const route = this.routeNamed(actor);
    if (route === undefined || !route.admits(undefined) || reason === "undecodable") return;
    if (!mayHaveRun) await letter.writeMarker();
    const routingKey = route.routingKeyOf(message);
    const due = dueAt?.getTime() ?? 0;
    const isDelayed = due > clock.now();
    if (isDelayed) assertRoomForDelay(this.deps, route);
    const extras: Extras = isDelayed ? { id, due, routingKey } : { id, ran: mayHaveRun };
    const payload = new Pair(route.format.encode(message, application.withBuffers), metadata.encode(extras));
    const sends = waiting.copy([
      pendingSend(isDelayed ? route.delayRing : route.laneAt(routingKey), routingKey, payload),
    ]);
    const [send] = sends;

    const tryNow = (): boolean => {
      // A store that drops its oldest may have pushed it out meanwhile.
      if (!letter.present) return true;
      const record = send.lane.send(send.payload, { senderId, ask: Asker.None }, false);
      if (record > 0) {
        const replay = { id, senderId, generation: route.id.generation, erase: letter.remove() };
        this.replays.add(replay, isDelayed ? undefined : { record, serial: send.lane.serial });
      }
      return record !== Miss.Full;
    };
    await waiting.wait(undefined, { tryNow }, sends);
  }
}
