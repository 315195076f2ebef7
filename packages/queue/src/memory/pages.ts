/** An entry of the page table. A run of pages is owned through its first page alone. */
const enum Owner {
  None = 0,
  /** The run belongs to no thread, and outlives them all. */
  Shared = 1,
  /** Plus a thread slot: that thread is filling or freeing the run. A negative entry points at the first page. */
  ThreadSlot = 2,
}

/** Where an allocator's pages and bookkeeping are, as indexes into the arena's words. */
export interface Region {
  readonly table: number;
  /** No page from this one up has been used, so none of them is resident. */
  readonly top: number;
  readonly first: number;
  readonly limit: number;
}

/** A search restarts from page 1 after allocating one page for every 8 that it would rescan, or this many pages. */
const MAX_WON = 4096;

/**
 * A lock-free allocator of page runs. The table always names whoever answers for a page,
 * so a thread that dies half-way leaks nothing: `reclaim` frees what still carries its thread slot.
 */
export class Pages {
  readonly #words: Int32Array;
  readonly #table: number;
  readonly #region: Region;
  readonly #mine: number;
  /** Returns the page to search on from if some thread may still read the run, else 0. */
  readonly #inUse: (start: number, count: number) => number;
  /** For each power of two of a run's length: where the last search ended, and the pages allocated since the search last restarted. */
  readonly #next = new Int32Array(32);
  readonly #won = new Int32Array(32);

  constructor(
    words: Int32Array,
    region: Region,
    threadSlot: number,
    inUse = (_start: number, _count: number) => 0,
  ) {
    this.#words = words;
    this.#table = region.table;
    this.#region = region;
    this.#mine = Owner.ThreadSlot + threadSlot;
    this.#inUse = inUse;
  }

  /**
   * Returns the first page of a run from `floor` up that this thread now owns, or 0 if there is none. It is nearly first
   * fit, which packs long-lived runs at the bottom. Next fit would strew them about, until no long run was left.
   */
  allocate(count: number, limit = this.#region.limit, floor = this.#region.first): number {
    const size = Math.clz32(count);
    const passed = this.#next[size] - floor;
    const resumes = this.#won[size] < Math.min(passed >> 3, MAX_WON);
    let start = resumes ? this.#search(count, this.#next[size], limit) : 0;
    if (start === 0) {
      start = this.#search(count, floor, limit);
      this.#won[size] = 0;
    }
    this.#next[size] = start + count;
    this.#won[size] += count;
    return start;
  }

  #search(count: number, from: number, limit: number): number {
    const { first, top: topWord } = this.#region;
    let { top } = this;
    for (let start = from; start + count <= limit;) {
      // The top rises first, since repair looks no further for a dead thread's runs.
      if (start + count > top) {
        const raised = Math.min(limit, Math.max(start + count, top + ((top - first) >> 3)));
        Atomics.compareExchange(this.#words, topWord, top, raised);
        top = this.top;
        continue;
      }
      const resume = this.#claim(start, count);
      if (resume === 0) return start;
      start = resume;
    }
    return 0;
  }

  #claim(start: number, count: number): number {
    const words = this.#words;
    const entry = this.#table + start;
    for (let i = count - 1; i >= 0; i--) if (words[entry + i] !== Owner.None) return start + i + 1;
    for (let i = 0; i < count; i++) {
      if (
        Atomics.compareExchange(words, entry + i, Owner.None, i === 0 ? this.#mine : -start) !== Owner.None
      ) {
        if (i > 0) this.free(start);
        return start + i + 1;
      }
    }
    // Own first, then look for readers; a reader pins first, then looks at the owner. One sees the other.
    const resume = this.#inUse(start, count);
    if (resume !== 0) this.free(start);
    return resume;
  }

  /** Makes the run outlive this thread. */
  share(start: number): void {
    Atomics.store(this.#words, this.#table + start, Owner.Shared);
  }

  isShared(start: number): boolean {
    return Atomics.load(this.#words, this.#table + start) === Owner.Shared;
  }

  /** Takes a shared run back in order to free it. Of several threads, one wins. */
  unshare(start: number): boolean {
    return (
      Atomics.compareExchange(this.#words, this.#table + start, Owner.Shared, this.#mine) === Owner.Shared
    );
  }

  /** Frees from the last page back, so that a half-freed run is still a run. */
  free(start: number): void {
    const entry = this.#table + start;
    for (let i = this.lengthOf(start) - 1; i >= 0; i--) Atomics.store(this.#words, entry + i, Owner.None);
  }

  lengthOf(start: number): number {
    let count = 1;
    while (this.#words[this.#table + start + count] === -start) count++;
    return count;
  }

  /** The first page of the run that holds `page`. The caller keeps that run alive. */
  startOf(page: number): number {
    const entry = this.#words[this.#table + page];
    return entry < 0 ? -entry : page;
  }

  /** Frees every run that a dead thread owned. */
  reclaim(threadSlot: number): void {
    for (const start of this.ownedBy(threadSlot)) this.free(start);
  }

  ownedBy(threadSlot: number): number[] {
    return this.#runs(Owner.ThreadSlot + threadSlot);
  }

  /** No page from this one up has been used. */
  get top(): number {
    return Atomics.load(this.#words, this.#region.top);
  }

  /** Every run that stays shared throughout the call, and perhaps others. */
  shared(): number[] {
    return this.#runs(Owner.Shared);
  }

  #runs(owner: number): number[] {
    const starts: number[] = [];
    const { top } = this;
    for (let page = this.#region.first; page < top; page++) {
      if (this.#words[this.#table + page] === owner) starts.push(page);
    }
    return starts;
  }

  /** How many pages are in use. */
  count(): number {
    return this.top - this.#region.first - this.#runs(Owner.None).length;
  }
}
