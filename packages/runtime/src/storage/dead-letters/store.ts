import { List, type ListNode } from "@ringstage/base";
import { Copy, Pair, type Payload } from "@ringstage/queue/memory";
import type { DeadLetter } from "#api";
import { type LetterHead, MAIN, type Shared, ThreadStat, threadSlotOfSender } from "#mailbox";
import type { Span } from "../disk/segment.js";
import type { Archive } from "./archive.js";
import { type LetterDeps, type StoredLetter, toDeadLetter } from "./letter.js";
import type { LetterFile } from "./letter-file.js";

export type StoreDeps = LetterDeps & Shared<"settings" | "status" | "metadata" | "inboxes">;

/** It stays encoded, so that its size is known and each reader gets a copy of its own. */
export class Letter implements StoredLetter {
  node: ListNode<Letter> | undefined;
  locked = false;
  /** Where it is on disk, once it has been synced. */
  copy: { readonly letterFile: LetterFile; readonly span: Span } | undefined;

  constructor(
    readonly store: LetterStore,
    readonly head: LetterHead,
    readonly pair: Copy,
    /** How many came before it. */
    readonly number: number,
  ) {}

  get present(): boolean {
    return this.node !== undefined;
  }

  get senderId(): number {
    return this.head.origin;
  }

  read(): DeadLetter {
    const { formatFor, application } = this.store.deps;
    return toDeadLetter(this.head, () =>
      formatFor(this.head.to.schema).decode(this.pair.view, this.pair.start, application),
    );
  }

  writeMarker(): Promise<void> | undefined {
    return this.copy && this.store.archive?.writeMarker(this.copy.letterFile);
  }

  remove(): () => void {
    this.store.remove(this);
    return () => this.store.erase(this);
  }
}

/** This process's dead letters, oldest first. A thread counts each letter that it sends, and the store subtracts those that leave. */
export class LetterStore {
  readonly letters = new List<Letter>();
  /** How many have ever arrived, and how many of those were pushed out by newer ones. */
  added = 0;
  evicted = 0;
  #bytes = 0;

  /** By thread slot, how much of what that thread has counted has arrived. */
  readonly #arrived: { letters: number; bytes: number }[];
  /** By actor and sending thread, for `flush`. */
  readonly #told = new Map<string, number>();

  constructor(
    readonly deps: StoreDeps,
    readonly archive: Archive | undefined,
    /** Is called with how many letters are in memory only, whenever that may have changed. */
    readonly onUnsaved: (count: number) => void,
  ) {
    if (archive !== undefined) archive.onWritten = () => this.#noteUnsaved();
    this.#arrived = deps.inboxes.map(() => ({ letters: 0, bytes: 0 }));
  }

  get isFull(): boolean {
    const { max, maxBytes, overflow } = this.deps.settings.deadLetters;
    if (overflow !== "halt") return false;
    return this.letters.size >= max || this.#bytes >= maxBytes || this.deps.status.diskFull;
  }

  /** `countedBy` is the sender id of the thread that has counted it, or 0. */
  add(payload: Payload, countedBy: number): Letter {
    const { metadata, status, settings } = this.deps;
    const pair = new Copy(payload);
    const headAt = Pair.second(pair.view, pair.start, pair.length);
    const head = metadata.decode(pair.view, headAt, this.deps.application) as LetterHead;
    const letter = new Letter(this, head, pair, this.added++);
    const threadSlot = threadSlotOfSender(countedBy);
    if (status.isAlive(countedBy)) {
      this.#arrived[threadSlot].letters++;
      this.#arrived[threadSlot].bytes += pair.length * 4;
    } else {
      this.deps.status.addLetters(MAIN, 1, pair.length * 4);
    }
    letter.node = this.letters.push(letter);
    this.#track(letter, 1);
    this.archive?.save(letter);
    const { max, maxBytes, overflow } = settings.deadLetters;
    const isOverfull = (): boolean => this.letters.size > max || this.#bytes > maxBytes;
    while (overflow === "drop-oldest" && this.letters.size > 1 && isOverfull()) {
      const erase = (this.letters.first as Letter).remove();
      erase();
      this.evicted++;
    }
    this.#noteUnsaved();
    return letter;
  }

  remove(letter: Letter): void {
    if (letter.node === undefined) return;
    this.letters.remove(letter.node);
    letter.node = undefined;
    this.archive?.unsaved.delete(letter);
    this.#track(letter, -1);
    this.deps.status.addLetters(MAIN, -1, -letter.pair.length * 4);
    this.#noteUnsaved();
  }

  erase(letter: Letter): void {
    this.archive?.unsave(letter);
    this.#noteUnsaved();
  }

  #noteUnsaved(): void {
    const { archive } = this;
    this.onUnsaved(archive === undefined ? this.letters.size : archive.unsaved.size);
    if (archive !== undefined) this.deps.status.diskFull = archive.failing && archive.unsaved.size > 0;
  }

  /** A dead thread may have counted a letter that it never sent. `add` counts again any that have yet to arrive. */
  reconcile(threadSlot: number): void {
    const { status } = this.deps;
    const { letters, bytes } = this.#arrived[threadSlot];
    status.setCount(threadSlot, ThreadStat.Letters, letters);
    status.setCount(threadSlot, ThreadStat.LetterBytes, bytes);
  }

  /** How many of one thread's tells to one actor are dead letters. */
  toldBy(senderId: number, generation: number): number {
    return this.#told.get(`${generation}/${senderId}`) ?? 0;
  }

  countTold(senderId: number, generation: number, change: number): void {
    const count = this.toldBy(senderId, generation) + change;
    if (count === 0) this.#told.delete(`${generation}/${senderId}`);
    else this.#told.set(`${generation}/${senderId}`, count);
  }

  #track({ head, pair }: Letter, change: number): void {
    this.countTold(head.origin, head.to.id.generation, change);
    this.#bytes += change * pair.length * 4;
  }
}
