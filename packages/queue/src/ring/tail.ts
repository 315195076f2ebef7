import type { Arena } from "../memory/arena.js";
import { Pin, RingWord, Size, ThreadWord } from "../memory/layout.js";
import type { Payload } from "../memory/view.js";
import { createChunk, pagesAfter, pagesFor } from "./chunk.js";
import { Cursor, type RingId } from "./cursor.js";
import { Head, Miss } from "./head.js";
import {
  blobPages,
  ChunkWord,
  costOf,
  jumpTo,
  payloadStart,
  RecordWord,
  State,
  sizeFor,
  spanOf,
  stateOf,
  withState,
} from "./record.js";
import { Staged } from "./staged.js";

/** A shorter run would leave too much of its chunk, and of the one before, unused. */
const MIN_RUN = 32;
const MAX_RUN_WORDS = (Size.MaxChunkPages << Size.PageShift) - ChunkWord.Records - 2;

/** Records that lie one after another in a chunk. */
export interface Run {
  readonly serial: number;
  readonly first: number;
  readonly last: number;
  readonly count: number;
}

/** A producer's cursor: it rests on the first header that is still 0. */
export class Tail extends Cursor {
  /** Where the head was when last seen. It is looked at again only when the ring seems full. */
  readonly head: Head;
  readonly #maxCount: number;
  readonly #maxBytes: number;
  /** It uses the Reply pin, and so may allocate the memory that is kept in reserve. */
  readonly #privileged: boolean;

  /** With `unbounded`, its claims ignore the ring's quota. */
  constructor(arena: Arena, ring: RingId, pin = Pin.Push, unbounded = false) {
    super(arena, ring, RingWord.Tail, pin);
    this.head = new Head(arena, ring, Pin.Visit);
    this.#maxCount = unbounded ? Infinity : arena.floats[(this.descriptor + RingWord.MaxCount) >> 1];
    this.#maxBytes = unbounded ? Infinity : arena.words[this.descriptor + RingWord.MaxBytes];
    this.#privileged = pin === Pin.Reply;
  }

  /** Walks to the end. False if the ring is closed. */
  find(): boolean {
    if (!this.enter()) return false;
    for (;;) {
      const header = Atomics.load(this.words, this.at);
      if (header === 0) return true;
      if (!this.#pass(header)) return false;
    }
  }

  /** Whether a payload of `length` words fits, as far as this cursor has seen. It touches no shared memory. */
  seemsToFit(length: number): boolean {
    return this.#fits(costOf(sizeFor(length, this.arena.envelope)));
  }

  /** Whether a payload of `length` words would have been accepted just now. */
  room(length: number): true | Miss.Full | Miss.Closed {
    const cost = costOf(sizeFor(length, this.arena.envelope));
    while (this.find()) {
      if (this.#fits(cost)) return true;
      if (this.#isFull(cost)) return Miss.Full;
    }
    return Miss.Closed;
  }

  /**
   * Claims a record and copies the payload into it. The caller fills in the envelope, then publishes or
   * voids it at once, since consumers cannot get past a claim. If this throws, it must wake them.
   */
  claim(payload: Payload): number | Miss.Full | Miss.Closed | Miss.NoMemory {
    const { arena } = this;
    const { length } = payload;
    const size = sizeFor(length, arena.envelope);
    const record = size < 0 ? this.#reserveWithBlob(size, payload) : this.#reserve(size);
    if (record < 0) return record;
    this.words[record + RecordWord.Length] = length;
    try {
      if (size < 0) payload.copyTo(arena.blobView, payloadStart(arena, record));
      else payload.copyTo(arena.view, record + RecordWord.Envelope + arena.envelope);
    } catch (error) {
      // A claim of a live thread is never repaired. No call of ours here: the stack may be what ran out.
      Atomics.store(this.words, record, this.words[record] + (State.Void - State.Claimed));
      throw error;
    }
    if (payload.transferables !== undefined)
      for (const each of payload.transferables) each.transfer(record, this.serial);
    return record;
  }

  /**
   * Accepts up to `wanted` records at one stroke, by filling a chunk in private and then linking it. `write` fills
   * in each one's envelope and payload, of `length` words. Undefined if too few fit for that to be worth while.
   */
  pushRun(length: number, wanted: number, write: (record: number, index: number) => void): Run | undefined {
    const { arena, words } = this;
    const size = sizeFor(length, arena.envelope);
    if (size < 0) return undefined;
    const span = spanOf(size, arena.envelope);
    const count = this.#roomFor(Math.min(wanted, Math.floor(MAX_RUN_WORDS / span)), costOf(size));
    if (count < MIN_RUN) return undefined;
    const chunk = createChunk(arena, this, pagesFor(count * span), arena.chunkLimit);
    if (chunk === 0) return undefined;
    const first = chunk + ChunkWord.Records;
    const ready = withState(size, State.Ready, arena.threadSlot);
    for (let i = 0, record = first; i < count; i++, record += span) {
      words[record] = ready;
      words[record + RecordWord.Length] = length;
      write(record, i);
    }
    const run = { serial: words[chunk + ChunkWord.Serial], first, last: first + (count - 1) * span, count };
    while (this.#roomFor(count, costOf(size)) === count) {
      arena.floats[(chunk + ChunkWord.Count) >> 1] = this.count;
      arena.floats[(chunk + ChunkWord.Bytes) >> 1] = this.bytes;
      if (!this.#link(chunk)) continue;
      this.find();
      return run;
    }
    arena.chunks.free(chunk >> Size.PageShift);
    return undefined;
  }

  /** Walks to the end, and says how many of those records the quota admits. */
  #roomFor(wanted: number, cost: number): number {
    if (wanted < MIN_RUN || !this.find()) return 0;
    const { head } = this;
    const room = (): number =>
      Math.min(
        wanted,
        this.#maxCount - this.count + head.count,
        Math.floor((this.#maxBytes - this.bytes + head.bytes) / cost),
      );
    if (room() < wanted) head.front();
    return room();
  }

  /** Whether the ring held this share of its quota, in messages or in bytes, when the head was last seen. */
  seemsAbove(share: number): boolean {
    const { head } = this;
    return (
      this.count - head.count >= this.#maxCount * share || this.bytes - head.bytes >= this.#maxBytes * share
    );
  }

  /** The same, as of now. The head is left alone unless it matters. */
  isAbove(share: number): boolean {
    return this.seemsAbove(share) && this.head.front() !== State.End && this.seemsAbove(share);
  }

  /** Refuses every later claim. Earlier ones are still published and taken. */
  close(): void {
    while (this.find()) Atomics.compareExchange(this.words, this.at, 0, State.End);
  }

  #reserve(size: number): number {
    if (!this.enter()) return Miss.Closed;
    const { words, arena } = this;
    const cost = costOf(size);
    const span = spanOf(size, arena.envelope);
    const claimed = withState(size, State.Claimed, arena.threadSlot);
    for (;;) {
      const at = this.at;
      // A plain read will do: a header that is not 0 has its final size, and the CAS checks one that is.
      let header = words[at];
      if (header === 0) {
        if (!this.#fits(cost)) {
          if (this.#isFull(cost)) return Miss.Full;
          continue;
        }
        if (at + span > words[this.chunk + ChunkWord.End]) {
          if (!this.#extend(span)) return Miss.NoMemory;
          continue;
        }
        header = Atomics.compareExchange(words, at, 0, claimed);

        if (header === 0) {
          this.step(claimed);
          return at;
        }
        this.lostRaces = (this.lostRaces + 1) & 0xffff;
      }
      if (!this.#pass(header)) return Miss.Closed;
    }
  }

  #reserveWithBlob(size: number, payload: Payload): number {
    const { blobs, envelope } = this.arena;
    const staged = payload instanceof Staged ? payload : undefined;
    const room = this.room(payload.length);
    if (room !== true) return room;
    const blob =
      staged?.blob ??
      this.arena.allocateBlob(blobPages(size), this.#privileged ? undefined : this.arena.blobLimit);
    if (blob === 0) return Miss.NoMemory;
    const record = this.#reserve(size);
    if (record < 0) {
      if (staged === undefined) blobs.free(blob);
    } else {
      if (staged !== undefined) staged.blob = 0;
      // Point at it before sharing it: at every step either this thread or the record owns the blob.
      this.words[record + RecordWord.Envelope + envelope] = blob;
      blobs.share(blob);
    }
    return record;
  }

  #pass(header: number): boolean {
    const state = stateOf(header);
    if (state === State.End) return false;
    if (state !== State.Jump) {
      this.step(header);
      return true;
    }
    this.advance(RingWord.Tail, header);
    return this.seek();
  }

  /** An empty ring admits a message of any size. */
  #fits(cost: number): boolean {
    const queued = this.count - this.head.count;
    return queued <= 0 || (queued < this.#maxCount && this.bytes - this.head.bytes + cost <= this.#maxBytes);
  }

  /** True only if the ring was full at one instant: the tail stood still while we read the head. */
  #isFull(cost: number): boolean {
    this.head.front();
    return !this.#fits(cost) && Atomics.load(this.words, this.at) === 0;
  }

  /** Offers a new chunk as the next in the chain. False if memory is spent. */
  #extend(span: number): boolean {
    const { arena } = this;
    const limit = this.#privileged ? undefined : arena.chunkLimit;
    const chunk = createChunk(arena, this, pagesAfter(arena, this.chunk, span), limit);
    if (chunk !== 0 && !this.#link(chunk)) arena.chunks.free(chunk >> Size.PageShift);
    return chunk !== 0;
  }

  /** Puts a chunk that this thread owns at the end of the chain. False, and it is still ours, if the end had moved. */
  #link(chunk: number): boolean {
    const { arena, words } = this;
    const page = chunk >> Size.PageShift;
    // It is shared before it is linked, so the journal is what lets repair free it if the link never comes.
    words[arena.self + ThreadWord.LinkAt] = this.at;
    words[arena.self + ThreadWord.Linking] = chunk;
    arena.chunks.share(page);
    const lost = Atomics.compareExchange(words, this.at, 0, jumpTo(chunk, arena.threadSlot)) !== 0;
    if (lost) arena.chunks.unshare(page);
    words[arena.self + ThreadWord.Linking] = 0;
    return !lost;
  }
}
