import type { View } from "../memory/view.js";
import { blankError } from "./error-fields.js";
import { Reader } from "./reader.js";
import { define, Shape, type Values } from "./shape.js";
import type { ShapeTable } from "./shape-table.js";
import { type Extension, Item, Tag, VIEW_TYPES } from "./tags.js";

const HOLE = Symbol("hole");

type ViewType = new (buffer: ArrayBufferLike, offset: number, length: number) => ArrayBufferView;

/** Turns an Encoder's words back into a value. */
export class Decoder implements Values {
  readonly #in = new Reader();
  readonly #shapes: ShapeTable | undefined;
  #extension: Extension | undefined;
  /** The objects so far, in the encoder's order. Kept only for a value that repeats one. */
  #objects: unknown[] | undefined;

  constructor(shapes?: ShapeTable) {
    this.#shapes = shapes;
  }

  decode(view: View, at: number, extension?: Extension): unknown {
    this.#in.open(view, at);
    this.#extension = extension;
    this.#objects = (view.words[at] & Item.Repeats) === 0 ? undefined : [];
    const value = this.next();
    this.#objects = undefined;
    return value;
  }

  next(): unknown {
    const input = this.#in;
    const item = input.word();
    switch (item & Item.TagMask) {
      case Tag.Undefined:
        return undefined;
      case Tag.Null:
        return null;
      case Tag.False:
        return false;
      case Tag.True:
        return true;
      case Tag.Int:
        return item >> Item.CountShift;
      case Tag.Float:
        return input.float();
      case Tag.Latin1:
        return input.latin1(input.count(item));
      case Tag.Utf16:
        return input.utf16(input.count(item));
      case Tag.Shaped:
        input.at++;
        return this.#record((this.#shapes as ShapeTable).get(item >>> Item.CountShift));
      case Tag.Keyed:
        return this.#keyed(item >>> Item.CountShift);
      case Tag.Array:
        return this.#array(input.count(item));
      default:
        return this.#rare(item & Item.TagMask, input.count(item));
    }
  }

  #record(shape: Shape): object {
    return this.#objects === undefined ? shape.build(this) : shape.fill(this.#born({}), this);
  }

  #keyed(count: number): object {
    const input = this.#in;
    const distance = input.word();
    const valuesAt = input.at;
    input.at += distance;
    const keys: string[] = [];
    while (keys.length < count) keys.push(this.next() as string);
    const end = input.at;
    input.at = valuesAt;
    const record = new Shape(keys).fill(this.#born({}), this);
    input.at = end;
    return record;
  }

  #array(length: number): unknown[] {
    const array: unknown[] = this.#born(new Array(length));
    for (let i = 0; i < length; i++) {
      const element = this.next();
      if (element !== HOLE) array[i] = element;
    }
    return array;
  }

  #properties(target: object): object {
    for (let left = this.#in.word(); left > 0; left--) define(target, this.next() as string, this.next());
    return target;
  }

  #rare(tag: Tag, count: number): unknown {
    switch (tag) {
      case Tag.BigInt:
        return BigInt(`0x${this.next()}`) * (count === 1 ? -1n : 1n);
      case Tag.ArrayPlus:
        return this.#properties(this.#array(count));
      case Tag.Hole:
        return HOLE;
      case Tag.Sparse:
        // Cut down from the longest array, so that V8 reserves no room for the holes.
        return this.#properties(this.#born(Object.assign(new Array(2 ** 32 - 1), { length: count })));
      case Tag.Again:
        return this.#objects?.[count];
      case Tag.Date:
        return this.#born(new Date(this.next() as number));
      case Tag.RegExp:
        return this.#born(new RegExp(this.next() as string, this.next() as string));
      case Tag.Boxed:
        return this.#born(Object(this.next()));
      case Tag.Map: {
        const map = this.#born(new Map());
        for (let i = 0; i < count; i++) map.set(this.next(), this.next());
        return map;
      }
      case Tag.Set: {
        const set = this.#born(new Set());
        for (let i = 0; i < count; i++) set.add(this.next());
        return set;
      }
      case Tag.Error:
        return this.#error();
      case Tag.Buffer:
        return this.#born(this.#in.bytes(Buffer.allocUnsafe(count)));
      case Tag.ArrayBuffer:
        return this.#born(this.#arrayBuffer(count));
      case Tag.View:
        return this.#bornOfParts(() => this.#view(count));
      case Tag.Extension:
        return this.#bornOfParts(() => (this.#extension as Extension).unpack(this.next()));
      default:
        throw new RangeError(`Unknown tag ${tag} in an encoded value`);
    }
  }

  #error(): Error {
    const error = this.#born(blankError(this.next() as string));
    for (let left = this.#in.word(); left > 0; left--) {
      const enumerable = this.next() as boolean;
      define(error, this.next() as string, this.next(), enumerable);
    }
    return error;
  }

  #arrayBuffer(length: number): ArrayBufferLike {
    // Zeroing memory that is about to be overwritten would cost a third of the copy.
    const bytes = this.#in.bytes(Buffer.allocUnsafeSlow(length));
    const maxByteLength = this.next() as number;
    if (maxByteLength < 0) return bytes.buffer;
    const resizable = new ArrayBuffer(length, { maxByteLength });
    new Uint8Array(resizable).set(bytes);
    return resizable;
  }

  #view(type: number): ArrayBufferView {
    const parts = [this.next(), this.next(), this.next()] as [ArrayBuffer, number, number];
    if (type === VIEW_TYPES.length) return Buffer.from(...parts);
    return new (Reflect.get(globalThis, VIEW_TYPES[type]) as ViewType)(...parts);
  }

  #born<T>(value: T): T {
    this.#objects?.push(value);
    return value;
  }

  /** The encoder numbered the object before its parts, and we can only build it after them. */
  #bornOfParts(build: () => unknown): unknown {
    const objects = this.#objects;
    const number = objects?.push(undefined) ?? 0;
    const value = build();
    if (objects !== undefined) objects[number - 1] = value;
    return value;
  }
}
