// What the checks of several calls' options share.

import { fields, MAX_MS, numberRule, positive, type Rule, timeout } from "@ringstage/base";

export const MIB: number = 1024 * 1024;

/** How long an ask, a stop or a drain that was given no `timeoutMs` may get nowhere. */
export const STANDSTILL_MS = 30_000;

export type Filled<T> = Readonly<Required<NonNullable<T>>>;

const atLeast = (least: number): Rule => numberRule(`at least ${least}`, (n) => n >= least && n <= MAX_MS);

/** With a smaller heap or stack, Node aborts the whole process as it starts a thread. */
export const limitsRule: Rule = fields({
  maxOldGenerationSizeMb: atLeast(4),
  maxYoungGenerationSizeMb: positive,
  codeRangeSizeMb: positive,
  stackSizeMb: atLeast(0.25),
});

export function fill<T extends object>(defaults: T, given: Partial<T> = {}): T {
  return {
    ...defaults,
    ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
  };
}

const deadlineRule = fields({ timeoutMs: timeout });

/** The time that a stop or a drain is given, if it is given one. */
export function deadlineMs(options: { timeoutMs?: number } = {}): number | undefined {
  deadlineRule(options, "options");
  return options.timeoutMs;
}
