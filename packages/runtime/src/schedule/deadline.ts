import type { Clock } from "#queue";
import { STANDSTILL_MS } from "../contract/rules.js";
import { Progress, type Workload } from "../policy/progress.js";

const SAMPLE_MS = 250;
/** Very many actors are sampled less often, so that it takes little of the thread. */
const SAMPLED_PER_MS = 5;

/** When a stop or a drain must end, as things stand. Once that time has come, it moves no later. */
export type Deadline = () => number;

export const NEVER: Deadline = () => Infinity;

export function earlier(a: Deadline, b: Deadline): Deadline {
  return a === NEVER || a === b ? b : () => Math.min(a(), b());
}

export function deadlineIn(clock: Clock, ms: number): Deadline {
  const at = clock.now() + ms;
  return () => at;
}

/** With no `timeoutMs`, it is 30 s after the last progress. The work is sampled as the deadline is read. */
export function deadlineFor(
  clock: Clock,
  timeoutMs: number | undefined,
  sample: () => ReadonlyMap<object, Workload>,
): Deadline {
  if (timeoutMs !== undefined) return deadlineIn(clock, timeoutMs);
  const progress = new Progress();
  let at = Infinity;
  let nextSampleAt = 0;
  const deadline: Deadline = () => {
    const time = clock.now();
    if (time < nextSampleAt) return at;
    const workloads = sample();
    if (progress.advanced(workloads)) at = time + STANDSTILL_MS;
    const pauseMs = Math.max(SAMPLE_MS, workloads.size / SAMPLED_PER_MS);
    nextSampleAt = time >= at ? Infinity : Math.min(at, time + pauseMs);
    return at;
  };
  deadline();
  return deadline;
}

/** A test of whether the deadline, and then the grace, has passed. */
export function isPast(clock: Clock, deadline: Deadline, graceMs = 0): () => boolean {
  // The time first: a deadline that is read after it has been given its chance to move.
  return () => clock.now() >= deadline() + graceMs;
}
