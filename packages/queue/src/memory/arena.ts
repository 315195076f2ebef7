import { type ArenaShape, HeaderWord, layOut, Pin, RingWord, Size, ThreadWord } from "./layout.js";
import { Pages } from "./pages.js";
import { reserve, View, wordsIn } from "./view.js";

/** Survives workerData and postMessage. */
export interface ArenaHandle {
  readonly shape: ArenaShape;
  readonly words: SharedArrayBuffer;
  readonly blobs: SharedArrayBuffer;
  readonly counters: SharedArrayBuffer;
}

export function createArena(shape: ArenaShape): ArenaHandle {
  const { chunks, blobs } = layOut(shape);
  const handle: ArenaHandle = {
    shape,
    words: reserve(chunks.limit << (Size.PageShift + 2)),
    blobs: reserve(blobs.limit << (Size.BlobPageShift + 2)),
    counters: reserve(shape.threadSlots * shape.rings * shape.counters * 8),
  };
  const words = wordsIn(handle.words);
  words[chunks.top] = chunks.first;
  words[blobs.top] = blobs.first;
  return handle;
}

/** A blob of this many pages, which is 1 MiB, is a long one. */
const LONG_BLOB = 256;

export function threadAddress(threadSlot: number): number {
  return HeaderWord.Length + threadSlot * ThreadWord.Length;
}

/** One thread's window on an arena. Each thread has one slot in the arena, and one Arena object. */
export class Arena {
  readonly shape: ArenaShape;
  readonly view: View;
  readonly words: Int32Array;
  readonly floats: Float64Array;
  readonly blobView: View;
  readonly counters: Float64Array;
  readonly chunks: Pages;
  readonly blobs: Pages;
  readonly envelope: number;
  /** The address of this thread's slot. */
  readonly self: number;
  /** For each pin, the cursor that set it last, which may go on reading without pinning again. */
  readonly pinnedBy: (object | undefined)[] = Array.from({ length: Pin.Count }, () => undefined);
  /** Only the Reply pin may allocate past these pages, so there is always room to say how a message ended. */
  readonly chunkLimit: number;
  readonly blobLimit: number;
  readonly #rings: number;

  constructor(
    handle: ArenaHandle,
    readonly threadSlot: number,
  ) {
    const { rings, chunks, blobs } = layOut(handle.shape);
    this.view = new View(handle.words);
    this.words = this.view.words;
    this.floats = this.view.floats;
    this.blobView = new View(handle.blobs);
    this.counters = new View(handle.counters).floats;
    this.chunks = new Pages(this.words, chunks, threadSlot, (start, count) => this.#pastPins(start, count));
    this.blobs = new Pages(this.words, blobs, threadSlot);
    this.envelope = handle.shape.envelope;
    this.self = threadAddress(threadSlot);
    this.chunkLimit = chunks.limit - (chunks.limit >> 4);
    this.blobLimit = blobs.limit - (handle.shape.blobReserve >> (Size.BlobPageShift + 2));
    this.#rings = rings;
    this.shape = handle.shape;
    for (let threadSlots = this.threadSlots; threadSlots <= threadSlot; threadSlots = this.threadSlots) {
      Atomics.compareExchange(this.words, HeaderWord.ThreadSlots, threadSlots, threadSlot + 1);
    }
  }

  /** One past the highest thread slot that was ever taken. */
  get threadSlots(): number {
    return Atomics.load(this.words, HeaderWord.ThreadSlots);
  }

  ringAddress(ring: number): number {
    return this.#rings + ring * RingWord.Length;
  }

  /** False once the ring's id, and with it its counters, belongs to a later ring. */
  isCurrent({ id, generation }: { id: number; generation: number }): boolean {
    return Atomics.load(this.words, this.ringAddress(id) + RingWord.Generation) === generation;
  }

  /** Long blobs avoid the first eighth of the pages while they can, so that short ones do not fragment their space. */
  allocateBlob(pages: number, limit?: number): number {
    const long = pages >= LONG_BLOB ? this.blobs.allocate(pages, limit, this.blobLimit >> 3) : 0;
    return long || this.blobs.allocate(pages, limit);
  }

  nextSerial(): number {
    return (Atomics.add(this.words, HeaderWord.Serial, 1) + 1) | 0 || this.nextSerial();
  }

  counterIndex(threadSlot: number, ring: number, counter: number): number {
    return (threadSlot * this.shape.rings + ring) * this.shape.counters + counter;
  }

  /** One thread's share of a counter. */
  get(threadSlot: number, ring: number, counter: number): number {
    return this.counters[this.counterIndex(threadSlot, ring, counter)];
  }

  set(threadSlot: number, ring: number, counter: number, value: number): void {
    // Writing a 0 over a 0 would make the page resident.
    if (this.get(threadSlot, ring, counter) !== value)
      this.counters[this.counterIndex(threadSlot, ring, counter)] = value;
  }

  /** Adds to this thread's share of a counter. Each share has one writer, so it needs no atomics. */
  add(ring: number, counter: number, amount: number): void {
    this.counters[this.counterIndex(this.threadSlot, ring, counter)] += amount;
  }

  total(ring: number, counter: number): number {
    let sum = 0;
    for (let threadSlot = this.threadSlots - 1; threadSlot >= 0; threadSlot--)
      sum += this.get(threadSlot, ring, counter);
    return sum;
  }

  /** Adds each of a ring's totals to `totals`, in one pass. */
  addTotals(ring: number, totals: number[]): void {
    for (let threadSlot = this.threadSlots - 1; threadSlot >= 0; threadSlot--) {
      const first = this.counterIndex(threadSlot, ring, 0);
      for (let counter = 0; counter < totals.length; counter++)
        totals[counter] += this.counters[first + counter];
    }
  }

  /** The chunk that holds a record. If the record may be settled, visit the chunk and check its serial. */
  chunkOf(record: number): number {
    return this.chunks.startOf(record >> Size.PageShift) << Size.PageShift;
  }

  /** Pins a chunk. If it returns true, the chunk stays intact until the next visit, even if it is freed. */
  visit(chunk: number): boolean {
    this.pinnedBy[Pin.Visit] = undefined;
    Atomics.store(this.words, this.self + ThreadWord.Pins + Pin.Visit, chunk);
    return this.chunks.isShared(chunk >> Size.PageShift);
  }

  unpinAll(threadSlot = this.threadSlot): void {
    this.pinnedBy.fill(undefined);
    for (let pin = 0; pin < Pin.Count; pin++)
      Atomics.store(this.words, threadAddress(threadSlot) + ThreadWord.Pins + pin, 0);
  }

  /** The page after a pinned chunk that overlaps the run, or 0. A freed chunk's length is unknown, so assume the most. */
  #pastPins(start: number, count: number): number {
    for (let threadSlot = this.threadSlots - 1; threadSlot >= 0; threadSlot--) {
      const pins = threadAddress(threadSlot) + ThreadWord.Pins;
      for (let pin = 0; pin < Pin.Count; pin++) {
        const page = Atomics.load(this.words, pins + pin) >> Size.PageShift;
        const overlaps = page !== 0 && page < start + count && start < page + Size.MaxChunkPages;
        if (overlaps && !this.chunks.isShared(page)) return page + Size.MaxChunkPages;
      }
    }
    return 0;
  }
}
