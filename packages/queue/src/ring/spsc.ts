/*
 * The SPSC ring: one buffer, and one word for each end.
 *
 *   | tail, count | head | data: a power of two | overhang |
 *
 * A *position* counts words and wraps at 2^32; an *index* is a position masked into the data. A record
 * never wraps: one that starts near the end runs on into the overhang. It is | length | number | payload |,
 * or the payload alone when all have one size. Each end commits with one write, so a death needs no undoing.
 */

import { aligned, type Payload, View } from "../memory/view.js";
import { Miss } from "./head.js";
import type { Quota } from "./lifecycle.js";

const enum Word {
  /** The producer's position. Positions are even, so bit 0 is free to mean closed. */
  Tail = 0,
  /** The number of the next record. */
  Count = 1,
  Head = 32,
  Data = 64,
}
const CLOSED = 1;
const PREFIX = 2;

export interface SpscHandle {
  readonly buffer: SharedArrayBuffer;
  readonly capacity: number;
  /** The quota, in words and in records. */
  readonly maxWords: number;
  readonly maxCount: number;
  /** The words in each record, or 0 if they vary. */
  readonly stride: number;
}

/** `payloadWords` is 0 for payloads of any size. `origin`, which is even, is where positions and numbers begin. */
export function createSpsc(quota: Quota, payloadWords: number, origin = 0): SpscHandle {
  const stride = aligned(payloadWords);
  const quotaWords = aligned(Math.ceil(quota.bytes / 4));
  const fitting = stride ? Math.max(1, Math.floor(quota.bytes / 4 / stride)) : 2 ** 30;
  const maxCount = Math.min(quota.messages, fitting);
  const maxWords = stride ? maxCount * stride : quotaWords;
  const longest = stride || PREFIX + quotaWords;
  const capacity = 2 ** Math.ceil(Math.log2(Math.max(maxWords, longest)));
  const buffer = new SharedArrayBuffer((Word.Data + capacity + longest) * 4);
  const words = new Int32Array(buffer);
  words[Word.Tail] = words[Word.Head] = words[Word.Count] = origin;
  return { buffer, capacity, maxWords, maxCount, stride };
}

/** A thread's view of the ring. It calls `becomeProducer` or `becomeConsumer` before using that end. */
export class SpscRing {
  readonly view: View;
  readonly #words: Int32Array;
  readonly #mask: number;
  readonly #maxWords: number;
  readonly #maxCount: number;
  readonly #stride: number;
  #tail = 0;
  #count = 0;
  #head = 0;
  // Each end remembers the other, and looks again only when the ring seems full or empty.
  #seenHead = 0;
  #seenNumber = 0;
  #seenTail = 0;

  constructor(handle: SpscHandle) {
    this.view = new View(handle.buffer);
    this.#words = this.view.words;
    this.#mask = handle.capacity - 1;
    this.#maxWords = handle.maxWords;
    this.#maxCount = handle.maxCount;
    this.#stride = handle.stride;
  }

  becomeProducer(): void {
    this.#tail = Atomics.load(this.#words, Word.Tail) & ~CLOSED;
    this.#count = this.recount();
    this.#seeHead();
  }

  becomeConsumer(): void {
    this.#head = this.#seenTail = Atomics.load(this.#words, Word.Head);
  }

  /** Corrects the count, which a producer that died before its commit left one ahead. */
  recount(): number {
    const words = this.#words;
    if (this.#stride !== 0) return 0;
    const tail = Atomics.load(words, Word.Tail) & ~CLOSED;
    for (let at = Atomics.load(words, Word.Head); at !== tail; at = (at + this.#spanAt(at)) | 0) {
      words[Word.Count] = words[this.#index(at) + 1] + 1;
    }
    return words[Word.Count];
  }

  get size(): number {
    const words = this.#words;
    for (;;) {
      const head = Atomics.load(words, Word.Head);
      const used = ((Atomics.load(words, Word.Tail) & ~CLOSED) - head) | 0;
      const numbered = (words[Word.Count] - Atomics.load(words, this.#index(head) + 1)) | 0;
      // Once the head moves on, its record may be written over.
      if (Atomics.load(words, Word.Head) !== head) continue;
      return used === 0 ? 0 : this.#stride ? used / this.#stride : Math.min(numbered, this.#maxCount);
    }
  }

  get closed(): boolean {
    return (Atomics.load(this.#words, Word.Tail) & CLOSED) !== 0;
  }

  close(): void {
    Atomics.or(this.#words, Word.Tail, CLOSED);
  }

  push(payload: Payload): true | Miss.Full | Miss.Closed {
    const span = this.#stride || PREFIX + aligned(payload.length);
    if (!this.#fits(span)) {
      this.#seeHead();
      if (!this.#fits(span)) return this.closed ? Miss.Closed : Miss.Full;
    }
    let index = this.#index(this.#tail);
    if (this.#stride === 0) {
      this.#words[index++] = payload.length;
      this.#words[index++] = this.#count;
    }
    payload.copyTo(this.view, index);
    if (this.#stride === 0) this.#words[Word.Count] = this.#count = (this.#count + 1) | 0;
    if (this.#commit(span)) return true;
    this.#count = this.recount();
    return Miss.Closed;
  }

  /** The index of the oldest payload, which is safe to read until `shift`. */
  front(): number | Miss.Empty | Miss.Closed {
    if (this.#head === this.#seenTail) {
      const tail = Atomics.load(this.#words, Word.Tail);
      this.#seenTail = tail & ~CLOSED;
      if (this.#head === this.#seenTail) return tail & CLOSED ? Miss.Closed : Miss.Empty;
    }
    return this.#index(this.#head) + (this.#stride === 0 ? PREFIX : 0);
  }

  shift(): void {
    this.#free(this.#stride || this.#spanAt(this.#head));
  }

  /** Pushes as many as fit, in one commit. For rings of 8-byte records. */
  pushFloats(values: Float64Array): number {
    this.#seeHead();
    const count = Math.min(values.length, (this.#maxWords - ((this.#tail - this.#seenHead) | 0)) >> 1);
    const first = this.#beforeWrap(this.#tail, count);
    const { floats } = this.view;
    floats.set(first === values.length ? values : values.subarray(0, first), this.#index(this.#tail) >> 1);
    if (first < count) floats.set(values.subarray(first, count), Word.Data >> 1);
    return count > 0 && this.#commit(count * 2) ? count : 0;
  }

  popFloats(into: Float64Array): number {
    this.#seenTail = Atomics.load(this.#words, Word.Tail) & ~CLOSED;
    const count = Math.min(into.length, ((this.#seenTail - this.#head) | 0) >> 1);
    if (count === 0) return 0;
    const first = this.#beforeWrap(this.#head, count);
    const start = this.#index(this.#head) >> 1;
    const { floats } = this.view;
    into.set(floats.subarray(start, start + first));
    if (first < count) into.set(floats.subarray(Word.Data >> 1, (Word.Data >> 1) + count - first), first);
    this.#free(count * 2);
    return count;
  }

  /** A CAS, so that a push which races with `close` is either read by the consumer or refused. */
  #commit(span: number): boolean {
    const next = (this.#tail + span) | 0;
    if (Atomics.compareExchange(this.#words, Word.Tail, this.#tail, next) !== this.#tail) return false;
    this.#tail = next;
    return true;
  }

  #free(span: number): void {
    this.#head = (this.#head + span) | 0;
    Atomics.store(this.#words, Word.Head, this.#head);
  }

  #fits(span: number): boolean {
    const used = (this.#tail - this.#seenHead) | 0;
    return (
      used === 0 || (used + span <= this.#maxWords && ((this.#count - this.#seenNumber) | 0) < this.#maxCount)
    );
  }

  #seeHead(): void {
    const head = Atomics.load(this.#words, Word.Head);
    this.#seenHead = head;
    this.#seenNumber =
      this.#stride !== 0 || head === this.#tail ? this.#count : this.#words[this.#index(head) + 1];
  }

  #index(position: number): number {
    return Word.Data + (position & this.#mask);
  }

  #spanAt(position: number): number {
    return PREFIX + aligned(this.#words[this.#index(position)]);
  }

  #beforeWrap(position: number, count: number): number {
    return Math.min(count, (this.#mask + 1 - (position & this.#mask)) >> 1);
  }
}
