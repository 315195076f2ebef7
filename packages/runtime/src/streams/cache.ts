import { type Clock, sum, type Timer } from "@ringstage/base";
import { aligned, type Payload, View, WordSlice } from "@ringstage/queue/memory";
import type { StreamSettings } from "#api";

const BUCKETS = 10;

/** Encoded messages with consecutive tokens. One of no words is a gap, where the source gave something undecodable. */
class Bucket {
  view = new View(new ArrayBuffer(1024));
  /** Where each message begins, and then where the next will. */
  readonly starts: number[] = [0];
  readonly receipts: unknown[] = [];
  /** When the newest came. */
  at = 0;

  constructor(readonly first: number) {}

  get next(): number {
    return this.first + this.receipts.length;
  }

  get bytes(): number {
    return this.starts[this.receipts.length] * 4;
  }

  /** Where those tokens are among its receipts. */
  range(from: number, to: number): [start: number, end: number] {
    return [Math.max(0, from - this.first), Math.max(0, to - this.first)];
  }

  add(payload: Payload | undefined, receipt: unknown): void {
    const start = this.starts[this.receipts.length];
    const end = start + aligned(payload?.length ?? 0);
    if (end > this.view.words.length) {
      const { words } = this.view;
      this.view = new View(new ArrayBuffer(Math.max(end, start * 2) * 4));
      this.view.words.set(words.subarray(0, start));
    }
    payload?.copyTo(this.view, start);
    this.starts.push(end);
    this.receipts.push(receipt);
  }
}

/** A stream's messages, in ten buckets. The oldest bucket goes whole, and only once everyone has passed it. */
export class Cache {
  /** The token that the next message will have. */
  next = 1;
  /** Every subscriber has handled all before this token, and the source is being told so. */
  passed = 1;
  maxCount: number;
  readonly #buckets: Bucket[] = [];
  /** The memory of the last bucket that made room, for the next. */
  #spare: View | undefined;
  #timer: Timer | undefined;

  /** `roomMade` runs when time alone has made room. */
  constructor(
    readonly settings: StreamSettings["cache"],
    readonly clock: Clock,
    readonly roomMade: () => void,
  ) {
    this.maxCount = settings.messages;
  }

  get oldest(): number {
    return this.#buckets[0]?.first ?? this.next;
  }

  get bytes(): number {
    return this.#bytesFrom(0);
  }

  /** The share of the cache that lies from this token on. */
  lagOf(token: number): number {
    return Math.max((this.next - token) / this.maxCount, this.#bytesFrom(token) / this.settings.bytes);
  }

  /** How many messages of that size would fit, counting the buckets that may be purged for them. */
  roomFor(bytesEach: number): number {
    const kept = this.#buckets.filter((bucket) => !this.#mayPurge(bucket));
    const last = kept.at(-1);
    const fits = (count: number, bytes: number): number =>
      Math.max(0, Math.min(this.#bucketCount - count, Math.ceil((this.#bucketBytes - bytes) / bytesEach)));
    if (this.#bytesFrom(kept[0]?.first ?? this.next) >= this.settings.bytes) return 0;
    const inLast = last === undefined ? 0 : fits(last.receipts.length, last.bytes);
    return Math.max(0, BUCKETS - kept.length) * fits(0, 0) + inLast;
  }

  add(payload: Payload | undefined, receipt: unknown, now: number): void {
    const last = this.#buckets[this.#buckets.length - 1];
    const hasRoom = last && last.receipts.length < this.#bucketCount && last.bytes < this.#bucketBytes;
    const bucket = hasRoom ? last : this.#open();
    bucket.add(payload, receipt);
    bucket.at = now;
    this.next++;
  }

  /** Undefined for a gap. It is good until the next `add`. */
  messageAt(token: number): { view: View; payload: WordSlice } | undefined {
    const { view, starts, first } = this.#bucketOf(token);
    const start = starts[token - first];
    const length = starts[token - first + 1] - start;
    return length === 0 ? undefined : { view, payload: new WordSlice(view.words, start, length) };
  }

  receipts(from: number, to: number): unknown[] {
    const parts = this.#buckets.map((bucket) => bucket.receipts.slice(...bucket.range(from, to)));
    return ([] as unknown[]).concat(...parts);
  }

  /** A receipt may keep a broker's whole message alive, and a rewind has no use for it. */
  takeReceipts(from: number, to: number): unknown[] {
    const taken = this.receipts(from, to);
    for (const bucket of this.#buckets) bucket.receipts.fill(undefined, ...bucket.range(from, to));
    return taken;
  }

  pass(token: number): void {
    const crosses = this.#buckets.some(({ next }) => next <= token !== next <= this.passed);
    this.passed = token;
    if (crosses) this.#age();
  }

  /** Purges what is old and passed, and sets a timer for when that, or the room, may next change. */
  #age(): void {
    const { minTimeMs, maxAgeMs } = this.settings;
    const buckets = this.#buckets;
    const now = this.clock.now();
    while (buckets.length > 0 && this.#mayPurge(buckets[0]) && now >= buckets[0].at + maxAgeMs)
      buckets.shift();
    const passed = buckets.filter(({ next }) => next <= this.passed);
    const due = Math.min(
      ...passed.flatMap(({ at }) => [at + minTimeMs, at + maxAgeMs]).filter((time) => time > now),
    );
    this.#timer?.close();
    if (buckets.length === 0) this.#spare = undefined;
    if (due === Infinity) return;
    this.#timer = this.clock.after(Math.ceil(due - now), () => {
      this.#age();
      this.roomMade();
    });
    // Keep the process alive only if the stream is waiting for this timer to make room.
    if (this.roomFor(1) > 0) this.#timer.unref();
  }

  clear(): void {
    this.#timer?.close();
    this.#buckets.length = 0;
    this.#spare = undefined;
  }

  get #bucketCount(): number {
    return Math.floor(this.maxCount / BUCKETS);
  }

  get #bucketBytes(): number {
    return this.settings.bytes / BUCKETS;
  }

  #mayPurge({ next, at }: Bucket): boolean {
    const { minTimeMs } = this.settings;
    return next <= this.passed && (minTimeMs === 0 || this.clock.now() >= at + minTimeMs);
  }

  #open(): Bucket {
    const buckets = this.#buckets;
    const isFull = (): boolean => buckets.length >= BUCKETS || this.bytes >= this.settings.bytes;
    while (isFull() && this.#mayPurge(buckets[0])) this.#spare = buckets.shift()?.view;
    const bucket = new Bucket(this.next);
    if (this.#spare !== undefined && this.#spare.bytes.length <= this.#bucketBytes * 2)
      bucket.view = this.#spare;
    this.#spare = undefined;
    buckets.push(bucket);
    return bucket;
  }

  #bucketOf(token: number): Bucket {
    let index = this.#buckets.length - 1;
    while (this.#buckets[index].first > token) index--;
    return this.#buckets[index];
  }

  #bytesFrom(token: number): number {
    const later = this.#buckets.filter(({ next }) => token < next);
    return sum(later, ({ first, bytes, starts }) => bytes - starts[Math.max(0, token - first)] * 4);
  }
}
