import { checkWait, fields, flag, integer, RingstageError, slice, waitRules } from "@ringstage/base";
import type { BufferPool, BufferStats, RentedBuffer, RentOptions } from "#api";
import { PAGE_BYTES, pageOf, type Shared } from "#mailbox";
import type { RentQueue } from "./rent-queue.js";
import { type BufferToken, Rental } from "./rented.js";
import { type BufferStatsDeps, bufferStats } from "./stats.js";

/** Filling shared memory with a number goes a byte at a time, and is twenty times slower. */
const ZEROS = Buffer.alloc(64);

const rentRule = fields({ ...waitRules, wipe: flag });
const tryRentRule = fields({ wipe: flag });

export type OwnedBuffersDeps = BufferStatsDeps & Shared<"settings"> & { rentQueue: RentQueue };

/** The pool as one worker, or the application, uses it; and the buffers that it owns. */
export class OwnedBuffers implements BufferPool {
  readonly #deps: OwnedBuffersDeps;
  readonly #slot: number;
  readonly #owned = new Set<Rental>();
  #closed = false;

  /** `slot` is the actor's, or 0. */
  constructor(deps: OwnedBuffersDeps, slot: number) {
    this.#deps = deps;
    this.#slot = slot;
  }

  static ownsAny(ownedBuffers: OwnedBuffers): boolean {
    return ownedBuffers.#owned.size > 0;
  }

  /** Whether it owns some buffers, and each is in a send that waits for room. */
  static isOnlySending(ownedBuffers: OwnedBuffers): boolean {
    for (const { state } of ownedBuffers.#owned) if (state !== "waiting") return false;
    return OwnedBuffers.ownsAny(ownedBuffers);
  }

  /** A handle on a buffer that is in a record which this thread holds. `again` is true on a retry. */
  static receive(ownedBuffers: OwnedBuffers, token: BufferToken, again: boolean): Rental {
    const { capacity, length, page, bytes } = token;
    const { pool } = ownedBuffers.#deps;
    // Make a private copy if the owner has stopped and would never give it back, or an earlier attempt has sent it on.
    const shared = page !== undefined && !ownedBuffers.#closed && !(again && pool.holdersOf(page).length > 1);
    const lease = shared ? pool.lease(page, ownedBuffers.#slot) : 0;
    const memory = shared
      ? pool.bytes(page, capacity)
      : Buffer.concat([bytes ?? pool.bytes(page as number, length)], capacity);
    return new Rental(pool, lease, memory, length, ownedBuffers.#owned);
  }

  /** Refuses further rents. With `giveBack`, it also returns the owned buffers to the pool. */
  static close(ownedBuffers: OwnedBuffers, giveBack: boolean): void {
    ownedBuffers.#closed = true;
    if (giveBack) for (const rental of ownedBuffers.#owned) rental.letGo("released");
    ownedBuffers.#deps.rentQueue.abandon();
  }

  async rent(minBytes: number, options: RentOptions = {}): Promise<RentedBuffer> {
    checkWait(options, rentRule);
    const { wipe } = options;
    const buffer = this.tryRent(minBytes, { wipe });
    if (buffer === undefined) return this.#deps.rentQueue.join(() => this.#allocate(minBytes, wipe), options);
    if (slice.step()) await slice.next;
    return buffer;
  }

  tryRent(minBytes: number, options: Pick<RentOptions, "wipe"> = {}): RentedBuffer | undefined {
    tryRentRule(options, "options");
    integer(0)(minBytes, "minBytes");
    const { maxBytes } = this.#deps.settings.buffers;
    if (capacityFor(minBytes) > maxBytes) {
      const problem = `${minBytes} bytes take a buffer of ${capacityFor(minBytes)}, and the pool has ${maxBytes}; raise buffers.maxBytes`;
      throw new RingstageError("ERR_TOO_LARGE", problem);
    }
    return this.#deps.rentQueue.size > 0 ? undefined : this.#allocate(minBytes, options.wipe);
  }

  stats(): BufferStats {
    return bufferStats(this.#deps);
  }

  #allocate(length: number, wipe = this.#deps.settings.buffers.wipe): RentedBuffer | undefined {
    if (this.#closed) {
      const problem = "An actor that has stopped, or a system that has drained, cannot rent buffers";
      throw new RingstageError("ERR_CLOSED", problem);
    }
    const { pool } = this.#deps;
    const capacity = capacityFor(length);
    const lease = pool.allocate(capacity, this.#slot);
    if (lease === 0) return undefined;
    const memory = pool.bytes(pageOf(lease), capacity);
    return new Rental(pool, lease, wipe ? memory.fill(ZEROS) : memory, length, this.#owned).buffer;
  }
}

function capacityFor(bytes: number): number {
  return 2 ** Math.ceil(Math.log2(Math.max(bytes, PAGE_BYTES)));
}
