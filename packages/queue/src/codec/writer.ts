import { RingstageError } from "@ringstage/base";
import { aligned, copyBytes, copyWords, type Payload, type Transferable, View } from "../memory/view.js";
import { Item, Tag, type TransferList } from "./tags.js";
import { uncloneable } from "./uncloneable.js";

const SCRATCH_WORDS = 4096;
/** Scratch that grew past this is let go after use. */
const KEPT_WORDS = 1 << 20;
/** Longer strings and bytes skip the scratch, and are copied once, straight into the ring. */
const PIECE_BYTES = 512;
const { charCodeAt } = String.prototype;
const WIDE = /[^\0-\xff]/;

/** A string's characters take one byte each, or two. */
type Source = string | Uint8Array;

interface Piece {
  readonly source: Source;
  readonly bytes: number;
  /** Where in the scratch it belongs. */
  readonly at: number;
  readonly words: number;
}

function tooLarge({ bytes, remedy }: SizeLimit): RingstageError {
  const problem = `The message is larger than ${bytes} bytes once encoded; ${remedy}`;
  return new RingstageError("ERR_TOO_LARGE", problem);
}

function put(view: View, at: number, source: Source, bytes: number): void {
  if (typeof source !== "string") {
    if (source.length !== bytes)
      throw uncloneable("A buffer that a getter resized or detached during the send");
    copyBytes(source, view.bytes, at * 4);
  } else if (source.length === bytes) view.bytes.latin1Write(source, at * 4, bytes);
  else view.bytes.ucs2Write(source, at * 4, bytes);
}

/** The most that a message may weigh, and what to do about one that weighs more. */
export interface SizeLimit {
  readonly bytes: number;
  readonly remedy: string;
}

/** Words in private memory. It is a payload until the next `reset`. */
export class Writer implements Payload, TransferList {
  at = 0;
  transferables: Transferable[] | undefined = undefined;
  readonly paired = false;
  words: Int32Array;
  #view = new View(new ArrayBuffer(SCRATCH_WORDS * 4));
  #pieces: Piece[] = [];
  #pieceWords = 0;
  #transferredWords = 0;
  /** Since the last reset it has grown, or been given a piece or a transferable. */
  #unusual = false;
  #resetting: Promise<void> | undefined;

  constructor(readonly limit: SizeLimit) {
    this.words = this.#view.words;
  }

  get length(): number {
    return this.at + this.#pieceWords;
  }

  reset(): void {
    this.at = 0;
    if (this.#unusual) this.#tidy();
  }

  #tidy(): void {
    this.#unusual = false;
    this.truncate(0);
    this.transferables = undefined;
    this.#transferredWords = 0;
    if (this.words.length > KEPT_WORDS) this.#replace(SCRATCH_WORDS);
  }

  /** Forgets all that was written from `at` on. */
  truncate(at: number): void {
    this.at = at;
    while (this.#pieceWords > 0 && this.#pieces[this.#pieces.length - 1].at > at) {
      this.#pieceWords -= (this.#pieces.pop() as Piece).words;
    }
  }

  copyTo(view: View, to: number): void {
    if (this.#unusual) this.#copyWithPieces(view, to);
    else copyWords(this.words, 0, view.words, to, this.at);
  }

  #copyWithPieces(view: View, to: number): void {
    let from = 0;
    for (let i = 0; i < this.#pieces.length; i++) {
      const { at, words, source, bytes } = this.#pieces[i];
      copyWords(this.words, from, view.words, to, at - from);
      to += at - from;
      put(view, to, source, bytes);
      to += words;
      from = at;
    }
    copyWords(this.words, from, view.words, to, this.at - from);
  }

  add(transferable: Transferable, bytes: number): void {
    this.#unusual = true;
    this.transferables ??= [];
    this.transferables.push(transferable);
    this.#transferredWords += Math.ceil(bytes / 4);
  }

  checkSize(more = 0): void {
    if ((this.length + this.#transferredWords + more) * 4 > this.limit.bytes) throw tooLarge(this.limit);
  }

  /** Returns the index of that many new words, which the caller fills in. It may replace `words`. */
  skip(count: number): number {
    const { at } = this;
    if (at + count > this.words.length) this.#grow(count);
    this.at = at + count;
    return at;
  }

  word(word: number): void {
    const at = this.skip(1);
    this.words[at] = word;
  }

  item(tag: Tag, count: number): void {
    this.word(tag | (Math.min(count, Item.LongCount) << Item.CountShift));
    if (count >= Item.LongCount) this.word(count);
  }

  number(value: number): void {
    const whole = (value << Item.CountShift) >> Item.CountShift === value && (value !== 0 || 1 / value > 0);
    const at = this.skip(whole ? 1 : 3);
    this.words[at] = whole ? Tag.Int | (value << Item.CountShift) : Tag.Float;
    if (!whole) this.#view.data.setFloat64(at * 4 + 4, value, true);
  }

  /** UTF-8 would turn lone surrogates into U+FFFD, so characters keep the width that V8 gives them. */
  string(given: string): void {
    // Strings have many hidden classes. Told that this is one, and which method to call, V8 looks up neither.
    const text = `${given}`;
    const { length } = text;
    if (length > Item.ShortString) {
      // The test flattens a string that was built in pieces, which takes its whole size.
      this.checkSize(length >>> 2);
      const wide = WIDE.test(text);
      this.item(wide ? Tag.Utf16 : Tag.Latin1, length);
      this.#run(text, wide ? length * 2 : length);
      return;
    }
    if (this.at + 1 + Item.ShortString > this.words.length) this.#grow(1 + Item.ShortString);
    const { words } = this;
    let at = this.at + 1;
    let all = 0;
    let i = 0;
    for (; i + 3 < length; i += 4) {
      const a = charCodeAt.call(text, i);
      const b = charCodeAt.call(text, i + 1);
      const c = charCodeAt.call(text, i + 2);
      const d = charCodeAt.call(text, i + 3);
      all |= a | b | c | d;
      words[at++] = a | (b << 8) | (c << 16) | (d << 24);
    }
    if (i < length) {
      const a = charCodeAt.call(text, i);
      const b = i + 1 < length ? charCodeAt.call(text, i + 1) : 0;
      const c = i + 2 < length ? charCodeAt.call(text, i + 2) : 0;
      all |= a | b | c;
      words[at++] = a | (b << 8) | (c << 16);
    }
    if (all > 0xff) {
      at = this.at + 1;
      for (i = 0; i < length; i += 2) {
        words[at++] = charCodeAt.call(text, i) | (i + 1 < length ? charCodeAt.call(text, i + 1) << 16 : 0);
      }
    }
    words[this.at] = (all > 0xff ? Tag.Utf16 : Tag.Latin1) | (length << Item.CountShift);
    this.at = at;
  }

  bytes(tag: Tag, bytes: Uint8Array): void {
    this.item(tag, bytes.length);
    this.#run(bytes, bytes.length);
  }

  /** A run of bytes starts and ends on an 8-byte boundary. */
  #run(source: Source, bytes: number): void {
    if ((this.at & 1) !== 0) this.word(0);
    const words = Math.ceil(bytes / 8) * 2;
    if (bytes > PIECE_BYTES) {
      this.checkSize(words);
      this.#unusual = true;
      this.#pieces.push({ at: this.at, words, source, bytes });
      this.#pieceWords += words;
      // No payload outlives the call that made it, and this one must not keep the sender's data alive.
      if (words > KEPT_WORDS / 4) this.#resetSoon();
      return;
    }
    const at = this.skip(words);
    put(this.#view, at, source, bytes);
  }

  #resetSoon(): void {
    this.#resetting ??= Promise.resolve().then(() => {
      this.#resetting = undefined;
      this.reset();
    });
  }

  #grow(more: number): void {
    // Refuse early, before a huge value has been walked to its end.
    this.checkSize();
    this.#unusual = true;
    this.#replace(aligned(Math.max(this.words.length * 2, this.at + more)));
  }

  #replace(words: number): void {
    this.#view = new View(new ArrayBuffer(words * 4));
    this.#view.words.set(this.words.subarray(0, this.at));
    this.words = this.#view.words;
  }
}
