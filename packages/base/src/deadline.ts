import type { Clock, Timer } from "./clock.js";
import { RingstageError } from "./errors.js";
import { fields, type Rule, rule, timeout } from "./options.js";

/** How long a call may wait. An aborted `signal` rejects with its own reason. */
export interface Wait {
  timeoutMs?: number;
  signal?: AbortSignal;
}

export const waitRules: Record<keyof Wait, Rule> = {
  timeoutMs: timeout,
  signal: rule("an AbortSignal", (signal) => signal instanceof AbortSignal),
};
const waitRule = fields(waitRules);
const syncWaitRule = fields({ timeoutMs: timeout });

/** Throws if the options are wrong or the signal is already aborted. */
export function checkWait(wait: Wait | undefined, check = waitRule): void {
  if (wait === undefined) return;
  check(wait, "options");
  wait.signal?.throwIfAborted();
}

/** The timeout of a blocking call, which can take no signal. */
export function syncTimeout(wait: { timeoutMs?: number } | undefined): number {
  checkWait(wait, syncWaitRule);
  return wait?.timeoutMs ?? Infinity;
}

export function timedOut(waitingFor: string, timeoutMs: number): RingstageError {
  const problem = `Waited ${timeoutMs} ms for ${waitingFor}; raise timeoutMs, or try again unless mayHaveRun is set`;
  return new RingstageError("ERR_TIMEOUT", problem);
}

/** Sets `mayHaveRun` on a RingstageError, unless it is the reason of the caller's own signal. */
export function withMayHaveRun(reason: unknown, mayHaveRun: boolean, signal?: AbortSignal): unknown {
  if (reason instanceof RingstageError && reason !== signal?.reason) reason.mayHaveRun = mayHaveRun;
  return reason;
}

/** Runs `work`, and rejects if `wait` runs out first. Then `cancelled` aborts, so that the work can stop too. */
export function within<T>(
  clock: Clock,
  wait: Wait,
  waitingFor: string,
  work: (cancelled: AbortSignal) => Promise<T>,
): Promise<T> {
  const cancel = new AbortController();
  const { promise, resolve, reject } = Promise.withResolvers<T>();
  const deadline = new Deadline({ waitingFor, giveUp: reject }, wait, clock);
  work(cancel.signal).then(resolve, reject);
  return promise.finally(() => {
    deadline.end();
    cancel.abort();
  });
}

export interface Cancellable {
  /** Completes the sentence "Waited 10 ms for ...". */
  readonly waitingFor: string;
  giveUp(reason: unknown): void;
}

/** Many calls may share a signal. It gets one listener, as Node warns at ten and scans them all on each add. */
const bySignal = new WeakMap<AbortSignal, Set<Cancellable>>();

function onAbort(this: AbortSignal): void {
  for (const call of bySignal.get(this) ?? []) call.giveUp(this.reason);
}

/** Tells a call to give up when its timeout or signal says so. The call must `end` this when it finishes. */
export class Deadline {
  readonly #call: Cancellable;
  readonly signal: AbortSignal | undefined;
  /** When it times out, or Infinity. */
  readonly dueAt: number;
  readonly #timer: Timer | undefined;

  constructor(call: Cancellable, { timeoutMs = Infinity, signal }: Wait, clock: Clock) {
    this.#call = call;
    this.signal = signal;
    this.dueAt = timeoutMs === Infinity ? Infinity : clock.now() + timeoutMs;
    if (timeoutMs !== Infinity)
      this.#timer = clock.after(timeoutMs, () => call.giveUp(timedOut(call.waitingFor, timeoutMs)));
    if (signal === undefined) return;
    const calls = bySignal.getOrInsertComputed(signal, () => new Set());
    if (calls.size === 0) signal.addEventListener("abort", onAbort);
    calls.add(call);
  }

  end(): void {
    this.#timer?.close();
    const calls = this.signal && bySignal.get(this.signal);
    if (calls?.delete(this.#call) && calls.size === 0) this.signal?.removeEventListener("abort", onAbort);
  }
}
