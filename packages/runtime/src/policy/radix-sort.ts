import { FieldKind, readField, type StructField } from "@ringstage/queue/codec";

/** Below this many, clearing and summing a large table of digits costs more than another pass. */
const MANY = 4096;
const MAX_BITS = 11;

/** Memory that sorts reuse. Fresh arrays for each batch would cost a full collection every few batches. */
let spare = new WeakRef(new Int32Array(0));
const starts = new Int32Array((1 << MAX_BITS) + 1);

/** Stably sorts the indexes in `order`, in place, by the keys that `fill` gives them. It must not sort meanwhile. */
export function radixSort(order: Int32Array, fill: (keys: SortKeys) => void): void {
  const { length } = order;
  let memory = spare.deref();
  if (memory === undefined || memory.length < length * 5) {
    memory = new Int32Array(length * 5);
    spare = new WeakRef(memory);
  }
  const [low, high, ...scratch] = [0, 1, 2, 3, 4].map((i) => memory.subarray(i * length, (i + 1) * length));
  fill({ low, high });
  sortByWord(order, low, scratch);
  sortByWord(order, high, scratch);
}

function sortByWord(order: Int32Array, words: Int32Array, scratch: Int32Array[]): void {
  // Bits that are the same in every key need no pass, and ids and timestamps have many of those.
  const varying = varyingBits(words);
  // Keys travel with their indexes, so that each pass reads in sequence.
  let [keys, nextKeys, nextIndexes] = scratch;
  let indexes = order;
  if (varying === 0 || gather(order, words, keys)) return;
  const first = 31 - Math.clz32(varying & -varying);
  const span = 32 - Math.clz32(varying) - first;
  const bits = Math.ceil(span / Math.ceil(span / (order.length < MANY ? 8 : MAX_BITS)));
  for (let shift = first; shift < first + span; shift += bits) {
    distribute(indexes, keys, nextIndexes, nextKeys, shift, (1 << bits) - 1);
    [indexes, keys, nextIndexes, nextKeys] = [nextIndexes, nextKeys, indexes, keys];
  }
  if (indexes !== order) order.set(indexes);
}

function varyingBits(words: Int32Array): number {
  let varying = 0;
  for (let i = 1; i < words.length; i++) varying |= words[i] ^ words[i - 1];
  return varying;
}

/** True if the keys are in order already. */
function gather(order: Int32Array, words: Int32Array, keys: Int32Array): boolean {
  for (let i = 0; i < order.length; i++) keys[i] = words[order[i]];
  for (let i = 1; i < keys.length; i++) if (keys[i] >>> 0 < keys[i - 1] >>> 0) return false;
  return true;
}

function distribute(
  indexes: Int32Array,
  keys: Int32Array,
  toIndexes: Int32Array,
  toKeys: Int32Array,
  shift: number,
  mask: number,
): void {
  starts.fill(0, 0, mask + 2);
  for (let i = 0; i < keys.length; i++) starts[((keys[i] >>> shift) & mask) + 1]++;
  for (let digit = 1; digit <= mask; digit++) starts[digit] += starts[digit - 1];
  for (let i = 0; i < keys.length; i++) {
    const to = starts[(keys[i] >>> shift) & mask]++;
    toIndexes[to] = indexes[i];
    toKeys[to] = keys[i];
  }
}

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
  field: StructField,
  data: DataView,
  at: number,
): void {
  const { kind, offset } = field;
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
