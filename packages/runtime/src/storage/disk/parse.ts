// Reads a segment's records, and finds its way past damage.

import { View } from "@ringstage/queue/memory";
import { checksum, type Entry, Kind, NO_RANGES, padded, RECORD_HEADER_BYTES, type Span } from "./segment.js";

/** The longest body of a record that lists one range. */
const RANGE_BYTES = 32;
/** The search for the next record gives up after checking this much that only looked like one. */
const MAX_CHECKED_BYTES = 64 * 1024 * 1024;

/** Bytes that are no whole record. What it held can only be guessed. */
export interface Gap extends Span {
  readonly mayHoldMessage: boolean;
  readonly mayHoldRanges: boolean;
}

/** The whole records of `data` from that offset on, and the gaps among them. */
export function parse(data: Uint8Array, from: number): { entries: Entry[]; gaps: Gap[] } {
  const view = new View(new ArrayBuffer(padded(data.length)));
  view.bytes.set(data);
  const entries: Entry[] = [];
  const gaps: Gap[] = [];
  for (let at = from; at < data.length;) {
    const entry = entryAt(view, at, data.length);
    if (entry === undefined) gaps.push(gapAt(view, at, data.length));
    else entries.push(entry);
    at = (entry ?? gaps[gaps.length - 1]).to;
  }
  return { entries, gaps };
}

function hasKind({ words }: View, at: number): boolean {
  const kind = words[at / 4 + 2];
  if (kind < Kind.Actor || kind > Kind.Removed) return false;
  return kind === Kind.Shapes || words[at / 4 + 3] >>> 0 <= NO_RANGES;
}

function endOf({ words }: View, at: number): number {
  return at + RECORD_HEADER_BYTES + padded(words[at / 4] >>> 0);
}

function entryAt(view: View, from: number, size: number): Entry | undefined {
  const { words } = view;
  const to = endOf(view, from);
  if (to > size || !hasKind(view, from) || checksum(view, from, to) !== words[from / 4 + 1]) return undefined;
  const start = (from + RECORD_HEADER_BYTES) / 4;
  return { from, to, kind: words[start - 2], tag: words[start - 1], view, start, bytes: words[from / 4] };
}

function gapAt(view: View, from: number, size: number): Gap {
  const { to, isOneRecord } = resumeAfter(view, from, size);
  let mayHoldRanges = looksLikeRanges(view, from);
  // The bytes of a message can look like anything.
  for (let at = from + 8; at < to && !isOneRecord; at += 8) mayHoldRanges ||= looksLikeRanges(view, at);
  const mayHoldMessage = ![Kind.Actor, Kind.Shapes, Kind.Removed].includes(view.words[from / 4 + 2]);
  return { from, to, mayHoldMessage, mayHoldRanges };
}

/** Where the next whole record begins. A message may hold bytes that look like one, so we skip its body if we can. */
function resumeAfter(view: View, from: number, size: number): { to: number; isOneRecord: boolean } {
  const stated = endOf(view, from);
  let first: number | undefined;
  let budget = MAX_CHECKED_BYTES;
  for (let at = from + RECORD_HEADER_BYTES + 8; at < size && budget > 0; at += 8) {
    if (!hasKind(view, at) || endOf(view, at) > size) continue;
    if (entryAt(view, at, size) === undefined) {
      budget -= endOf(view, at) - at;
      continue;
    }
    // The checksum leaves out the length, and so shows where a record with a damaged length ends.
    if (at === stated || (first === undefined && checksum(view, from, at) === view.words[from / 4 + 1]))
      return { to: at, isOneRecord: true };
    first ??= at;
    if (at > stated || stated > size) break;
  }
  const isLast = stated === size || (stated > size && hasKind(view, from));
  return { to: isLast ? size : (first ?? size), isOneRecord: isLast && first === undefined };
}

/** By its header or by its body, so that damage to one of the two cannot hide it. */
function looksLikeRanges({ words, bytes }: View, at: number): boolean {
  const body = bytes.toString("latin1", at + RECORD_HEADER_BYTES, at + RECORD_HEADER_BYTES + RANGE_BYTES);
  if (/^\[\[\d+,\d+\]\]/.test(body)) return true;
  const length = words[at / 4];
  const hasRangesHeader = words[at / 4 + 2] === Kind.Removed && words[at / 4 + 3] === 0;
  return hasRangesHeader && length > 0 && length <= RANGE_BYTES && !body.startsWith("[] ");
}
