/** With every core busy, V8's optimising compiler needs this long to finish. */
const WARM_UP_MS = 1200;
/** And this long where more threads than cores have the same code to compile. */
export const CROWDED_WARM_UP_MS = 4000;
const MEASURE_MS = 600;

/** Figures by name. Most contenders give one. */
export type Figures = Record<string, number>;

export interface Suite {
  readonly about: string;
  /** Each figure's unit, and whether more of it is better. */
  readonly figures: Record<string, { unit: string; more: boolean }>;
  /** False if all the contenders are ours, whatever their names. */
  readonly hasPeers?: boolean;
  /** Ours come first and begin with "ringstage". */
  readonly contenders: Record<string, () => Promise<Figures>>;
}

export const RATE: Suite["figures"] = { rate: { unit: "a second", more: true } };

/** Operations a second. `run(n)` does n of them, and n grows until a call is long enough to time. */
export async function rate(
  run: (count: number) => Promise<unknown>,
  least = 16,
  warmUpMs = WARM_UP_MS,
): Promise<Figures> {
  let count = least;
  for (const start = performance.now(); performance.now() - start < warmUpMs;) {
    const began = performance.now();
    await run(count);
    if (performance.now() - began < 50) count *= 2;
  }
  let done = 0;
  const start = performance.now();
  while (performance.now() - start < MEASURE_MS) {
    await run(count);
    done += count;
  }
  return { rate: (done * 1000) / (performance.now() - start) };
}

/** The p50 and p99 of `call`, in microseconds. */
export async function latency(
  call: (i: number) => Promise<unknown>,
  warmUpMs = WARM_UP_MS,
): Promise<Figures> {
  const times: number[] = [];
  for (const start = performance.now(); performance.now() - start < warmUpMs;) await call(0);
  for (let i = 0, start = performance.now(), began = start; began - start < MEASURE_MS; i++) {
    await call(i);
    const ended = performance.now();
    times.push((ended - began) * 1000);
    began = ended;
  }
  return { p50: percentile(times, 0.5), p99: percentile(times, 0.99) };
}

export function percentile(values: readonly number[], share: number): number {
  return Float64Array.from(values).sort()[Math.floor(values.length * share)];
}

export function check(actual: unknown, expected: unknown, what: string): void {
  if (actual !== expected) throw new Error(`${what}: expected ${expected}, got ${actual}`);
}

export function workerFile(name: string): URL {
  return new URL(`./workers/${name}.js`, import.meta.url);
}

/** One contender for each entry of `from`. */
export function each<T>(from: Record<string, T>, run: (entry: T) => Promise<Figures>): Suite["contenders"] {
  return Object.fromEntries(Object.entries(from).map(([name, entry]) => [name, () => run(entry)]));
}
