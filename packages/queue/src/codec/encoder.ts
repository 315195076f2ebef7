import { Blob } from "node:buffer";
import { types } from "node:util";
import { RingstageError } from "@ringstage/base";
import type { Payload } from "../memory/view.js";
import { errorFields } from "./error-fields.js";
import { densityOf, hasSlots, leastSparseWords, leastWords, partsOf } from "./exotic.js";
import { KeyTrie } from "./key-trie.js";
import { Seen } from "./seen.js";
import { NO_SHAPE, type ShapeTable } from "./shape-table.js";
import { type Extension, Item, NEEDS_EXTENSION, Tag, VIEW_TYPES } from "./tags.js";
import { assertOrdinary, IN_ARGS_ONLY, isKnownOrdinary, READ_BLOB, uncloneable } from "./uncloneable.js";
import { type SizeLimit, Writer } from "./writer.js";

/** Well within the stack of the thread that decodes. */
const MAX_DEPTH = 1000;

/** Up to this length an array's keys are cached by V8, and are the quickest way to count its properties. */
const SHORT_ARRAY = 8;
const INDEXES = Object.keys(new Array(SHORT_ARRAY).fill(0));
/** Beyond this length, listing an array's keys or values may take more of the heap than there is. */
const LONG_ARRAY = 65_536;

const { isProxy } = types;
const { hasOwnProperty: hasOwn } = Object.prototype;

/** What one message has shown so far, so that nothing slow is done twice. */
interface Lessons {
  /** Prototypes whose instances are plain data. */
  readonly ordinary: Set<object>;
  /** Values of errors' fields that could not be copied. */
  readonly unfit: Set<unknown>;
}

/** How many enumerable properties an array has, which is the cheapest way to notice named ones. -1 if an element is not among them. */
function countIfDense(value: unknown[]): number {
  const { length } = value;
  const isShort = length <= SHORT_ARRAY;
  const listed = isShort ? Object.keys(value) : Object.values(value);
  // Elements are listed first, so if one is missing, another thing stands in the last one's place.
  const last = length - 1;
  const isDense =
    length === 0 ||
    (listed.length >= length && Object.is(listed[last], isShort ? INDEXES[last] : value[last]));
  return isDense ? listed.length : -1;
}

/** Turns a value into words, by the rules of structuredClone. */
export class Encoder {
  readonly #out: Writer;
  readonly #seen = new Seen();
  readonly #trie: KeyTrie;
  #extension: Extension | undefined;
  #lessons: Lessons | undefined;
  #repeats = false;
  #busy = false;

  /** With no shape table, the words are complete in themselves. */
  constructor(limit: SizeLimit, shapes?: ShapeTable) {
    this.#out = new Writer(limit);
    this.#trie = new KeyTrie(shapes);
  }

  /** The payload is good until the next call, and only while the value's buffers stay unchanged. */
  encode(value: unknown, extension?: Extension): Payload {
    const out = this.#out;
    // A getter in the value is sending a message of its own.
    if (this.#busy) return new Encoder(out.limit, this.#trie.table).encode(value, extension);
    out.reset();
    if (typeof value === "object" && value !== null) this.#graph(value, extension);
    else this.#value(value, 0);
    out.checkSize();
    return out;
  }

  #graph(value: object, extension: Extension | undefined): void {
    this.#busy = true;
    this.#repeats = false;
    this.#extension = extension;
    try {
      this.#object(value, 0);
      if (this.#repeats) this.#out.words[0] |= Item.Repeats;
    } catch (error) {
      throw error instanceof RingstageError
        ? error
        : uncloneable("A value that threw when read", undefined, error);
    } finally {
      this.#seen.truncate(0);
      this.#lessons = undefined;
      this.#busy = false;
    }
  }

  #value(value: unknown, depth: number): void {
    const out = this.#out;
    if (typeof value === "string") out.string(value);
    else if (typeof value === "number") out.number(value);
    else if (typeof value === "boolean") out.word(value ? Tag.True : Tag.False);
    else if (value === null) out.word(Tag.Null);
    else if (typeof value === "object") this.#object(value, depth + 1);
    else if (value === undefined) out.word(Tag.Undefined);
    else this.#bigint(value);
  }

  /** Only a bigint, a function or a symbol gets here. */
  #bigint(value: unknown): void {
    if (typeof value === "function") throw uncloneable(`The function ${value.name || "(anonymous)"}`);
    if (typeof value !== "bigint") throw uncloneable("A symbol");
    this.#out.item(Tag.BigInt, value < 0n ? 1 : 0);
    this.#out.string((value < 0n ? -value : value).toString(16));
  }

  #object(value: object, depth: number): void {
    const earlier = this.#seen.meet(value);
    if (earlier >= 0) {
      this.#repeats = true;
      this.#out.item(Tag.Again, earlier);
      return;
    }
    if (depth > MAX_DEPTH) throw uncloneable(`A value nested more than ${MAX_DEPTH} deep`, "flatten it");
    if (isProxy(value)) throw uncloneable("A Proxy");
    if (Array.isArray(value)) {
      this.#array(value, depth);
      return;
    }
    // The first is an inline cache, and the second a call into the runtime.
    const prototype = value.constructor === Object ? Object.prototype : Object.getPrototypeOf(value);
    const plain = prototype === Object.prototype || prototype === null;
    const mayBeSpecial = !plain || (prototype === null ? hasSlots(value) : ArrayBuffer.isView(value));
    if (mayBeSpecial && this.#special(value, depth)) return;
    this.#record(value as Record<string, unknown>, depth);
    // After our own walk, so that a port is refused with our error and never reaches structuredClone.
    if (!plain && !isKnownOrdinary(prototype)) this.#vet(value, prototype);
  }

  #vet(value: object, prototype: object): void {
    const { ordinary } = this.#learnt;
    if (ordinary.has(prototype)) return;
    assertOrdinary(value, prototype);
    // A plain object with a built-in's prototype must not mark that class as ordinary, even within one message.
    const { constructor: type } = prototype;
    if (Symbol.toStringTag in prototype && Reflect.get(globalThis, type?.name) !== type)
      ordinary.add(prototype);
  }

  get #learnt(): Lessons {
    this.#lessons ??= { ordinary: new Set(), unfit: new Set() };
    return this.#lessons;
  }

  #record(value: Record<string, unknown>, depth: number): void {
    const out = this.#out;
    const trie = this.#trie;
    const start = out.skip(2);
    const valuesAt = out.length;
    let path = trie.root;
    // V8 reads a for-in's own keys and values straight from the object's map.
    for (const key in value) {
      if (!hasOwn.call(value, key)) continue;
      path = trie.follow(path, key);
      this.#value(value[key], depth);
    }
    // A Map or a Date that has been given Object's prototype looks like an empty record.
    if (path === trie.root && hasSlots(value) && this.#rewrite(value, start, depth)) return;
    const shape = trie.shapeOf(path);
    if (shape === NO_SHAPE) this.#keys(path.keys(), start, out.length - valuesAt);
    else out.words[start] = Tag.Shaped | (shape << Item.CountShift);
  }

  /** Writes a built-in in place of the record that was begun at `start`. False if it is none. */
  #rewrite(value: object, start: number, depth: number): boolean {
    this.#out.truncate(start);
    if (this.#special(value, depth)) return true;
    this.#out.skip(2);
    return false;
  }

  /** Ends a record that has no shape. */
  #keys(keys: string[], start: number, distance: number): void {
    const out = this.#out;
    if (keys.length >= Item.LongCount)
      throw uncloneable(`An object with ${keys.length} properties`, "use a Map");
    out.words[start] = Tag.Keyed | (keys.length << Item.CountShift);
    out.words[start + 1] = distance;
    for (const key of keys) out.string(key);
  }

  #array(value: unknown[], depth: number): void {
    const out = this.#out;
    const { length } = value;
    const present = length > LONG_ARRAY ? this.#countLong(value) : countIfDense(value);
    if (present < 0) {
      out.item(Tag.Sparse, length);
      this.#properties(value, Object.keys(value), depth);
      return;
    }
    const start = out.at;
    out.item(Tag.Array, length);
    let elements = length;
    for (let i = 0; i < length; i++) {
      const element = value[i];
      if (element !== undefined || i in value) this.#value(element, depth);
      else {
        out.word(Tag.Hole);
        elements--;
      }
    }
    if (present === elements) return;
    if (present < elements)
      throw uncloneable("A long array with an element that is not enumerable", "send a slice of it");
    out.words[start] += Tag.ArrayPlus - Tag.Array;
    this.#properties(value, Object.keys(value).slice(elements), depth);
  }

  /** As `countIfDense`, but it keeps an array with a few holes dense, and refuses one that cannot fit before it copies any of it. */
  #countLong(value: unknown[]): number {
    const density = densityOf(value);
    // An element takes about four times the room with its key as without.
    if (density < 1 / 4) {
      const mayBeTooLarge = density * value.length * 64 > this.#out.limit.bytes;
      if (mayBeTooLarge) this.#out.checkSize(leastSparseWords(value));
      return -1;
    }
    this.#out.checkSize(value.length);
    this.#out.checkSize(leastWords(value));
    return Object.values(value).length;
  }

  #properties(value: object, keys: string[], depth: number): void {
    this.#out.word(keys.length);
    for (const key of keys) {
      this.#out.string(key);
      this.#value(Reflect.get(value, key), depth);
    }
  }

  /** False for any other class, whose instances are copied as plain objects if at all. */
  #special(value: object, depth: number): boolean {
    const out = this.#out;
    const packed = this.#extension?.pack(value, out);
    if (packed !== undefined) this.#list(Tag.Extension, 0, [packed], depth);
    else if (NEEDS_EXTENSION in value)
      throw uncloneable("A ref, topic or rented buffer", value[NEEDS_EXTENSION] as string);
    else if (ArrayBuffer.isView(value)) this.#view(value, depth);
    else if (types.isDate(value)) this.#list(Tag.Date, 0, [Date.prototype.getTime.call(value)], depth);
    else if (types.isMap(value)) {
      out.checkSize(Reflect.get(Map.prototype, "size", value) * 2);
      const entries: unknown[] = [];
      Map.prototype.forEach.call(value, (entry, key) => entries.push(key, entry));
      this.#list(Tag.Map, entries.length / 2, entries, depth);
    } else if (types.isSet(value)) {
      out.checkSize(Reflect.get(Set.prototype, "size", value));
      const members = [...Set.prototype.values.call(value)];
      this.#list(Tag.Set, members.length, members, depth);
    } else if (value instanceof Error || Error.isError(value)) this.#error(value, depth);
    else if (types.isRegExp(value)) {
      // A subclass may have its own getters.
      const { source, flags } = new RegExp(value);
      this.#list(Tag.RegExp, 0, [source, flags], depth);
    } else if (types.isBoxedPrimitive(value))
      this.#list(Tag.Boxed, 0, [structuredClone(value).valueOf()], depth);
    else if (types.isSharedArrayBuffer(value)) throw uncloneable("A SharedArrayBuffer", IN_ARGS_ONLY);
    else if (types.isArrayBuffer(value)) {
      out.bytes(Tag.ArrayBuffer, new Uint8Array(value));
      const resizable = Reflect.get(ArrayBuffer.prototype, "resizable", value);
      out.number(resizable ? Reflect.get(ArrayBuffer.prototype, "maxByteLength", value) : -1);
    } else if (value instanceof MessagePort) throw uncloneable("A MessagePort", IN_ARGS_ONLY);
    else if (value instanceof Blob) throw uncloneable("A Blob or File", READ_BLOB);
    else return false;
    return true;
  }

  #list(tag: Tag, count: number, values: unknown[], depth: number): void {
    this.#out.item(tag, count);
    for (const value of values) this.#value(value, depth);
  }

  #view(value: ArrayBufferView, depth: number): void {
    const { type, buffer, offset, length } = partsOf(value);
    const isBuffer = Buffer.isBuffer(value);
    // A small Buffer is a slice of a pool, and the rest of the pool is not the sender's to send.
    if (isBuffer && !types.isSharedArrayBuffer(buffer))
      this.#out.bytes(Tag.Buffer, value.length === length ? value : new Uint8Array(buffer, offset, length));
    else
      this.#list(
        Tag.View,
        isBuffer ? VIEW_TYPES.length : VIEW_TYPES.indexOf(type),
        [buffer, offset, length],
        depth,
      );
  }

  #error(error: Error, depth: number): void {
    const out = this.#out;
    out.word(Tag.Error);
    out.string(String(error.name ?? "Error"));
    const countAt = out.at;
    out.word(0);
    for (const [key, enumerable] of errorFields(error)) {
      const { at } = out;
      const { count } = this.#seen;
      let field: unknown;
      try {
        field = Reflect.get(error, key);
        if (key !== "cause" && this.#lessons?.unfit.has(field)) continue;
        out.word(enumerable ? Tag.True : Tag.False);
        out.string(key);
        this.#value(field, depth);
        out.words[countAt]++;
      } catch (problem) {
        // structuredClone leaves out an error's other fields, so one that holds a socket must not fail the send.
        if (key === "cause" || (problem as RingstageError)?.code === "ERR_TOO_LARGE") throw problem;
        // If a getter threw, there is no value to blame.
        if (field !== undefined) this.#learnt.unfit.add(field);
        out.truncate(at);
        this.#seen.truncate(count);
      }
    }
  }
}
