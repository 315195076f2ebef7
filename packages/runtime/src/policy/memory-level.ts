/** A level is left only this far below its threshold, as a share of the threshold, so that it does not flap. */
const HYSTERESIS = 0.08;

/** The sampler assumes that a process grows by no more than this. */
const BYTES_PER_MS = 1_000_000;
const [SOONEST_MS, RESTING_MS, LATEST_MS] = [20, 250, 1000];

/** The level after a sample: 0, or one more than the index of a threshold. */
export function levelAfter(level: number, used: number, thresholds: readonly number[]): number {
  return thresholds.filter((threshold, i) => used >= threshold * (i < level ? 1 - HYSTERESIS : 1)).length;
}

/** Samples come quickly only while memory is both near a threshold and growing. */
export function nextSampleMs(lastMs: number, grewBy: number, headroom: number): number {
  const soonest = grewBy > BYTES_PER_MS / 4 ? SOONEST_MS : Math.min(lastMs * 2, RESTING_MS);
  return Math.min(LATEST_MS, Math.max(soonest, headroom / BYTES_PER_MS));
}
