/*
 * A segment is a file of checksummed records, which needs nothing outside itself to be read. Little-endian.
 *
 *   file     | "RSTG" | version: u32 | record | record | ...
 *   record   | length: u32 | CRC-32: u32 | kind: u32 | tag: u32 | body, padded to 8 bytes |
 *
 * `length` counts the body without its padding. The CRC covers all that follows it.
 */

import type { Format } from "@ringstage/queue/codec";
import { Pair, type Payload, View, WordSlice } from "@ringstage/queue/memory";

export const VERSION = 1;
export const FILE_HEADER_BYTES = 8;
export const RECORD_HEADER_BYTES = 16;
const MAGIC = 0x47545352;

export const enum Kind {
  /** JSON: the actor that the Spilled records are for. */
  Actor = 1,
  /** JSON: the key lists of further shapes, which later values name by their index. The tag, unless 0, is the first one's index plus 1. */
  Shapes = 2,
  /** | sent at: f64 | sender id: i32 | 1 if extras are paired with the message: i32 | message |. */
  Spilled = 3,
  /** A Pair of a message and its LetterHead. */
  Letter = 4,
  /**
   * With the tag ERASED, this record was written over a message. With the tag 0, it is JSON: ranges [from, to) of the
   * file's messages that are no longer wanted.
   */
  Removed = 5,
}

export const ERASED = 1;
/** The tag of the messages in a file that erases them in place. Files from 0.2 list removed ranges instead, and are still read. */
export const NO_RANGES = 2;

/** The bytes of a file from one offset up to another. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

/** A record that has been read. `start` is the index of its body in the view's words. */
export interface Entry extends Span {
  readonly kind: Kind;
  readonly tag: number;
  readonly view: View;
  readonly start: number;
  readonly bytes: number;
}

export const padded = (bytes: number): number => Math.ceil(bytes / 8) * 8;

/** Loading it takes 3 ms, which a system with no `dataDir` need not pay. */
let zlib: typeof import("node:zlib") | undefined;

/** Of the record in that span. */
export function checksum({ words }: View, from: number, to: number): number {
  zlib ??= process.getBuiltinModule("node:zlib");
  return zlib.crc32(new Uint8Array(words.buffer, from + 8, to - from - 8)) | 0;
}

/** Records on their way to a segment. */
export class Block {
  bytes = 0;
  /** How many of them are messages. */
  count = 0;
  #view = new View(new ArrayBuffer(1024));

  get data(): Buffer {
    return this.#view.bytes.subarray(0, this.bytes);
  }

  fileHeader(): this {
    this.#view.words.set([MAGIC, VERSION]);
    this.bytes = FILE_HEADER_BYTES;
    return this;
  }

  json(kind: Kind, value: unknown, tag = 0): this {
    const text = JSON.stringify(value);
    return this.#add(kind, tag, Buffer.byteLength(text), (view, start) => view.bytes.write(text, start * 4));
  }

  message(kind: Kind, payload: Payload): this {
    this.count++;
    return this.#add(kind, NO_RANGES, payload.length * 4, (view, start) => payload.copyTo(view, start));
  }

  /** What is written over a record to remove it. Nothing of the message is left, so no later damage can bring it back. */
  erased({ from, to }: Span): this {
    const bytes = to - from - RECORD_HEADER_BYTES;
    return this.#add(Kind.Removed, ERASED, bytes, (view, start) =>
      view.bytes.fill(" ", start * 4, start * 4 + bytes).write("[]", start * 4),
    );
  }

  #add(kind: Kind, tag: number, bytes: number, write: (view: View, start: number) => void): this {
    const at = this.bytes;
    const end = at + RECORD_HEADER_BYTES + padded(bytes);
    if (end > this.#view.bytes.length) {
      const { data } = this;
      this.#view = new View(new ArrayBuffer(Math.max(end, at * 4)));
      this.#view.bytes.set(data);
    }
    const view = this.#view;
    view.words[at / 4] = bytes;
    view.words[at / 4 + 2] = kind;
    view.words[at / 4 + 3] = tag;
    write(view, (at + RECORD_HEADER_BYTES) / 4);
    view.words[at / 4 + 1] = checksum(view, at, end);
    this.bytes = end;
    return this;
  }
}

/**
 * The version of a file that a later release wrote. The header has no checksum, so later versions are numbers up to 255
 * that differ from this one in two bits or more, and any other is damage.
 */
export function laterVersionOf(data: Buffer): number | undefined {
  if (data.length < FILE_HEADER_BYTES || data.readUInt32LE(0) !== MAGIC) return undefined;
  const version = data.readUInt32LE(4);
  const flipped = version ^ VERSION;
  return version <= 255 && (flipped & (flipped - 1)) !== 0 ? version : undefined;
}

export function jsonOf<T>({ view, start, bytes }: Entry): T {
  return JSON.parse(view.bytes.toString("utf8", start * 4, start * 4 + bytes));
}

// The body of a Spilled record.

/** The words before the message. */
const PREFIX = 4;

export function spilledBody(sentAt: number, senderId: number, message: Payload): Payload {
  return {
    length: PREFIX + message.length,
    copyTo(view: View, at: number) {
      view.floats[at / 2] = sentAt;
      view.words[at + 2] = senderId;
      view.words[at + 3] = Number(message.paired === true);
      message.copyTo(view, at + PREFIX);
    },
  };
}

export function readSpilled(entry: Entry): { sentAt: number; senderId: number; payload: WordSlice } {
  const { view, start, bytes } = entry;
  const payload = new WordSlice(view.words, start + PREFIX, bytes / 4 - PREFIX, view.words[start + 3] === 1);
  return { sentAt: view.floats[start / 2], senderId: view.words[start + 2], payload };
}

/** The delivery id among the message's extras, if the record has one. */
export function idOfSpilled(entry: Entry, format: Format): string | undefined {
  const { start, length, paired } = readSpilled(entry).payload;
  if (!paired) return undefined;
  return (format.decode(entry.view, Pair.second(entry.view, start, length)) as { id?: string }).id;
}
