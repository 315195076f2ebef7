import type { BufferStats } from "#api";
import { PAGE_BYTES, RingFact, type Shared } from "#mailbox";

type Row = BufferStats["holders"][number];
export type BufferStatsDeps = Shared<"pool" | "status" | "addresses">;

export function bufferStats({ pool, status, addresses }: BufferStatsDeps): BufferStats {
  const maxBytes = pool.handle.pages * PAGE_BYTES;
  const stats: BufferStats = { maxBytes, bytes: 0, buffers: 0, holders: [] };
  const rows = new Map<string, Row>();
  for (const { capacity, holders } of pool.list()) {
    // While a handler runs, both it and its message hold the buffer.
    const holder = holders.find((candidate) => "slot" in candidate) ?? holders[0];
    const as = "slot" in holder ? "owner" : "mail";
    const slot = "slot" in holder ? holder.slot : status.fact(holder.ring, RingFact.Actor);
    const emptyRow = (): Row => ({ actor: addresses.read(slot)?.name, as, buffers: 0, bytes: 0 });
    const row = rows.getOrInsertComputed(as + slot, emptyRow);
    for (const sum of [row, stats]) {
      sum.buffers++;
      sum.bytes += capacity;
    }
  }
  stats.holders = [...rows.values()].sort((a, b) => b.bytes - a.bytes);
  return stats;
}
