// What the checks of several calls' options share.

import { fields, positive, type Rule, timeout } from "@ringstage/base";

export const MIB: number = 1024 * 1024;

/** How long an ask, a stop or a drain that was given no `timeoutMs` may get nowhere. */
export const STANDSTILL_MS = 30_000;

export type Filled<T> = Readonly<Required<NonNullable<T>>>;

export const limitsRule: Rule = fields({
  maxOldGenerationSizeMb: positive,
  maxYoungGenerationSizeMb: positive,
  codeRangeSizeMb: positive,
  stackSizeMb: positive,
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
