// Divides `maxSharedBytes` among the tables, the buffer pool and the mail.

import { invalidOption, randomId, sum } from "@ringstage/base";
import { createShapeTable } from "@ringstage/queue/codec";
import { Arena, type ArenaHandle, createArena, reserving, Size } from "@ringstage/queue/memory";
import { createSelector, type SelectorHandle } from "@ringstage/queue/park";
import { openRing, type RingId } from "@ringstage/queue/ring";
import { POOL_SHARE, type SystemSettings } from "#api";
import { createAddressTable } from "./address-table.js";
import { Counter, consumed, createRingCounts } from "./counters.js";
import { ENVELOPE_WORDS } from "./envelope.js";
import { createPool, type PoolHandle, poolBytes } from "./pool.js";
import { createStatus, type StatusHandle } from "./status.js";
import { createTimings } from "./timings.js";

const BYTES_PER_RING = 16 * 1024;
const LEAST_CHUNK_BYTES = 1024 * 1024;

/** All the memory that a system's threads share. */
export interface SystemHandle {
  readonly id: string;
  readonly settings: SystemSettings;
  readonly arena: ArenaHandle;
  readonly selector: SelectorHandle;
  readonly status: StatusHandle;
  readonly addressTable: SharedArrayBuffer;
  readonly shapes: SharedArrayBuffer;
  readonly pool: PoolHandle;
  readonly timings: SharedArrayBuffer;
  readonly ringCounts: SharedArrayBuffer;
  /** Each thread slot's inbox is the ring with the thread slot's number. */
  readonly inboxes: RingId[];
}

/** The most that the runtime's own data beside a message may take, such as the error in a dead letter. */
export function maxMetadataBytes({ maxSharedBytes }: SystemSettings): number {
  return Math.min(8 * 1024 * 1024, Math.floor(maxSharedBytes / 32));
}

export function createSystemHandle(settings: SystemSettings): SystemHandle {
  return reserving(`options.maxSharedBytes of ${settings.maxSharedBytes}`, () => divide(settings));
}

function divide(settings: SystemSettings): SystemHandle {
  const { maxSharedBytes, maxMessageBytes, buffers } = settings;
  const threadSlots = settings.maxThreads + 1;
  const budget = maxSharedBytes - poolBytes(Math.min(buffers.maxBytes, maxSharedBytes * POOL_SHARE));
  // A dead letter is sent before its message is freed, so there must be room for the largest message twice.
  const blobReserve = maxMessageBytes + maxMetadataBytes(settings) + 65_536;
  const leastBlobBytes = blobReserve + maxMessageBytes + 65_536;
  const counterBytesPerRing = threadSlots * Counter.Length * 8;
  const affordable = Math.max(16, (budget - leastBlobBytes) / 3 / counterBytesPerRing - threadSlots);
  const rings = threadSlots + Math.floor(Math.min(maxSharedBytes / BYTES_PER_RING, affordable));

  const selector = createSelector(threadSlots, consumed(rings));
  const status = createStatus(threadSlots, rings);
  const tables = {
    addressTable: createAddressTable(rings),
    shapes: createShapeTable(),
    timings: createTimings(rings),
    ringCounts: createRingCounts(rings),
  };
  const buffersSoFar = [selector.buffer, status.words, status.counts, ...Object.values(tables)];
  const mailBytes = budget - rings * counterBytesPerRing - sum(buffersSoFar, ({ byteLength }) => byteLength);
  const chunkBytes = Math.floor(
    Math.min((mailBytes - blobReserve) / 2, mailBytes - leastBlobBytes, Size.MaxChunkBytes),
  );
  if (chunkBytes < LEAST_CHUNK_BYTES) {
    const problem = `options.maxSharedBytes of ${maxSharedBytes} leaves no room for mail; raise it, or lower maxThreads or maxMessageBytes`;
    throw invalidOption(problem);
  }
  const blobBytes = Math.min(mailBytes - chunkBytes, Size.MaxBlobBytes);
  const words = { envelope: ENVELOPE_WORDS, counters: Counter.Length };
  const arena = createArena({ threadSlots, rings, ...words, chunkBytes, blobBytes, blobReserve });
  const maker = new Arena(arena, 0);
  const unread = { messages: Infinity, bytes: chunkBytes >> 2 };
  const inboxes = Array.from({ length: threadSlots }, (_, ring) => openRing(maker, ring, unread) as RingId);
  const pool = createPool(buffers.maxBytes);
  return { id: randomId(), settings, arena, selector, status, ...tables, pool, inboxes };
}
