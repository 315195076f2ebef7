import { List, setTimeout } from "@ringstage/base";
import type { Payload } from "@ringstage/queue/memory";
import type { DataDir } from "./data-dir.js";
import { parse } from "./parse.js";
import { Block, type Entry, FILE_HEADER_BYTES, Kind } from "./segment.js";
import { isMissing, isShortage, SEGMENT_BYTES, type Segment } from "./segment-file.js";

const BLOCK_BYTES = 256 * 1024;
const MAX_UNWRITTEN_BLOCKS = 4;
const RETRY_MS = 250;
/** The lane goes on without a file that cannot be read after this many tries, unless the process only lacks descriptors or memory. */
const READ_TRIES = 40;

/** What a spool held when it was closed. Of the first segment's messages, those in `read` had been taken out. */
export interface Leftovers {
  readonly segments: Segment[];
  readonly read: Entry[];
  readonly unwritten: Entry[];
}

/** A first-in, first-out queue of messages on disk. It never blocks: it calls `wake` when a read or write has ended. */
export class Spool {
  readonly #segments = new List<Segment>();
  /** The segment that takes the next write. */
  #active: Segment | undefined;
  /** After the segments. The first may be in the middle of a write, and the last may still be filling. */
  readonly #blocks = new List<Block>();
  #filling: Block | undefined;
  /** The oldest messages, read back: all those of one segment, or of one block. */
  #loaded: Entry[] = [];
  #loadedFrom: Segment | undefined;
  #next = 0;
  #writing: Promise<void> | undefined;
  #reading: Promise<void> | undefined;
  #failedReads = 0;
  #resting = false;
  #closed = false;

  constructor(
    readonly dir: DataDir,
    readonly actor: object,
    readonly wake: () => void,
    readonly report: (error: Error) => void,
    /** That many of the oldest messages were in a file that is damaged or missing. */
    readonly lose: (count: number, file: string) => void,
  ) {}

  /** When the disk is slow or full, this is what holds senders back. */
  get hasRoom(): boolean {
    return this.#blocks.size < MAX_UNWRITTEN_BLOCKS && !this.#closed;
  }

  push(payload: Payload): void {
    if (this.#filling === undefined || this.#filling.bytes >= Math.min(BLOCK_BYTES, this.dir.maxBytes / 8)) {
      this.#filling = new Block();
      this.#blocks.push(this.#filling);
    }
    this.#filling.message(Kind.Spilled, payload);
  }

  /** Starts writing what has been pushed. */
  write(): void {
    const block = this.#blocks.first;
    if (block === undefined || this.#writing !== undefined || this.#resting || this.#closed) return;
    if (block === this.#filling) this.#filling = undefined;
    const last = this.#active;
    const isOpen =
      last !== undefined && !last.broken && last.bytes < Math.min(SEGMENT_BYTES, this.dir.maxBytes / 4);
    const segment = isOpen ? last : this.dir.create(this.actor);
    const written = (): void => {
      this.#blocks.shift();
      if (!isOpen) this.#segments.push(segment);
      this.#active = segment;
    };
    this.#writing = segment
      .append(block, false)
      .then(written, this.#rest)
      .finally(() => {
        this.#writing = undefined;
        this.wake();
      });
  }

  /** The oldest message, if it is in memory. If it is on disk, this starts to fetch it. */
  get front(): Entry | undefined {
    if (this.#next === this.#loaded.length && this.#reading === undefined && !this.#closed) this.#load();
    return this.#loaded[this.#next];
  }

  shift(): void {
    if (++this.#next < this.#loaded.length) return;
    if (this.#loadedFrom !== undefined) this.#readAfter(this.#delete(this.#loadedFrom));
    this.#loadedFrom = undefined;
    this.#loaded = [];
    this.#next = 0;
  }

  async close(): Promise<Leftovers> {
    this.#closed = true;
    await Promise.all([this.#writing, this.#reading]);
    const inMemory = this.#loadedFrom === undefined ? this.#loaded.slice(this.#next) : [];
    return {
      segments: [...(this.#loadedFrom ? [this.#loadedFrom] : []), ...this.#segments],
      read: this.#loadedFrom === undefined ? [] : this.#loaded.slice(0, this.#next),
      unwritten: [...inMemory, ...[...this.#blocks].flatMap(({ data }) => parse(data, 0).entries)],
    };
  }

  #load(): void {
    const segment = this.#segments.first;
    if (this.#writing !== undefined && (segment === undefined || segment === this.#active)) return;
    if (segment === undefined) {
      // Only while the disk is refusing writes does a block go straight back, so that the lane still moves.
      if (!this.#resting) return;
      const block = this.#blocks.shift();
      if (block === this.#filling) this.#filling = undefined;
      if (block !== undefined) this.#loaded = parse(block.data, 0).entries;
      return;
    }
    if (segment === this.#active) this.#active = undefined;
    this.#readAfter(this.#read(segment));
  }

  /** A finished file is deleted before the next is read, so after a crash only the oldest file can hold mail that has run. */
  #readAfter(work: Promise<void>): void {
    this.#reading = work.finally(() => {
      this.#reading = undefined;
      this.wake();
    });
  }

  async #read(segment: Segment): Promise<void> {
    let entries: Entry[] | undefined;
    try {
      const all = parse(await segment.read(), FILE_HEADER_BYTES).entries;
      entries = all.filter(({ kind }) => kind === Kind.Spilled);
    } catch (error) {
      this.report(error as Error);
      if (isShortage(error) || (!isMissing(error) && ++this.#failedReads < READ_TRIES))
        return new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    this.#failedReads = 0;
    this.#segments.shift();
    const found = entries?.length ?? 0;
    if (found < segment.count) this.lose(segment.count - found, segment.path);
    segment.count = found;
    // A file that could not be read is left for a later process, which may do better.
    if (entries === undefined) return segment.resize(0);
    if (found === 0) return this.#delete(segment);
    this.#loaded = entries;
    this.#loadedFrom = segment;
  }

  #delete(segment: Segment): Promise<void> {
    return this.dir.delete(segment).catch(this.report);
  }

  readonly #rest = (error: Error): void => {
    this.report(error);
    this.#resting = true;
    setTimeout(() => {
      this.#resting = false;
      this.wake();
    }, RETRY_MS).unref();
  };
}
