import { aligned, copyBytes, View } from "../memory/view.js";
import { shortString } from "./short-strings.js";
import { Item } from "./tags.js";

const NOTHING = new View(new ArrayBuffer(0));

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

  /** `width` is the bytes in a character. */
  string(item: number, width: 1 | 2): string {
    const length = item >>> Item.CountShift;
    if (length > Item.ShortString)
      return this.#text(this.count(item) * width, width === 1 ? "latin1" : "utf16le");
    const { at } = this;
    const span = (length * width + 3) >> 2;
    this.at = at + span;
    return shortString(this.#words, at, span, item);
  }

  /** Fills `into` from the next run of bytes. */
  bytes(into: Buffer): Buffer {
    const start = this.#run(into.length);
    copyBytes(new Uint8Array(this.#words.buffer, start, into.length), into, 0);
    return into;
  }

  #text(bytes: number, encoding: "latin1" | "utf16le"): string {
    const start = this.#run(bytes);
    return this.#view.bytes.toString(encoding, start, start + bytes);
  }

  #run(bytes: number): number {
    const start = aligned(this.at);
    this.at = start + Math.ceil(bytes / 8) * 2;
    return start * 4;
  }
}
