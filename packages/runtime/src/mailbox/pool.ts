import { RingstageError } from "@ringstage/base";
import { type Arena, Pages, reserve } from "@ringstage/queue/memory";
import type { Selector } from "@ringstage/queue/park";
import { isPending, type RecordRef, ringOf, State, stateOf, threadSlotOf } from "@ringstage/queue/ring";
import { FREED } from "./counters.js";
import { threadSlotOfSender } from "./envelope.js";
import type { Status } from "./status.js";

/*
 * The shared memory behind rented buffers. A buffer is a run of pages, and its first page has a row of leases.
 *
 *   lease   | an actor's slot | its thread's sender id |   a handle, live until that thread dies
 *           | a chunk's serial | minus a record |            a message, live until it is settled
 *
 * Nothing is counted, so no death can leave a count wrong: a buffer is free when none of its leases is live,
 * and whoever needs room looks. Only the holder of a live lease adds another, so a free buffer stays free.
 */

export const PAGE_BYTES = 4096;
const LEASES = 32;
/** Each message must find a spare lease for its receiver's handle. */
export const MAX_HOLDERS: number = LEASES / 2;

const UNUSED = 0n;
/** No thread has this sender id. */
const ENDED = 1n;

export interface PoolHandle {
  readonly pages: number;
  readonly data: SharedArrayBuffer;
  /** | top | page table | for each page, how many leases it has ever had | */
  readonly tables: SharedArrayBuffer;
  readonly leases: SharedArrayBuffer;
}

/** The address space that `createPool` takes, at most. */
export function poolBytes(maxBytes: number): number {
  return Math.ceil(maxBytes / PAGE_BYTES + 1) * (PAGE_BYTES + LEASES * 8 + 8);
}

export function createPool(maxBytes: number): PoolHandle {
  const pages = Math.floor(maxBytes / PAGE_BYTES);
  // Pages count from 1.
  const tables = new SharedArrayBuffer((1 + 2 * (pages + 2)) * 4);
  new Int32Array(tables)[0] = 1;
  return { pages, data: reserve(pages * PAGE_BYTES), tables, leases: reserve((pages + 1) * LEASES * 8) };
}

/** Who has a live lease: the handle of an actor (0 for the application), or a message in a ring. */
export type Holder =
  | { readonly slot: number; readonly threadSlot: number }
  | { readonly ring: number; readonly record: number; readonly state: State; readonly threadSlot: number };

const pair = (high: number, low: number): bigint => (BigInt(high) << 32n) | BigInt(low >>> 0);

export function pageOf(lease: number): number {
  return Math.floor(lease / LEASES);
}

export class Pool {
  readonly #pages: Pages;
  readonly #tables: Int32Array;
  readonly #versions: number;
  readonly #leases: BigInt64Array;

  constructor(
    readonly handle: PoolHandle,
    readonly arena: Arena,
    readonly status: Status,
    readonly selector: Selector,
  ) {
    this.#tables = new Int32Array(handle.tables);
    this.#versions = handle.pages + 3;
    this.#leases = new BigInt64Array(handle.leases, 0, handle.leases.byteLength / 8);
    const region = { top: 0, table: 1, first: 1, limit: handle.pages + 1 };
    this.#pages = new Pages(this.#tables, region, arena.threadSlot);
  }

  bytes(page: number, length: number): Buffer {
    return Buffer.from(this.handle.data, (page - 1) * PAGE_BYTES, length);
  }

  /** The first lease of a new buffer, or 0 if there is no room. */
  allocate(capacity: number, slot: number): number {
    const pages = this.#pages;
    const count = capacity / PAGE_BYTES;
    // Pages that have been used come first, since a page that is touched stays resident.
    const page =
      pages.allocate(count, pages.top) ||
      (this.#sweep() * 8 >= pages.top && pages.allocate(count, pages.top)) ||
      pages.allocate(count);
    if (page === 0) return 0;
    const lease = this.lease(page, slot);
    pages.share(page);
    return lease;
  }

  /** Adds a lease for a handle on this thread. */
  lease(page: number, slot: number): number {
    const mine = pair(slot, this.status.senderId(this.arena.threadSlot));
    for (let lease = page * LEASES; lease < (page + 1) * LEASES; lease++) {
      const seen = Atomics.load(this.#leases, lease);
      if (this.#holderOf(seen) !== undefined) continue;
      if (Atomics.compareExchange(this.#leases, lease, seen, mine) !== seen) continue;
      // Bump the version while the lease that we copy from is still live, so a sweep that missed our new lease checks again.
      Atomics.add(this.#tables, this.#versions + page, 1);
      return lease;
    }
    const problem = `A buffer has ${LEASES} holders already; let some of them finish`;
    throw new RingstageError("ERR_OVERLOADED", problem);
  }

  /** Hands a lease to a record that this thread has claimed. */
  transfer(lease: number, { record, serial }: RecordRef): void {
    Atomics.store(this.#leases, lease, pair(serial, -record));
  }

  end(lease: number): void {
    Atomics.store(this.#leases, lease, ENDED);
    this.selector.raise(FREED);
  }

  holdersOf(page: number): Holder[] {
    const holders: Holder[] = [];
    for (let lease = page * LEASES; lease < (page + 1) * LEASES; lease++) {
      const seen = Atomics.load(this.#leases, lease);
      if (seen === UNUSED) break;
      const holder = this.#holderOf(seen);
      if (holder !== undefined) holders.push(holder);
    }
    return holders;
  }

  /** The buffers that are out. */
  list(): { capacity: number; holders: Holder[] }[] {
    return this.#pages
      .shared()
      .map((page) => ({ capacity: this.#pages.lengthOf(page) * PAGE_BYTES, holders: this.holdersOf(page) }))
      .filter(({ holders }) => holders.length > 0);
  }

  /** A dead thread may have been renting a run or sweeping it. Either way its leases tell the next sweep the truth. */
  repair(threadSlot: number): void {
    for (const page of this.#pages.ownedBy(threadSlot)) this.#pages.share(page);
  }

  #holderOf(lease: bigint): Holder | undefined {
    const low = Number(BigInt.asIntN(32, lease));
    const high = Number(lease >> 32n);
    if (low >= 0)
      return this.status.isAlive(low) ? { slot: high, threadSlot: threadSlotOfSender(low) } : undefined;
    const record = -low;
    if (!isPending(this.arena, { record, serial: high })) return undefined;
    const header = this.arena.words[record];
    const state = stateOf(header);
    return state === State.Void
      ? undefined
      : { ring: ringOf(this.arena, record), record, state, threadSlot: threadSlotOf(header) };
  }

  #isFree(page: number): boolean {
    const version = Atomics.load(this.#tables, this.#versions + page);
    return this.holdersOf(page).length === 0 && Atomics.load(this.#tables, this.#versions + page) === version;
  }

  /** Frees the buffers that nobody holds, and returns how many pages they had. */
  #sweep(): number {
    const pages = this.#pages;
    let freed = 0;
    for (const page of pages.shared()) {
      if (!this.#isFree(page) || !pages.unshare(page)) continue;
      // Another thread may have swept it, and rented it again, since we looked.
      if (this.#isFree(page)) {
        freed += pages.lengthOf(page);
        pages.free(page);
      } else pages.share(page);
      this.selector.raise(FREED);
    }
    return freed;
  }
}
