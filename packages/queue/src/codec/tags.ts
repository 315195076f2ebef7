import type { Transferable } from "../memory/view.js";

/*
 * A value is a stream of 32-bit words. Each item begins with | count: 24 bits | flag | tag: 7 bits |.
 * A count that does not fit is all ones, and the next word holds it.
 */
export const enum Tag {
  Undefined,
  Null,
  False,
  True,
  /** The count is the value, signed. */
  Int,
  Float,
  /** Characters, packed four or two to a word. */
  Latin1,
  Utf16,
  BigInt,
  /** The count is a shape, and its values follow. */
  Shaped,
  /** The count is of properties. The next word says how far on their keys are; the values come first. */
  Keyed,
  Array,
  /** An Array that goes on with named properties. */
  ArrayPlus,
  Hole,
  Sparse,
  /** The count says which earlier object this is. */
  Again,
  Date,
  RegExp,
  Map,
  Set,
  Error,
  Boxed,
  Buffer,
  ArrayBuffer,
  /** A typed array or a DataView. */
  View,
  /** What an Extension made of an object. */
  Extension,
}

export const enum Item {
  TagMask = 0x7f,
  /** In a value's first word: it has an Again, so the decoder must number its objects. */
  Repeats = 0x80,
  CountShift = 8,
  LongCount = 0xffffff,
  /** Up to this length, packing characters in a loop beats a call into Node. */
  ShortString = 32,
}

/** The payload that is being written, to which an Extension may add transferables. */
export interface TransferList {
  /** The bytes count towards the payload's limit, as they may have to be written into it later. */
  add(transferable: Transferable, bytes: number): void;
}

/** Carries objects that the codec does not know, such as refs. */
export interface Extension {
  /** Data that stands for the object, or undefined to leave it to the codec. */
  pack(value: object, transferList: TransferList): unknown;
  unpack(data: unknown): unknown;
}

/** An object that has this, and that no Extension takes, is refused with the remedy that it gives. */
export const NEEDS_EXTENSION: unique symbol = Symbol.for("ringstage.needsExtension");

/** By their index in a View item. */
export const VIEW_TYPES: readonly string[] = [
  "DataView",
  "Int8Array",
  "Uint8Array",
  "Uint8ClampedArray",
  "Int16Array",
  "Uint16Array",
  "Int32Array",
  "Uint32Array",
  "Float32Array",
  "Float64Array",
  "BigInt64Array",
  "BigUint64Array",
  "Float16Array",
];
