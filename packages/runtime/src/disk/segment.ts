/*
 * A segment is a file of checksummed records, which needs nothing outside itself to be read. Little-endian.
 *
 *   file     | "RSTG" | version: u32 | record | record | ...
 *   record   | length: u32 | CRC-32: u32 | kind: u32 | unused: u32 | body, padded to 8 bytes |
 *
 * `length` counts the body without its padding. The CRC covers all that follows it.
 */
import { crc32 } from "node:zlib";
import { type Payload, View } from "#queue";

export const VERSION = 1;
export const FILE_HEADER_BYTES = 8;
const MAGIC = 0x47545352;
const RECORD_HEADER_BYTES = 16;

export const enum Kind {
  /** JSON: the actor that the Spilled records are for. */
  Actor = 1,
  /** JSON: the key lists of further shapes, which the values in later records name by their place. */
  Shapes = 2,
  /** | sent at: f64 | origin: i32 | 1 if a trace context is paired with the message: i32 | message |. */
  Spilled = 3,
  /** A Pair of a message and its LetterHead. */
  Letter = 4,
  /** JSON: ranges [from, to) of the file's Spilled and Letter records that are no longer wanted. */
  Removed = 5,
}

/** A record that has been read. `start` is the index of its body in the view's words. */
export interface Entry {
  readonly kind: Kind;
  readonly view: View;
  readonly start: number;
  readonly bytes: number;
}

const padded = (bytes: number): number => Math.ceil(bytes / 8) * 8;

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

  json(kind: Kind, value: unknown): this {
    const text = JSON.stringify(value);
    return this.#add(kind, Buffer.byteLength(text), (view, start) => view.bytes.write(text, start * 4));
  }

  message(kind: Kind, payload: Payload): this {
    this.count++;
    return this.#add(kind, payload.length * 4, (view, start) => payload.copyTo(view, start));
  }

  #add(kind: Kind, bytes: number, write: (view: View, start: number) => void): this {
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
    write(view, (at + RECORD_HEADER_BYTES) / 4);
    view.words[at / 4 + 1] = crc32(new Uint8Array(view.words.buffer, at + 8, end - at - 8));
    this.bytes = end;
    return this;
  }
}

/** The version in a file's header, or undefined if it is not a segment. */
export function versionOf(data: Buffer): number | undefined {
  return data.length >= FILE_HEADER_BYTES && data.readUInt32LE(0) === MAGIC
    ? data.readUInt32LE(4)
    : undefined;
}

/** The whole records at the start of `data`, the bytes that they take, and whether a damaged one ended them. */
export function parse(data: Uint8Array): { entries: Entry[]; bytes: number; damaged: boolean } {
  const view = new View(new ArrayBuffer(padded(data.length)));
  view.bytes.set(data);
  const entries: Entry[] = [];
  for (let at = 0; ; ) {
    const bytes = view.words[at / 4] >>> 0;
    const end = at + RECORD_HEADER_BYTES + padded(bytes);
    if (end > data.length) return { entries, bytes: at, damaged: false };
    const sum = crc32(new Uint8Array(view.words.buffer, at + 8, end - at - 8));
    if ((sum | 0) !== view.words[at / 4 + 1]) return { entries, bytes: at, damaged: true };
    entries.push({ kind: view.words[at / 4 + 2], view, start: (at + RECORD_HEADER_BYTES) / 4, bytes });
    at = end;
  }
}

export function jsonOf<T>({ view, start, bytes }: Entry): T {
  return JSON.parse(view.bytes.toString("utf8", start * 4, start * 4 + bytes));
}
