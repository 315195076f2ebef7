export type Key = string | number | bigint | boolean;

export function isKey(value: unknown): value is Key {
  const type = typeof value;
  return type === "string" || type === "number" || type === "bigint" || type === "boolean";
}

/** The finishing step of MurmurHash3: each bit of the input flips about half of the output. */
function mix(seed: number): number {
  let hash = Math.imul(seed ^ (seed >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}

/** Equal keys hash alike on every thread. */
export function hashOf(key: Key): number {
  if (typeof key === "number" && (key | 0) === key) return mix(key);
  const text = String(key);
  let hash = 0x811c9dc5 | 0;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return mix(hash);
}

/** Jump consistent hashing (Lamping and Veach): going from n to n + 1 partitions moves one key in n + 1. */
export function partitionOf(hash: number, partitions: number): number {
  let state = hash;
  let partition = 0;
  for (;;) {
    state = (state + 0x9e3779b9) | 0;
    const next = ((partition + 1) * 2 ** 31) / ((mix(state) >>> 1) + 1);
    if (next >= partitions) return partition;
    partition = next | 0;
  }
}
