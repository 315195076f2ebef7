/** Below this many, clearing and summing a large table of digits costs more than another pass. */
const MANY = 4096;

/** Stably sorts the indexes in `order` by the keys that they have there, least significant digit first. */
export function radixSort(
  order: Int32Array,
  { low, high }: { low: Int32Array; high: Int32Array },
): Int32Array {
  return sortByWord(sortByWord(order, low), high);
}

/** By one unsigned word. It may reuse `order`. */
function sortByWord(order: Int32Array, words: Int32Array): Int32Array {
  const { length } = order;
  // Bits that are the same in every key need no pass, and ids and timestamps have many of those.
  let varying = 0;
  for (let i = 1; i < length; i++) varying |= words[i] ^ words[0];
  if (varying === 0) return order;

  // Keys travel with their indexes, so that each pass reads in sequence.
  let [indexes, keys] = [order, new Int32Array(length)];
  let sorted = true;
  for (let i = 0; i < length; i++) {
    keys[i] = words[order[i]];
    if (i > 0 && keys[i] >>> 0 < keys[i - 1] >>> 0) sorted = false;
  }
  if (sorted) return order;

  const first = 31 - Math.clz32(varying & -varying);
  const span = 32 - Math.clz32(varying) - first;
  const bits = Math.ceil(span / Math.ceil(span / (length < MANY ? 8 : 11)));
  let [nextIndexes, nextKeys]: Int32Array[] = [new Int32Array(length), new Int32Array(length)];
  for (let shift = first; shift < first + span; shift += bits) {
    distribute(indexes, keys, nextIndexes, nextKeys, shift, (1 << bits) - 1);
    [indexes, keys, nextIndexes, nextKeys] = [nextIndexes, nextKeys as typeof keys, indexes, keys];
  }
  return indexes;
}

function distribute(
  indexes: Int32Array,
  keys: Int32Array,
  toIndexes: Int32Array,
  toKeys: Int32Array,
  shift: number,
  mask: number,
): void {
  const starts = new Int32Array(mask + 2);
  for (let i = 0; i < keys.length; i++) starts[((keys[i] >>> shift) & mask) + 1]++;
  for (let digit = 1; digit <= mask; digit++) starts[digit] += starts[digit - 1];
  for (let i = 0; i < keys.length; i++) {
    const to = starts[(keys[i] >>> shift) & mask]++;
    toIndexes[to] = indexes[i];
    toKeys[to] = keys[i];
  }
}
