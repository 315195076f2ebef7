import type { View } from "../memory/view.js";
import { blankError } from "./error-fields.js";
import { Reader } from "./reader.js";
import type { ShapeTable } from "./shape-table.js";
import { type Extension, Item, Tag, VIEW_TYPES } from "./tags.js";

const HOLE = Symbol("hole");

type ViewType = new (buffer: ArrayBufferLike, offset: number, length: number) => ArrayBufferView;

/** As an object literal would: no setter runs, and "__proto__" is a key like any other. */
function define(target: object, key: string, value: unknown, enumerable = true): void {
  Object.defineProperty(target, key, { value, enumerable, writable: true, configurable: true });
}

/** Turns an Encoder's words back into a value. */
export class Decoder {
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
    const value = this.#value();
    this.#objects = undefined;
    return value;
  }

  #value(): unknown {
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
        return this.#shaped(item >>> Item.CountShift);
      case Tag.Array:
        return this.#array(input.count(item));
      default:
        return this.#rare(item & Item.TagMask, input.count(item));
    }
  }

  #shaped(id: number): object {
    const { keys, awkward } = (this.#shapes as ShapeTable).get(id);
    this.#in.at++;
    return this.#record(keys, awkward);
  }

  #record(keys: readonly string[], awkward: boolean): object {
    const record: Record<string, unknown> = this.#born({});
    if (awkward) for (const key of keys) define(record, key, this.#value());
    else for (let i = 0; i < keys.length; i++) record[keys[i]] = this.#value();
    return record;
  }

  #keyed(count: number): object {
    const input = this.#in;
    const distance = input.word();
    const valuesAt = input.at;
    input.at += distance;
    const keys: string[] = [];
    while (keys.length < count) keys.push(this.#value() as string);
    const end = input.at;
    input.at = valuesAt;
    const record = this.#record(
      keys,
      keys.some((key) => key in Object.prototype),
    );
    input.at = end;
    return record;
  }

  #array(length: number): unknown[] {
    const array: unknown[] = this.#born(new Array(length));
    for (let i = 0; i < length; i++) {
      const element = this.#value();
      if (element !== HOLE) array[i] = element;
    }
    return array;
  }

  #properties(target: object): object {
    for (let left = this.#in.word(); left > 0; left--) define(target, this.#value() as string, this.#value());
    return target;
  }

  #rare(tag: Tag, count: number): unknown {
    switch (tag) {
      case Tag.Keyed:
        return this.#keyed(count);
      case Tag.BigInt:
        return BigInt(`0x${this.#value()}`) * (count === 1 ? -1n : 1n);
      case Tag.ArrayPlus:
        return this.#properties(this.#array(count));
      case Tag.Hole:
        return HOLE;
      case Tag.Sparse:
        return this.#properties(this.#born(new Array(count)));
      case Tag.Again:
        return this.#objects?.[count];
      case Tag.Date:
        return this.#born(new Date(this.#value() as number));
      case Tag.RegExp:
        return this.#born(new RegExp(this.#value() as string, this.#value() as string));
      case Tag.Boxed:
        return this.#born(Object(this.#value()));
      case Tag.Map: {
        const map = this.#born(new Map());
        for (let i = 0; i < count; i++) map.set(this.#value(), this.#value());
        return map;
      }
      case Tag.Set: {
        const set = this.#born(new Set());
        for (let i = 0; i < count; i++) set.add(this.#value());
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
        return this.#bornOfParts(() => (this.#extension as Extension).unpack(this.#value()));
      default:
        throw new RangeError(`Unknown tag ${tag} in an encoded value`);
    }
  }

  #error(): Error {
    const error = this.#born(blankError(this.#value() as string));
    for (let left = this.#in.word(); left > 0; left--) {
      const enumerable = this.#value() as boolean;
      define(error, this.#value() as string, this.#value(), enumerable);
    }
    return error;
  }

  #arrayBuffer(length: number): ArrayBufferLike {
    // Zeroing memory that is about to be overwritten would cost a third of the copy.
    const bytes = this.#in.bytes(Buffer.allocUnsafeSlow(length));
    const maxByteLength = this.#value() as number;
    if (maxByteLength < 0) return bytes.buffer;
    const resizable = new ArrayBuffer(length, { maxByteLength });
    new Uint8Array(resizable).set(bytes);
    return resizable;
  }

  #view(type: number): ArrayBufferView {
    const parts = [this.#value(), this.#value(), this.#value()] as [ArrayBuffer, number, number];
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
