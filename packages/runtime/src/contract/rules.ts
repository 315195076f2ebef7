// The pieces from which option checks are built.

import { fields, MAX_MS, type Rule, rule, timeout } from "#queue";

export const MIB: number = 1024 * 1024;

/** How long an ask, a stop or a drain that was given no `timeoutMs` may get nowhere. */
export const STANDSTILL_MS = 30_000;

export type Filled<T> = Readonly<Required<NonNullable<T>>>;

export const anything: Rule = () => {};
export const flag: Rule = rule("true or false", (value) => typeof value === "boolean");
export const positive: Rule = rule("a positive number", (n) => typeof n === "number" && n > 0 && n <= MAX_MS);
export const share: Rule = rule(
  "a number above 0 and up to 1",
  (n) => typeof n === "number" && n > 0 && n <= 1,
);
export const callable: Rule = rule("a function", (value) => typeof value === "function");
export const label: Rule = rule(
  "a string of 1 to 256 characters",
  (name) => typeof name === "string" && /^.{1,256}$/s.test(name),
);

export function orInfinity(finite: Rule): Rule {
  return (value, name) => {
    if (value !== Infinity) finite(value, name);
  };
}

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
