import { readFile } from "node:fs/promises";
import { setTimeout } from "node:timers";
import { List, type Payload } from "#queue";
import { type DataDir, SEGMENT_BYTES, type Segment } from "./data-dir.js";
import { Block, type Entry, FILE_HEADER_BYTES, Kind, parse } from "./segment.js";

const BLOCK_BYTES = 256 * 1024;
const MAX_UNWRITTEN_BLOCKS = 4;
const RETRY_MS = 250;

/** What a spool held when it was closed. Of the first segment's messages, `read` had been taken out. */
export interface Leftovers {
  readonly segments: Segment[];
  readonly read: number;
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
  #resting = false;
  #closed = false;

  constructor(
    readonly dir: DataDir,
    readonly actor: object,
    readonly wake: () => void,
    readonly report: (error: Error) => void,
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
    if (this.#active === undefined || this.#active.bytes >= Math.min(SEGMENT_BYTES, this.dir.maxBytes / 4)) {
      this.#active = this.dir.create(this.actor);
      this.#segments.push(this.#active);
    }
    this.#writing = this.#active
      .append(block)
      .then(() => void this.#blocks.shift(), this.#rest)
      .finally(() => {
        this.#writing = undefined;
        this.wake();
      });
  }

  /** The oldest message, if it is at hand. If it is on disk, this starts to fetch it. */
  get front(): Entry | undefined {
    if (this.#next === this.#loaded.length && this.#reading === undefined && !this.#closed) this.#load();
    return this.#loaded[this.#next];
  }

  shift(): void {
    if (++this.#next < this.#loaded.length) return;
    this.#loadedFrom?.delete();
    this.#loadedFrom = undefined;
    this.#loaded = [];
    this.#next = 0;
  }

  async close(): Promise<Leftovers> {
    this.#closed = true;
    await Promise.all([this.#writing, this.#reading]);
    const inMemory = this.#loadedFrom === undefined ? this.#loaded.slice(this.#next) : [];
    return {
      segments: [...(this.#loadedFrom ? [this.#loadedFrom] : []), ...this.#segments].filter(
        ({ count }) => count > 0,
      ),
      read: this.#loadedFrom === undefined ? 0 : this.#next,
      unwritten: [...inMemory, ...[...this.#blocks].flatMap(({ data }) => parse(data).entries)],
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
      if (block !== undefined) this.#loaded = parse(block.data).entries;
      return;
    }
    if (segment === this.#active) this.#active = undefined;
    if (segment.count === 0) {
      this.#segments.shift();
      this.#load();
      return;
    }
    this.#reading = readFile(segment.path)
      .then((data) => {
        const entries = parse(data.subarray(FILE_HEADER_BYTES)).entries.filter(
          ({ kind }) => kind === Kind.Spilled,
        );
        // Going on without some of them would break the lane's order.
        if (entries.length !== segment.count)
          throw new Error(`${segment.path} is damaged; its lane cannot go on`);
        this.#loaded = entries;
        this.#loadedFrom = this.#segments.shift();
      })
      .catch((error) => {
        this.report(error);
        return new Promise<void>((resolve) => setTimeout(resolve, RETRY_MS));
      })
      .finally(() => {
        this.#reading = undefined;
        this.wake();
      });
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
