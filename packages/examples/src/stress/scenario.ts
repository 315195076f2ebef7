export interface Plan {
  readonly seed: number;
  readonly size: number;
}

export interface Findings {
  readonly report: string;
  readonly violations: string[];
}

export interface Random {
  /** An integer from 0 to `limit` - 1. */
  below(limit: number): number;
  oneIn(times: number): boolean;
  pick<T>(choices: readonly T[]): T;
}

/** A xorshift generator. Each thread makes its own from the run's seed and a number of its own. */
export function randomFrom(seed: number, stream = 0): Random {
  let state = Math.imul(seed + 1, 0x9e3779b1) ^ Math.imul(stream + 1, 0x85ebca6b) || 1;
  const below = (limit: number): number => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return Math.floor(((state >>> 0) / 2 ** 32) * limit);
  };
  return { below, oneIn: (times) => below(times) === 0, pick: (choices) => choices[below(choices.length)] };
}

let shownAt = performance.now();

export function progress(line: string): void {
  if (performance.now() - shownAt < 5000) return;
  shownAt = performance.now();
  console.error(`  ${line}`);
}

export function sharedInts(length: number): Int32Array {
  return new Int32Array(new SharedArrayBuffer(length * 4));
}

export function residentMiB(): number {
  globalThis.gc?.();
  return process.memoryUsage.rss() / 2 ** 20;
}

/** How far the low point of the last third of the samples lies above that of the middle third. */
export function growth(samples: readonly number[]): number {
  const third = Math.floor(samples.length / 3);
  return Math.min(...samples.slice(-third)) - Math.min(...samples.slice(third, -third));
}
