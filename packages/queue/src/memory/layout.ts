/*
 * An arena is three SharedArrayBuffers. Untouched pages are not resident, so their size is address space.
 *
 *   words    | header | thread slots | rings | chunk page table | blob page table | chunks, in 1 KiB pages ...
 *   blobs    | payloads too large for a chunk, in 4 KiB pages ...
 *   counters | thread slot 0: ring 0, ring 1 ... | thread slot 1: ...
 *
 * An *address* is an index into `words`, an Int32Array.
 */
import type { Region } from "./pages.js";

export const enum Size {
  /** Words in a chunk page, as a shift. */
  PageShift = 8,
  BlobPageShift = 10,
  MaxChunkPages = 32,
  /** A record's header has 8 bits for a thread slot and 20 for a page. */
  MaxThreads = 256,
  MaxChunkBytes = 1 << 30,
  MaxBlobBytes = (1 << 30) * 2 - (1 << 20),
}

export const enum HeaderWord {
  /** Source of chunk serials and ring generations. */
  Serial = 0,
  /** One past the highest thread slot ever taken. */
  ThreadSlots = 1,
  ChunkTop = 2,
  BlobTop = 3,
  Length = 32,
}

/** The words of a thread slot. Only that thread writes them, and after its death only the repairer. */
export const enum ThreadWord {
  /** `Pin.Count` words, each the address of a chunk that the thread may be reading. */
  Pins = 0,
  /** The thread's id plus one, or 0 while the thread slot is free. */
  Thread = 8,
  // The words below are the journal, which tells the repairer what was under way. It has a cache line to itself.
  /** Not 0: every claim of this thread is complete and must be published. */
  Committed = 16,
  /** The record that is being settled, the counter that counts it, and the counter's new value (an f64). */
  Settling = 17,
  CounterValue = 18,
  Counter = 20,
  /** The chunk that is being linked, and the header word that is to point at it. */
  Linking = 21,
  LinkAt = 22,
  /** The claim that is to be published with the record that is being settled. */
  ReplyClaim = 23,
  Length = 32,
}

/** Each use has a pin of its own, so that a thread in a steady loop never moves one. */
export const enum Pin {
  Push,
  Take,
  /** Short looks at any chunk. */
  Visit,
  Reply,
  ReadReplies,
  Count,
}

export const enum RingWord {
  /** The chunks that hold the two ends. They may lag by one chunk; 0 once the ring is destroyed. */
  Tail = 0,
  Head = 1,
  Generation = 2,
  MaxBytes = 3,
  /** Both f64. */
  MaxCount = 4,
  FinalCount = 6,
  Length = 8,
}

export interface ArenaShape {
  readonly threadSlots: number;
  readonly rings: number;
  /** Words that every record carries before its payload. Even. */
  readonly envelope: number;
  /** Counters that each thread slot has for each ring. */
  readonly counters: number;
  readonly chunkBytes: number;
  readonly blobBytes: number;
  /** How many of the blob bytes only the Reply pin may use. */
  readonly blobReserve: number;
}

export interface ArenaLayout {
  readonly rings: number;
  readonly chunks: Region;
  readonly blobs: Region;
}

export function layOut(shape: ArenaShape): ArenaLayout {
  const chunkPages = shape.chunkBytes >> (Size.PageShift + 2);
  const blobPages = shape.blobBytes >> (Size.BlobPageShift + 2);
  const rings = HeaderWord.Length + shape.threadSlots * ThreadWord.Length;
  const chunkTable = rings + shape.rings * RingWord.Length;
  // Each table has a spare entry, which ends the scan of a run that reaches the last page.
  const blobTable = chunkTable + chunkPages + 1;
  const firstChunk = ((blobTable + blobPages + 1) >> Size.PageShift) + 1;
  return {
    rings,
    chunks: { table: chunkTable, top: HeaderWord.ChunkTop, first: firstChunk, limit: chunkPages },
    blobs: { table: blobTable, top: HeaderWord.BlobTop, first: 1, limit: blobPages },
  };
}
