// Looks at values as structuredClone does: by their internal slots, whatever their prototypes and getters say.
import { types } from "node:util";
import { uncloneable } from "./uncloneable.js";

const TYPED_ARRAY = Object.getPrototypeOf(Uint8Array.prototype);
const { toString: classOf } = Object.prototype;
const getter = <T>(owner: object, name: PropertyKey): ((this: object) => T) =>
  Object.getOwnPropertyDescriptor(owner, name)?.get as () => T;
const typeName = getter<string | undefined>(TYPED_ARRAY, Symbol.toStringTag);
const [TYPED, DATA_VIEW] = [TYPED_ARRAY, DataView.prototype].map((owner) => ({
  buffer: getter<ArrayBufferLike>(owner, "buffer"),
  offset: getter<number>(owner, "byteOffset"),
  length: getter<number>(owner, owner === TYPED_ARRAY ? "length" : "byteLength"),
}));

const PROBES = 256;
/** V8 keeps a longer array as a dictionary, which takes more heap than its keys would. */
const MAX_FLAT_LENGTH = 2 ** 27;
/** Its multiples spread evenly over an array, and match no regular pattern of holes. */
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** Whether an object that passes for a plain one may be a built-in. */
export function hasSlots(value: object): boolean {
  if (classOf.call(value) !== "[object Object]" || ArrayBuffer.isView(value)) return true;
  return types.isMap(value) || types.isSet(value) || types.isAnyArrayBuffer(value);
}

export interface ViewParts {
  readonly type: string;
  readonly buffer: ArrayBufferLike;
  readonly offset: number;
  readonly length: number;
}

export function partsOf(view: ArrayBufferView): ViewParts {
  const type = typeName.call(view);
  const { buffer, offset, length } = type === undefined ? DATA_VIEW : TYPED;
  try {
    // A typed array that is out of bounds has the length 0, and only its methods throw.
    if (length.call(view) === 0 && type !== undefined) TYPED_ARRAY.at.call(view, 0);
  } catch (cause) {
    throw uncloneable(
      "A view whose buffer has been detached, or has shrunk away from it",
      "make a new view",
      cause,
    );
  }
  return {
    type: type ?? "DataView",
    buffer: buffer.call(view),
    offset: offset.call(view),
    length: length.call(view),
  };
}

/** The share of an array's places that have an element, judged by a sample. */
export function densityOf(array: unknown[]): number {
  let found = 0;
  for (let i = 0; i < PROBES; i++) if (Math.floor(((i * GOLDEN_RATIO) % 1) * array.length) in array) found++;
  return found / PROBES;
}

/** A lower bound on the size of an array's elements, encoded with their keys. */
export function leastSparseWords(array: unknown[]): number {
  const end = Math.min(array.length, MAX_FLAT_LENGTH);
  let words = 0;
  for (let i = 0; i < end; i++) if (i in array) words += i < 10_000 ? 3 : 4;
  return words;
}

/** A lower bound on the encoded size of an array's elements. */
export function leastWords(array: unknown[]): number {
  let words = array.length;
  for (let i = 0; i < array.length; i++) {
    const element = array[i];
    // Of all elements, only these take heap when Object.values lists them.
    if (typeof element === "number" && element !== (element | 0)) words += 2;
  }
  return words;
}
