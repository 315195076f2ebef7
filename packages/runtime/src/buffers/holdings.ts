import { checkWait, fields, flag, integer, RingstageError, slice, waitRules } from "@ringstage/base";
import type { BufferPool, BufferStats, RentedBuffer, RentOptions } from "../api/buffers.js";
import { PAGE_BYTES, pageOf } from "../mailbox/pool.js";
import type { Site } from "../mailbox/site.js";
import { type BufferToken, Rental } from "./rented.js";
import type { Renters } from "./renters.js";
import { bufferStats } from "./stats.js";

/** Filling shared memory with a number goes a byte at a time, and is twenty times slower. */
const ZEROS = Buffer.alloc(64);

const rentRule = fields({ ...waitRules, wipe: flag });
const tryRentRule = fields({ wipe: flag });

/** The pool as one worker, or the application, uses it; and the buffers that it owns. */
export class Holdings implements BufferPool {
  readonly #renters: Renters;
  readonly #site: Site;
  readonly #slot: number;
  readonly #owned = new Set<Rental>();
  #closed = false;

  /** `slot` is the actor's, or 0. */
  constructor(renters: Renters, slot: number) {
    this.#renters = renters;
    this.#site = renters.site;
    this.#slot = slot;
  }

  static ownsAny(holdings: Holdings): boolean {
    return holdings.#owned.size > 0;
  }

  /** Whether it owns some buffers, and each is in a send that waits for room. */
  static isOnlySending(holdings: Holdings): boolean {
    for (const { state } of holdings.#owned) if (state !== "waiting") return false;
    return Holdings.ownsAny(holdings);
  }

  /** A handle on a buffer that is in a record which this thread holds. `again` is true on a retry. */
  static receive(holdings: Holdings, { capacity, length, page, bytes }: BufferToken, again: boolean): Rental {
    const { pool } = holdings.#site;
    // An owner that has stopped would never give it back, and an earlier attempt may have sent it on.
    const shared = page !== undefined && !holdings.#closed && !(again && pool.holdersOf(page).length > 1);
    if (shared)
      return new Rental(
        pool,
        pool.lease(page, holdings.#slot),
        pool.bytes(page, capacity),
        length,
        holdings.#owned,
      );
    return new Rental(
      pool,
      0,
      Buffer.concat([bytes ?? pool.bytes(page as number, length)], capacity),
      length,
      holdings.#owned,
    );
  }

  /** Refuses further rents, and with `giveBack`, ends those that are out. */
  static close(holdings: Holdings, giveBack: boolean): void {
    holdings.#closed = true;
    if (giveBack) for (const rental of holdings.#owned) rental.letGo("released");
    holdings.#renters.abandon();
  }

  async rent(minBytes: number, options: RentOptions = {}): Promise<RentedBuffer> {
    checkWait(options, rentRule);
    const { wipe } = options;
    const buffer = this.tryRent(minBytes, { wipe });
    if (buffer === undefined) return this.#renters.join(() => this.#allocate(minBytes, wipe), options);
    if (slice.step()) await slice.next;
    return buffer;
  }

  tryRent(minBytes: number, options: Pick<RentOptions, "wipe"> = {}): RentedBuffer | undefined {
    tryRentRule(options, "options");
    integer(0)(minBytes, "minBytes");
    const { maxBytes } = this.#site.settings.buffers;
    if (capacityFor(minBytes) > maxBytes) {
      throw new RingstageError(
        "ERR_TOO_LARGE",
        `${minBytes} bytes take a buffer of ${capacityFor(minBytes)}, and the pool has ${maxBytes}; raise buffers.maxBytes`,
      );
    }
    return this.#renters.size > 0 ? undefined : this.#allocate(minBytes, options.wipe);
  }

  stats(): BufferStats {
    return bufferStats(this.#site);
  }

  #allocate(length: number, wipe = this.#site.settings.buffers.wipe): RentedBuffer | undefined {
    if (this.#closed)
      throw new RingstageError(
        "ERR_CLOSED",
        "An actor that has stopped, or a system that has drained, cannot rent buffers",
      );
    const { pool } = this.#site;
    const capacity = capacityFor(length);
    const lease = pool.allocate(capacity, this.#slot);
    if (lease === 0) return undefined;
    const memory = pool.bytes(pageOf(lease), capacity);
    return new Rental(pool, lease, wipe ? memory.fill(ZEROS) : memory, length, this.#owned).face;
  }
}

function capacityFor(bytes: number): number {
  return 2 ** Math.ceil(Math.log2(Math.max(bytes, PAGE_BYTES)));
}
