const OPERATIONS = [
  "load",
  "store",
  "compareExchange",
  "exchange",
  "add",
  "and",
  "or",
  "notify",
  "wait",
  "waitAsync",
] as const;

export type Operation = (typeof OPERATIONS)[number];
export type Real = (words: Int32Array, index: number, a?: number, b?: number) => unknown;

/** Atomics as it was, for a scenario's own bookkeeping. */
export const atomics = Object.fromEntries(OPERATIONS.map((name) => [name, Atomics[name]])) as Pick<
  Atomics,
  Operation
>;

/** Wraps this thread's atomic operations. Every step of the library's protocols is one, so it needs no test hooks. */
export function tap(wrap: (real: Real, name: Operation) => Real): void {
  for (const name of OPERATIONS) Reflect.set(Atomics, name, wrap(atomics[name] as Real, name));
}
