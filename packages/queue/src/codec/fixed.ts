import { invalidOption, oneOf, RingstageError, shareClass, show } from "@ringstage/base";

/** Gives every value the same number of bytes. */
export interface Codec<T> {
  readonly byteLength: number;
  encode(value: T, into: Uint8Array, offset?: number): void;
  decode(from: Uint8Array, offset?: number): T;
}

/** The type of a struct's field: unsigned, signed or floating, and its bits. */
export type Field = "u8" | "i8" | "u16" | "i16" | "u32" | "i32" | "f32" | "f64" | "u64" | "i64";

/** What a built-in codec is made from. Unlike the codec, it can be sent to another thread. */
export type Schema = Field | Readonly<Record<string, Field>>;

export const enum FieldKind {
  U8,
  I8,
  U16,
  I16,
  U32,
  I32,
  F32,
  F64,
  U64,
  I64,
}
const FIELDS: readonly Field[] = ["u8", "i8", "u16", "i16", "u32", "i32", "f32", "f64", "u64", "i64"];
const BYTES: readonly number[] = [1, 1, 2, 2, 4, 4, 4, 8, 8, 8];

export function readField(kind: FieldKind, data: DataView, at: number): number | bigint {
  switch (kind) {
    case FieldKind.U8:
      return data.getUint8(at);
    case FieldKind.I8:
      return data.getInt8(at);
    case FieldKind.U16:
      return data.getUint16(at, true);
    case FieldKind.I16:
      return data.getInt16(at, true);
    case FieldKind.U32:
      return data.getUint32(at, true);
    case FieldKind.I32:
      return data.getInt32(at, true);
    case FieldKind.F32:
      return data.getFloat32(at, true);
    case FieldKind.F64:
      return data.getFloat64(at, true);
    case FieldKind.U64:
      return data.getBigUint64(at, true);
    case FieldKind.I64:
      return data.getBigInt64(at, true);
  }
}

/** False if the value is out of the field's range, which for an integer means that it reads back changed. */
function write(kind: FieldKind, value: unknown, data: DataView, at: number): boolean {
  if (kind >= FieldKind.U64) {
    if (typeof value !== "bigint") return false;
    data.setBigUint64(at, value, true);
  } else if (typeof value !== "number") {
    return false;
  } else if (kind === FieldKind.F64) {
    data.setFloat64(at, value, true);
    return true;
  } else if (kind === FieldKind.F32) {
    data.setFloat32(at, value, true);
    return Number.isFinite(Math.fround(value)) || !Number.isFinite(value);
  } else if (kind >= FieldKind.U32) data.setUint32(at, value, true);
  else if (kind >= FieldKind.U16) data.setUint16(at, value, true);
  else data.setUint8(at, value);
  return readField(kind, data, at) === value;
}

function outOfRange(what: string, value: unknown, kind: FieldKind): RingstageError {
  const type = kind >= FieldKind.U64 ? "bigint" : "number";
  const problem = `${what} is ${show(value)}; it must be a ${type} in the range of ${FIELDS[kind]}`;
  return new RingstageError("ERR_INVALID_MESSAGE", problem);
}

/** A number, or a record of numbers: little-endian, in the order declared, with no padding. */
export abstract class FixedCodec<T> implements Codec<T> {
  abstract readonly schema: Schema;
  abstract readonly byteLength: number;
  abstract write(value: T, data: DataView, at: number): void;
  abstract read(data: DataView, at: number): T;

  encode(value: T, into: Uint8Array, offset = 0): void {
    this.write(value, this.#window(into, offset), 0);
  }

  decode(from: Uint8Array, offset = 0): T {
    return this.read(this.#window(from, offset), 0);
  }

  #window(bytes: Uint8Array, offset: number): DataView {
    if (!(bytes instanceof Uint8Array))
      throw invalidOption(`A codec works on a Uint8Array, not ${show(bytes)}`);
    if (!(offset >= 0 && offset + this.byteLength <= bytes.length))
      throw invalidOption(`${this.byteLength} bytes at offset ${offset} do not fit in ${bytes.length}`);
    return new DataView(bytes.buffer, bytes.byteOffset + offset, this.byteLength);
  }
}

shareClass(FixedCodec, "FixedCodec");

class Scalar extends FixedCodec<number> {
  readonly byteLength: number;
  readonly #kind: FieldKind;

  constructor(readonly schema: Field) {
    super();
    this.#kind = FIELDS.indexOf(schema);
    this.byteLength = BYTES[this.#kind];
  }

  write(value: number, data: DataView, at: number): void {
    if (!write(this.#kind, value, data, at)) throw outOfRange("The message", value, this.#kind);
  }

  read(data: DataView, at: number): number {
    return readField(this.#kind, data, at) as number;
  }
}

export interface StructField {
  readonly name: string;
  readonly kind: FieldKind;
  readonly offset: number;
}

export class Struct extends FixedCodec<Record<string, number | bigint>> {
  readonly byteLength: number = 0;
  readonly fields: StructField[] = [];
  readonly #byName: Map<string, StructField>;

  constructor(readonly schema: Readonly<Record<string, Field>>) {
    super();
    for (const [name, field] of Object.entries(schema)) {
      oneOf(...FIELDS)(field, `The field ${show(name)}`);
      if (name === "__proto__") throw invalidOption('A field cannot be named "__proto__"');
      const kind = FIELDS.indexOf(field);
      this.fields.push({ name, kind, offset: this.byteLength });
      this.byteLength += BYTES[kind];
    }
    if (this.byteLength === 0) throw invalidOption("A struct needs at least one field");
    this.#byName = new Map(this.fields.map((field) => [field.name, field]));
  }

  field(name: string): StructField | undefined {
    return this.#byName.get(name);
  }

  /** One field of the record that begins at byte `at`. */
  readField(name: string, data: DataView, at: number): number | bigint {
    const { kind, offset } = this.field(name) as StructField;
    return readField(kind, data, at + offset);
  }

  write(value: Record<string, number | bigint>, data: DataView, at: number): void {
    for (const { name, kind, offset } of this.fields) {
      const field = value?.[name];
      if (!write(kind, field, data, at + offset)) throw outOfRange(`The field ${show(name)}`, field, kind);
    }
  }

  read(data: DataView, at: number): Record<string, number | bigint> {
    const record: Record<string, number | bigint> = {};
    for (const { name, kind, offset } of this.fields) record[name] = readField(kind, data, at + offset);
    return record;
  }
}

export function codecFor(schema: Schema): FixedCodec<unknown> {
  return typeof schema === "string" ? new Scalar(schema) : new Struct(schema);
}

export function structOf(schema: Schema | undefined): Struct | undefined {
  return typeof schema === "object" ? new Struct(schema) : undefined;
}

/** Any number, in 8 bytes. */
export const f64: Codec<number> = new Scalar("f64");

/** An integer from -2^31 to 2^31 - 1, in 4 bytes. */
export const i32: Codec<number> = new Scalar("i32");

/**
 * A codec for records of numbers. 64-bit integers are bigints. Other properties are not sent.
 *
 * @example
 * const point = struct({ device: "u32", time: "u64", value: "f64" });
 */
export function struct<const S extends Record<string, Field>>(
  fields: S,
): Codec<{ -readonly [K in keyof S]: S[K] extends "u64" | "i64" ? bigint : number }> {
  return new Struct({ ...fields }) as Codec<unknown> as Codec<never>;
}
