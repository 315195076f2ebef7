import type { Payload } from "#queue";
import { type DataDir, SEGMENT_BYTES } from "../disk/data-dir.js";
import { Block, Kind } from "../disk/segment.js";
import { summary } from "../log/logger.js";
import type { Sender } from "../send/sender.js";
import type { Kept } from "./letter.js";
import { Shelf } from "./shelf.js";
import type { Letter } from "./store.js";

/** The dead letters in `dataDir`: copies of those in memory, and those that are on disk alone. */
export class Archive {
  readonly #dir: DataDir;
  readonly #sender: Sender;
  /** What earlier processes left, and spilled mail that a stop left. There may be far too many for memory. */
  #shelves: Shelf[] = [];
  /** The shelf that takes the next copy. */
  #copies: Shelf | undefined;

  constructor(dir: DataDir, sender: Sender) {
    this.#dir = dir;
    this.#sender = sender;
    const begun = new Set<string | undefined>();
    for (const segment of dir.found) {
      const shelf = new Shelf(segment);
      const { actor, damage } = shelf.recover();
      shelf.mayHaveRun = !begun.has(actor);
      begun.add(actor);
      if (damage !== undefined) sender.outbox.site.log().warn({ file: segment.path }, damage);
      this.shelve(shelf);
    }
  }

  get size(): number {
    return this.#dir.lost ? 0 : this.#shelves.reduce((sum, { size }) => sum + size, 0);
  }

  shelve(shelf: Shelf): void {
    this.#shelves.push(shelf);
    // Later letters go in a later file.
    this.#copies = undefined;
  }

  /** Writes a copy of a letter, and returns what removes it. It throws if the disk is full. */
  save(letter: Payload): () => void {
    const last = this.#copies;
    const shelf =
      last !== undefined && last.size > 0 && last.segment.bytes < SEGMENT_BYTES
        ? last
        : new Shelf(this.#dir.create());
    const number = shelf.segment.count;
    this.#dir.locked(() => shelf.segment.appendSync(new Block().message(Kind.Letter, letter)));
    shelf.size++;
    this.#copies = shelf;
    return () => this.remove(shelf, number, number + 1);
  }

  remove(shelf: Shelf, from: number, to: number): void {
    shelf.strike(from, to);
    try {
      this.#dir.locked(() => shelf.noteStruck(from, to));
    } catch (error) {
      this.#sender.outbox.site
        .log()
        .error({ error: summary(error as Error) }, "a removed dead letter is still on disk");
    }
  }

  /** Its letters and those in memory, oldest first. It reads one file at a time. */
  *among(inMemory: readonly Letter[]): Iterable<Kept> {
    this.#shelves = this.#shelves.filter(({ size }) => size > 0);
    let next = 0;
    for (const shelf of [...this.#shelves]) {
      while (inMemory[next]?.number < shelf.after) yield inMemory[next++];
      for (const [number, read] of shelf.size > 0 && !this.#dir.lost ? shelf.read(this.#sender) : [])
        yield new Shelved(this, shelf, number, read);
    }
    yield* inMemory.slice(next);
  }
}

/** Each reader has its own of these, so what they must agree on is the shelf's. */
class Shelved implements Kept {
  readonly origin = 0;

  constructor(
    readonly archive: Archive,
    readonly shelf: Shelf,
    readonly number: number,
    readonly read: Kept["read"],
  ) {}

  get present(): boolean {
    return this.shelf.has(this.number);
  }

  get inHand(): boolean {
    return this.shelf.inHand.has(this.number);
  }

  set inHand(inHand: boolean) {
    if (inHand) this.shelf.inHand.add(this.number);
    else this.shelf.inHand.delete(this.number);
  }

  remove(): void {
    this.archive.remove(this.shelf, this.number, this.number + 1);
  }
}
