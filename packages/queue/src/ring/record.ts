/*
 * An MPMC ring is a chain of chunks. A chunk is zeroed, filled once with records, and then given back.
 *
 *   chunk    | 16 header words | record | record | ... | Jump or End | unused
 *   record   | header | length | envelope | payload, or the page of a blob |
 *   header   | size: 20 bits | thread slot: 8 bits | state: 4 bits |
 *
 * The header word is the only truth: each step of a message's life is one atomic write to it, and the
 * thread slot in it says which thread owes the next step. Its size never changes, so any thread can walk past.
 *
 *   0 --claim--> Claimed --publish--> Ready --take--> Held, Running or Dropping --settle--> Settled
 *                        --abandon--> Void --take--> Skipping -----------------settle--> Settled
 *
 * A bare queue takes straight from Ready to Settled, and a ring's sole consumer takes and settles with plain writes.
 */

import type { Arena } from "../memory/arena.js";
import { Size } from "../memory/layout.js";
import { aligned, type View } from "../memory/view.js";

export const enum State {
  Claimed = 1,
  Ready,
  /** A claim that will never hold a message. */
  Void,
  /** The chain goes on in the chunk whose page is in the size field. */
  Jump,
  /** The ring is closed. */
  End,
  /** Taken, and in no handler. This state and all later ones lie behind the head. */
  Held,
  Running,
  /** Taken by a producer, to make room. */
  Dropping,
  Skipping,
  Settled,
}

const enum Header {
  StateMask = 0xf,
  ThreadShift = 4,
  ThreadMask = 0xff,
  SizeShift = 12,
  SizeMask = ~0xfff,
  /** The top bit of the size: the rest of it counts the pages of a blob, not the words of the record. */
  Blob = 1 << 31,
}

export const enum RecordWord {
  /** Of the payload, in words. */
  Length = 1,
  Envelope = 2,
}

export const enum ChunkWord {
  Ring = 0,
  Generation = 1,
  /** Tells this chunk from an earlier one at the same address. */
  Serial = 2,
  /** The last address that a header can have. It is kept for the Jump or End. */
  End = 3,
  /** The records and bytes in all earlier chunks, and the time of this one's birth. All f64, so none wraps. */
  Count = 4,
  Bytes = 6,
  Born = 8,
  /** Set before the head leaves. */
  Passed = 10,
  /** A hint: all records before this address are settled. */
  Swept = 11,
  Records = 16,
}

/** The counter that the ring keeps for itself. The others belong to its user. */
export const VOID_COUNTER = 0;

/** A longer record keeps its payload in a blob. */
const MAX_INLINE_WORDS = 2048;

export function stateOf(header: number): State {
  return header & Header.StateMask;
}

export function threadSlotOf(header: number): number {
  return (header >> Header.ThreadShift) & Header.ThreadMask;
}

export function withState(header: number, state: State, threadSlot: number): number {
  return (header & Header.SizeMask) | (threadSlot << Header.ThreadShift) | state;
}

export function jumpTo(chunk: number, threadSlot: number): number {
  return withState((chunk >> Size.PageShift) << Header.SizeShift, State.Jump, threadSlot);
}

export function jumpTarget(header: number): number {
  return (header >>> Header.SizeShift) << Size.PageShift;
}

/** The size field for a payload of `length` words. */
export function sizeFor(length: number, envelope: number): number {
  const span = RecordWord.Envelope + envelope + aligned(length);
  if (span <= MAX_INLINE_WORDS) return span << Header.SizeShift;
  return Header.Blob | ((((length - 1) >> Size.BlobPageShift) + 1) << Header.SizeShift);
}

export function blobPages(header: number): number {
  return (header & ~Header.Blob) >> Header.SizeShift;
}

/** The words that a record takes in its chunk. */
export function spanOf(header: number, envelope: number): number {
  return header < 0 ? RecordWord.Envelope + envelope + 2 : header >> Header.SizeShift;
}

/** The bytes that a record is charged against the ring's quota. */
export function costOf(header: number): number {
  return header < 0 ? blobPages(header) * (4 << Size.BlobPageShift) : (header >> Header.SizeShift) * 4;
}

/** The page of a record's blob, or 0. */
export function blobOf(arena: Arena, record: number): number {
  return arena.words[record] < 0 ? arena.words[record + RecordWord.Envelope + arena.envelope] : 0;
}

/** With `payloadStart`, where the payload is of a record that this thread has claimed or taken. */
export function payloadView(arena: Arena, record: number): View {
  return arena.words[record] < 0 ? arena.blobView : arena.view;
}

export function payloadStart(arena: Arena, record: number): number {
  const inline = record + RecordWord.Envelope + arena.envelope;
  return arena.words[record] < 0 ? arena.words[inline] << Size.BlobPageShift : inline;
}
