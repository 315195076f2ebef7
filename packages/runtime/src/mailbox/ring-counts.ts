import { reserve } from "@ringstage/queue/memory";
import { RingCount } from "./counters.js";

export function createRingCounts(rings: number): SharedArrayBuffer {
  return reserve(rings * RingCount.Length * 8);
}

/** Each ring's `RingCount`s. */
export class RingCounts {
  readonly #counts: BigInt64Array;

  constructor(buffer: SharedArrayBuffer) {
    this.#counts = new BigInt64Array(buffer, 0, buffer.byteLength / 8);
  }

  get(ring: number, count: RingCount): number {
    return Number(Atomics.load(this.#counts, ring * RingCount.Length + count));
  }

  set(ring: number, count: RingCount, value: number): void {
    Atomics.store(this.#counts, ring * RingCount.Length + count, BigInt(value));
  }

  add(ring: number, count: RingCount, amount: number): void {
    Atomics.add(this.#counts, ring * RingCount.Length + count, BigInt(amount));
  }

  clear(ring: number): void {
    this.#counts.fill(0n, ring * RingCount.Length, (ring + 1) * RingCount.Length);
  }
}
