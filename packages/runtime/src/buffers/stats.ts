import type { BufferStats } from "#api";
import { PAGE_BYTES, RingFact, type Shared } from "#mailbox";

export type BufferStatsDeps = Shared<"pool" | "status" | "addresses">;

export function bufferStats({ pool, status, addresses }: BufferStatsDeps): BufferStats {
  const stats: BufferStats = {
    maxBytes: pool.handle.pages * PAGE_BYTES,
    bytes: 0,
    buffers: 0,
    holders: [],
  };
  const rows = new Map<string, BufferStats["holders"][number]>();
  for (const { capacity, holders } of pool.list()) {
    // While a handler runs, both it and its message hold the buffer.
    const holder = holders.find((candidate) => "slot" in candidate) ?? holders[0];
    const as = "slot" in holder ? "owner" : "mail";
    const slot = "slot" in holder ? holder.slot : status.fact(holder.ring, RingFact.Actor);
    const row = rows.get(as + slot) ?? {
      actor: addresses.read(slot)?.name,
      as,
      buffers: 0,
      bytes: 0,
    };
    rows.set(as + slot, row);
    for (const sum of [row, stats]) {
      sum.buffers++;
      sum.bytes += capacity;
    }
  }
  stats.holders = [...rows.values()].sort((a, b) => b.bytes - a.bytes);
  return stats;
}
