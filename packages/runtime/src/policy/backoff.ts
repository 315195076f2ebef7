export interface Backoff {
  readonly minMs: number;
  readonly maxMs: number;
}

/** The pause after that many failures in a row: it doubles, plus up to a half at random, within the bounds. */
export function backoffMs({ minMs, maxMs }: Backoff, failures: number, random: number): number {
  // At the cap the jitter must go downwards, or all that fail together would retry together.
  const base = Math.max(minMs, Math.min(minMs * 2 ** Math.min(failures - 1, 64), maxMs / 1.5));
  return Math.min(maxMs, base * (1 + random / 2));
}
