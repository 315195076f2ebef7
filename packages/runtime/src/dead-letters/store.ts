import { type Link, List } from "@ringstage/base";
import { Copy, Pair, type Payload } from "@ringstage/queue/memory";
import type { DeadLetter } from "../api/system.js";
import type { Span } from "../disk/segment.js";
import { seatOfOrigin } from "../mailbox/envelope.js";
import { MAIN, type Site } from "../mailbox/site.js";
import { SeatCount } from "../mailbox/status.js";
import type { Sender } from "../send/sender.js";
import type { LetterHead } from "../settle/letter.js";
import type { Archive } from "./archive.js";
import { type Kept, toDeadLetter } from "./letter.js";
import type { Shelf } from "./shelf.js";

/** Counted while the disk is refusing letters, so that to every thread the store looks full. */
const DISK_FULL_BYTES = 2 ** 50;

/** It stays encoded, so that its size is known and each reader gets a copy of its own. */
export class Letter implements Kept {
  link: Link<Letter> | undefined;
  inHand = false;
  /** Where it is on disk, once it has been synced. */
  copy: { readonly shelf: Shelf; readonly span: Span } | undefined;

  constructor(
    readonly store: LetterStore,
    readonly head: LetterHead,
    readonly pair: Copy,
    /** How many came before it. */
    readonly number: number,
  ) {}

  get present(): boolean {
    return this.link !== undefined;
  }

  get origin(): number {
    return this.head.origin;
  }

  read(): DeadLetter {
    const { sender } = this.store;
    return toDeadLetter(this.head, () =>
      sender.outbox.site.formatFor(this.head.to.schema).decode(this.pair.view, this.pair.start, sender),
    );
  }

  mark(): Promise<void> | undefined {
    return this.copy && this.store.archive?.mark(this.copy.shelf);
  }

  remove(): () => void {
    this.store.remove(this);
    return () => this.store.erase(this);
  }
}

/** This process's dead letters, oldest first. Threads count them in as they post them; the store counts them out. */
export class LetterStore {
  readonly letters = new List<Letter>();
  /** How many have ever arrived, and how many of those were pushed out by newer ones. */
  added = 0;
  evicted = 0;
  #bytes = 0;
  #diskFull = false;
  readonly #site: Site;
  /** What has arrived from each seat, of what that seat has counted. */
  readonly #arrived: { letters: number; bytes: number }[];
  /** By actor and sending thread, for `flush`. */
  readonly #told = new Map<string, number>();

  constructor(
    readonly sender: Sender,
    readonly archive: Archive | undefined,
    /** Is told how many letters are in memory only, whenever that may have changed. */
    readonly onUnsaved: (count: number) => void,
  ) {
    if (archive !== undefined) archive.onWritten = () => this.#noteUnsaved();
    this.#site = sender.outbox.site;
    this.#arrived = this.#site.handle.inboxes.map(() => ({ letters: 0, bytes: 0 }));
  }

  get isFull(): boolean {
    const { max, maxBytes, overflow } = this.#site.settings.deadLetters;
    return overflow === "halt" && (this.letters.size >= max || this.#bytes >= maxBytes || this.#diskFull);
  }

  /** `poster` is the thread that has counted it, or 0. */
  add(payload: Payload, poster: number): Letter {
    const { notes, status, settings } = this.#site;
    const pair = new Copy(payload);
    const head = notes.decode(
      pair.view,
      pair.start + Pair.split(pair.view, pair.start, pair.length),
      this.sender,
    ) as LetterHead;
    const letter = new Letter(this, head, pair, this.added++);
    const seat = seatOfOrigin(poster);
    if (status.origin(seat) === poster) {
      this.#arrived[seat].letters++;
      this.#arrived[seat].bytes += pair.length * 4;
    } else {
      this.#site.status.addLetters(MAIN, 1, pair.length * 4);
    }
    letter.link = this.letters.push(letter);
    this.#track(letter, 1);
    this.archive?.save(letter);
    const { max, maxBytes, overflow } = settings.deadLetters;
    while (
      overflow === "drop-oldest" &&
      this.letters.size > 1 &&
      (this.letters.size > max || this.#bytes > maxBytes)
    ) {
      const erase = (this.letters.first as Letter).remove();
      erase();
      this.evicted++;
    }
    this.#noteUnsaved();
    return letter;
  }

  remove(letter: Letter): void {
    if (letter.link === undefined) return;
    this.letters.remove(letter.link);
    letter.link = undefined;
    this.archive?.unsaved.delete(letter);
    this.#track(letter, -1);
    this.#site.status.addLetters(MAIN, -1, -letter.pair.length * 4);
    this.#noteUnsaved();
  }

  erase(letter: Letter): void {
    this.archive?.unsave(letter);
    this.#noteUnsaved();
  }

  #noteUnsaved(): void {
    const { archive } = this;
    this.onUnsaved(archive === undefined ? this.letters.size : archive.unsaved.size);
    if (archive === undefined || this.#diskFull === (archive.failing && archive.unsaved.size > 0)) return;
    this.#diskFull = !this.#diskFull;
    this.#site.status.addLetters(MAIN, 0, this.#diskFull ? DISK_FULL_BYTES : -DISK_FULL_BYTES);
  }

  /** A dead thread may have counted a letter that it never posted. Those still to arrive are counted anew. */
  reconcile(seat: number): void {
    const { status } = this.#site;
    const { letters, bytes } = this.#arrived[seat];
    this.#site.status.addLetters(
      seat,
      letters - status.count(seat, SeatCount.Letters),
      bytes - status.count(seat, SeatCount.LetterBytes),
    );
  }

  /** How many of one thread's tells to one actor are dead letters. */
  toldBy(origin: number, generation: number): number {
    return this.#told.get(`${generation}/${origin}`) ?? 0;
  }

  countTold(origin: number, generation: number, change: number): void {
    const count = this.toldBy(origin, generation) + change;
    if (count === 0) this.#told.delete(`${generation}/${origin}`);
    else this.#told.set(`${generation}/${origin}`, count);
  }

  #track({ head, pair }: Letter, change: number): void {
    this.countTold(head.origin, head.to.id.generation, change);
    this.#bytes += change * pair.length * 4;
  }
}
