import { RingstageError } from "@ringstage/base";

/**
 * Shared address space, of which only the touched pages count. A buffer that may grow is mapped without a claim on
 * memory; an ordinary one is charged in full at each fork, and `child_process` then fails on a small machine.
 * It also goes back to the system when it is collected, where malloc would zero it, and keep it.
 */
export function reserve(bytes: number): SharedArrayBuffer {
  return new SharedArrayBuffer(bytes, { maxByteLength: bytes });
}

/** Runs `make`, which reserves memory. `option` is the setting that decides how much. */
export function reserving<T>(option: string, make: () => T): T {
  try {
    return make();
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
    const problem = `The process has too little address space for ${option}; lower it, or raise ulimit -v`;
    throw new RingstageError("ERR_OVERLOADED", problem, { cause });
  }
}

/** Every view of a reserved buffer needs a length, or it is twenty times slower. */
export function wordsIn(buffer: ArrayBufferLike): Int32Array {
  return new Int32Array(buffer, 0, buffer.byteLength / 4);
}

/** What `toString` and `write` call, once they have checked their arguments and looked up the encoding. */
interface TextAccess {
  latin1Slice(start: number, end: number): string;
  ucs2Slice(start: number, end: number): string;
  latin1Write(text: string, offset: number, bytes: number): number;
  ucs2Write(text: string, offset: number, bytes: number): number;
}

/** One buffer, seen in each way that we read it. */
export class View {
  readonly words: Int32Array;
  readonly floats: Float64Array;
  readonly bytes: Buffer & TextAccess;
  readonly data: DataView;

  constructor(buffer: ArrayBufferLike) {
    this.words = wordsIn(buffer);
    this.floats = new Float64Array(buffer, 0, buffer.byteLength / 8);
    this.bytes = Buffer.from(buffer, 0, buffer.byteLength) as Buffer & TextAccess;
    this.data = new DataView(buffer, 0, buffer.byteLength);
  }
}

/** Rounds a count of words up to a multiple of 8 bytes: shared memory copies far slower at other offsets. */
export function aligned(words: number): number {
  return (words + 1) & ~1;
}

export function copyWords(from: Int32Array, start: number, to: Int32Array, at: number, length: number): void {
  // Below this length, making the subarray costs more than the copy.
  if (length > 96) {
    to.set(from.subarray(start, start + length), at);
    return;
  }
  // V8 checks both arrays again at each turn of a loop.
  const end = start + length;
  for (; start + 3 < end; start += 4, at += 4) {
    to[at] = from[start];
    to[at + 1] = from[start + 1];
    to[at + 2] = from[start + 2];
    to[at + 3] = from[start + 3];
  }
  while (start < end) to[at++] = from[start++];
}

/** `set` moves shared memory a word at a time. Filling with a buffer is a plain memcpy, and nearly twice as fast. */
export function copyBytes(from: Uint8Array, to: Buffer, at: number): void {
  if (from.length > 1024) to.fill(from, at, at + from.length);
  else to.set(from, at);
}

/** Memory that a payload names and does not contain. Its ownership moves to the record when the payload enters a ring. */
export interface Transferable {
  /** The payload waits for room, and its sender must not touch the memory meanwhile. */
  wait(): void;
  /** The wait is over. Unless it was transferred, the memory is the sender's again. */
  endWait(): void;
  /** From now on it belongs to this claim. */
  transfer(record: number, serial: number): void;
  /** The message has ended without entering a ring. */
  discard(): void;
}

/** Encoded words that someone has yet to copy into a ring. */
export interface Payload {
  readonly length: number;
  readonly transferables?: readonly Transferable[] | undefined;
  /** Its words are those of a Pair. */
  readonly paired?: boolean | undefined;
  copyTo(view: View, at: number): void;
}

/** A payload that is a range of an existing array of words. */
export class WordSlice implements Payload {
  constructor(
    readonly words: Int32Array,
    readonly start: number,
    readonly length: number,
    readonly paired = false,
  ) {}

  copyTo(view: View, at: number): void {
    copyWords(this.words, this.start, view.words, at, this.length);
  }
}

/** One payload after another. The last word says where the second begins. */
export class Pair implements Payload {
  readonly length: number;
  readonly transferables: Payload["transferables"];
  readonly paired = true;

  constructor(
    readonly first: Payload,
    readonly second: Payload,
  ) {
    this.length = aligned(first.length) + second.length + 1;
    this.transferables = first.transferables;
  }

  copyTo(view: View, at: number): void {
    const split = aligned(this.first.length);
    this.first.copyTo(view, at);
    this.second.copyTo(view, at + split);
    view.words[at + this.length - 1] = split;
  }

  /** The index of the second payload of the pair that was copied to `at`. */
  static second(view: View, at: number, length: number): number {
    return at + view.words[at + length - 1];
  }
}
