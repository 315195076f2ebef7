import { Kind, read, type StructField } from "./fixed.js";
import { double, halves } from "./tags.js";

const SIGN = 1 << 31;

/** A field of many records, as 64-bit unsigned integers that are in the same order as its values. */
export class SortKeys {
  readonly low: Int32Array;
  readonly high: Int32Array;

  constructor(count: number) {
    this.low = new Int32Array(count);
    this.high = new Int32Array(count);
  }

  /** From the record that begins at byte `at`. */
  read(index: number, { kind, offset }: StructField, data: DataView, at: number): void {
    if (kind >= Kind.U64) {
      this.low[index] = data.getInt32(at + offset, true);
      this.high[index] = data.getInt32(at + offset + 4, true) ^ (kind === Kind.I64 ? SIGN : 0);
    } else if (kind === Kind.F64) this.setNumber(index, data.getFloat64(at + offset, true));
    else if (kind === Kind.F32) this.setNumber(index, data.getFloat32(at + offset, true));
    else if (kind === Kind.U32) this.low[index] = data.getInt32(at + offset, true);
    else this.low[index] = (read(kind, data, at + offset) as number) ^ SIGN;
  }

  /** -0 equals 0, and every NaN comes last. */
  setNumber(index: number, value: number): void {
    double[0] = value + 0;
    const negative = halves[1] >> 31;
    const isNumber = !Number.isNaN(value);
    this.low[index] = isNumber ? halves[0] ^ negative : 0;
    this.high[index] = isNumber ? halves[1] ^ (negative | SIGN) : -1;
  }
}
