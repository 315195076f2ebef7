import { aligned, copyBytes, View } from "../memory/view.js";
import { Item } from "./tags.js";

const { fromCharCode } = String;
const NOTHING = new View(new ArrayBuffer(0));

/** Node builds a longer string sooner than we can. It is also the longest that V8 joins into one flat string. */
const MAX_BUILT = 12;
/** One array of character codes for each length, to spread into fromCharCode. */
const CODES = Array.from({ length: MAX_BUILT + 1 }, (_, length) => Array.from({ length }, () => 0));

/** Reads what a Writer wrote. Nothing that it returns points into the view. */
export class Reader {
  at = 0;
  #view = NOTHING;
  #words = NOTHING.words;

  /** `at` is even. */
  open(view: View, at: number): void {
    this.#view = view;
    this.#words = view.words;
    this.at = at;
  }

  word(): number {
    return this.#words[this.at++];
  }

  count(item: number): number {
    const count = item >>> Item.CountShift;
    return count === Item.LongCount ? this.word() >>> 0 : count;
  }

  float(): number {
    this.at += 2;
    return this.#view.data.getFloat64(this.at * 4 - 8, true);
  }

  latin1(length: number): string {
    if (length > MAX_BUILT) return this.#text(length, false);
    const words = this.#words;
    const at = this.at;
    this.at += (length + 3) >> 2;
    const start = upToEight(length > 0 ? words[at] : 0, length > 4 ? words[at + 1] : 0, length);
    return length > 8 ? start + upToEight(words[at + 2], 0, length - 8) : start;
  }

  utf16(length: number): string {
    if (length > MAX_BUILT) return this.#text(length, true);
    const codes = CODES[length];
    for (let i = 0; i < length; i++) codes[i] = (this.#words[this.at + (i >> 1)] >> (i << 4)) & 0xffff;
    this.at += (length + 1) >> 1;
    return fromCharCode.apply(undefined, codes);
  }

  /** Fills `into` from the next run of bytes. */
  bytes(into: Buffer): Buffer {
    const start = this.#run(into.length);
    copyBytes(new Uint8Array(this.#words.buffer, start, into.length), into, 0);
    return into;
  }

  #text(length: number, wide: boolean): string {
    const bytes = wide ? length * 2 : length;
    let start = this.at * 4;
    if (length > Item.ShortString) start = this.#run(bytes);
    else this.at += (bytes + 3) >> 2;
    const from = this.#view.bytes;
    return wide ? from.ucs2Slice(start, start + bytes) : from.latin1Slice(start, start + bytes);
  }

  #run(bytes: number): number {
    const start = aligned(this.at);
    this.at = start + Math.ceil(bytes / 8) * 2;
    return start * 4;
  }
}

/** With a fixed count of arguments, V8 builds the string in place. */
function upToEight(low: number, high: number, length: number): string {
  const a = low & 0xff;
  const b = (low >> 8) & 0xff;
  const c = (low >> 16) & 0xff;
  const d = low >>> 24;
  const e = high & 0xff;
  const f = (high >> 8) & 0xff;
  const g = (high >> 16) & 0xff;
  switch (length) {
    case 0:
      return "";
    case 1:
      return fromCharCode(a);
    case 2:
      return fromCharCode(a, b);
    case 3:
      return fromCharCode(a, b, c);
    case 4:
      return fromCharCode(a, b, c, d);
    case 5:
      return fromCharCode(a, b, c, d, e);
    case 6:
      return fromCharCode(a, b, c, d, e, f);
    case 7:
      return fromCharCode(a, b, c, d, e, f, g);
    default:
      return fromCharCode(a, b, c, d, e, f, g, high >>> 24);
  }
}
