import { inspect, types } from "node:util";
import { integer, RingstageError } from "@ringstage/base";
import { NEEDS_EXTENSION, type TransferList } from "@ringstage/queue/codec";
import type { Transferable } from "@ringstage/queue/memory";
import type { RentedBuffer } from "#api";
import { MAX_HOLDERS, type Pool, pageOf } from "#mailbox";

/** A buffer in a message. One that has left the pool, for a dead letter or the disk, has its bytes in place of its page. */
export interface BufferToken {
  readonly capacity: number;
  readonly length: number;
  readonly page?: number;
  readonly bytes?: Buffer;
}

export function isBufferToken(data: unknown): data is BufferToken {
  return !Array.isArray(data);
}

const GONE = {
  waiting: "is waiting to be sent; it is yours again only if that send rejects",
  sent: "was sent, and belongs to its receiver; rent another",
  released: "was given back; rent another",
  revoked:
    "came with a message whose attempt failed, and stays with that message; use the one that the retry brings",
};

/** One owner's lease on a buffer. Users see only its `buffer`, which hides these methods. */
export class Rental implements Transferable {
  readonly buffer: Rented = new Rented(this);
  state: "owned" | keyof typeof GONE = "owned";
  /** Its owner let go of it while it was waiting to be sent. */
  #unwanted = false;

  /** `lease` is 0 if `memory` is private. */
  constructor(
    readonly pool: Pool,
    readonly lease: number,
    readonly memory: Buffer,
    public length: number,
    readonly owned: Set<Rental>,
  ) {
    if (lease !== 0) owned.add(this);
  }

  check(): this {
    if (this.state !== "owned") throw new RingstageError("ERR_CLOSED", `This buffer ${GONE[this.state]}`);
    return this;
  }

  pack(transferList: TransferList): BufferToken {
    const { pool, lease, memory, length } = this.check();
    const capacity = memory.length;
    transferList.add(this, lease === 0 ? 0 : length);
    if (lease === 0) return { capacity, length, bytes: memory.subarray(0, length) };
    if (pool.holdersOf(pageOf(lease)).length > MAX_HOLDERS) {
      const problem = `This buffer is in ${MAX_HOLDERS} unfinished messages already; pass it on with tell, not ask`;
      throw new RingstageError("ERR_OVERLOADED", problem);
    }
    return { capacity, length, page: pageOf(lease) };
  }

  wait(): void {
    this.state = "waiting";
  }

  endWait(): void {
    if (this.state !== "waiting") return;
    this.state = "owned";
    if (this.#unwanted) this.letGo("released");
  }

  transfer(record: number, serial: number): void {
    this.state = "sent";
    if (this.owned.delete(this)) this.pool.transfer(this.lease, { record, serial });
  }

  discard(): void {
    this.#end("sent");
  }

  /** Gives it back, unless it has gone already. */
  letGo(why: "released" | "revoked" | "sent"): void {
    if (this.state === "owned") this.#end(why);
    else if (why !== "sent") this.#unwanted = true;
  }

  #end(state: keyof typeof GONE): void {
    this.state = state;
    if (this.owned.delete(this)) this.pool.end(this.lease);
  }
}

export class Rented implements RentedBuffer {
  readonly #rental: Rental;

  constructor(rental: Rental) {
    this.#rental = rental;
  }

  static inside(buffer: Rented): Rental {
    return buffer.#rental;
  }

  get [NEEDS_EXTENSION](): string {
    return "a rented buffer has one owner, so send it in a tell, an ask or a reply to one actor of its system";
  }

  get capacity(): number {
    return this.#rental.check().memory.length;
  }

  get length(): number {
    return this.#rental.check().length;
  }

  set length(length: number) {
    integer(0, this.capacity)(length, "The buffer's length");
    this.#rental.length = length;
  }

  get bytes(): Buffer {
    return this.#rental.memory.subarray(0, this.length);
  }

  get space(): Buffer {
    return this.#rental.check().memory;
  }

  release(): void {
    this.#rental.check().letGo("released");
  }

  [Symbol.dispose](): void {
    if (this.#rental.state === "released") this.#rental.check();
    this.#rental.letGo("released");
  }

  [inspect.custom](): string {
    const { length, memory, state } = this.#rental;
    return `RentedBuffer(${length} of ${memory.length} bytes, ${state})`;
  }
}

/**
 * Gives back the buffers in a result that will reach nobody. Unless it was meant as a reply, only arrays and plain
 * objects are searched: a handler may well end in `cache.set(key, buffer)`, which returns the whole cache.
 */
export function discardBuffers(result: unknown, isReply: boolean): void {
  const found = new Set([result]);
  for (const value of found) {
    if (typeof value !== "object" || value === null || ArrayBuffer.isView(value) || types.isProxy(value))
      continue;
    if (value instanceof Rented) Rented.inside(value).letGo("sent");
    else if (isReply && (value instanceof Map || value instanceof Set))
      for (const entry of value.entries()) found.add(entry);
    else if (Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype)
      for (const property of Object.values(Object.getOwnPropertyDescriptors(value)))
        found.add(property.value);
  }
}
