import { FieldKind, readField, type StructField } from "@ringstage/queue/codec";

const double = new Float64Array(1);
const halves = new Int32Array(double.buffer);

const SIGN = 1 << 31;

/** Values as 64-bit unsigned integers that are in the same order. */
export interface SortKeys {
  readonly low: Int32Array;
  readonly high: Int32Array;
}

/** From a field of the record that begins at byte `at`. */
export function setFieldKey(
  keys: SortKeys,
  index: number,
  { kind, offset }: StructField,
  data: DataView,
  at: number,
): void {
  if (kind === FieldKind.F64) setNumberKey(keys, index, data.getFloat64(at + offset, true));
  else if (kind === FieldKind.F32) setNumberKey(keys, index, data.getFloat32(at + offset, true));
  else {
    const unsigned = kind === FieldKind.U32 || kind >= FieldKind.U64;
    keys.low[index] = unsigned
      ? data.getInt32(at + offset, true)
      : (readField(kind, data, at + offset) as number) ^ SIGN;
    keys.high[index] =
      kind < FieldKind.U64 ? 0 : data.getInt32(at + offset + 4, true) ^ (kind === FieldKind.I64 ? SIGN : 0);
  }
}

/** -0 equals 0, and every NaN comes last. */
export function setNumberKey({ low, high }: SortKeys, index: number, value: number): void {
  double[0] = value + 0;
  const negative = halves[1] >> 31;
  const isNumber = !Number.isNaN(value);
  low[index] = isNumber ? halves[0] ^ negative : 0;
  high[index] = isNumber ? halves[1] ^ (negative | SIGN) : -1;
}
