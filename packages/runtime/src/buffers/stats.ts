import type { BufferStats } from "../api/buffers.js";
import type { MailboxAddress } from "../mailbox/address.js";
import { PAGE_BYTES } from "../mailbox/pool.js";
import type { Site } from "../mailbox/site.js";
import { RingFact } from "../mailbox/status.js";

export function bufferStats(site: Site): BufferStats {
  const stats: BufferStats = {
    maxBytes: site.pool.handle.pages * PAGE_BYTES,
    bytes: 0,
    buffers: 0,
    holders: [],
  };
  const rows = new Map<string, BufferStats["holders"][number]>();
  for (const { capacity, holders } of site.pool.list()) {
    // While a handler runs, both it and its message hold the buffer.
    const holder = holders.find((candidate) => "slot" in candidate) ?? holders[0];
    const as = "slot" in holder ? "owner" : "mail";
    const slot = "slot" in holder ? holder.slot : site.status.fact(holder.ring, RingFact.Owner);
    const row = rows.get(as + slot) ?? {
      actor: site.entry<MailboxAddress>(slot)?.name,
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
