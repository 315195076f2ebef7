import { RingstageError, show } from "./errors.js";

/** Throws ERR_INVALID_OPTION unless `value` suits the option called `name`. */
export type Rule = (value: unknown, name: string) => void;

export function invalidOption(problem: string, cause?: unknown): RingstageError {
  return new RingstageError("ERR_INVALID_OPTION", problem, cause === undefined ? undefined : { cause });
}

const isString = (value: unknown): value is string => typeof value === "string";

export function rule(expected: string, accepts: (value: unknown) => boolean): Rule {
  return (value, name) => {
    if (!accepts(value)) throw invalidOption(`${name} must be ${expected}, not ${show(value)}`);
  };
}

export function numberRule(expected: string, accepts: (n: number) => boolean): Rule {
  return rule(expected, (value) => typeof value === "number" && accepts(value));
}

export function integer(min: number, max = Number.MAX_SAFE_INTEGER): Rule {
  const range = max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`;
  return numberRule(`an integer ${range}`, (n) => Number.isInteger(n) && n >= min && n <= max);
}

export function strings(what: string): Rule {
  return rule(`an array of ${what}`, (all) => Array.isArray(all) && all.every(isString));
}

export function oneOf(...choices: string[]): Rule {
  return rule(`one of ${choices.map((choice) => `"${choice}"`).join(", ")}`, (value) =>
    choices.includes(value as string),
  );
}

/** The longest delay that a Node timer honours. */
export const MAX_MS = 2 ** 31 - 1;

export const duration: Rule = numberRule(
  `a number of milliseconds from 0 to ${MAX_MS}`,
  (ms) => ms >= 0 && ms <= MAX_MS,
);

export function orInfinity(finite: Rule): Rule {
  return (value, name) => {
    if (value !== Infinity) finite(value, name);
  };
}

export const timeout: Rule = orInfinity(duration);
export const anything: Rule = () => {};
export const flag: Rule = rule("true or false", (value) => typeof value === "boolean");
export const positive: Rule = numberRule("a positive number", (n) => n > 0 && n <= MAX_MS);
export const share: Rule = numberRule("a number above 0 and up to 1", (n) => n > 0 && n <= 1);
export const callable: Rule = rule("a function", (value) => typeof value === "function");
export const label: Rule = rule(
  "a string of 1 to 256 characters",
  (s) => isString(s) && /^.{1,256}$/s.test(s),
);

const anObject = rule("an object", (value) => typeof value === "object" && !!value && !Array.isArray(value));

/** An object with no keys but these. A key set to undefined counts as absent. */
export function fields(rules: Record<string, Rule>): Rule {
  const table = new Map(Object.entries(rules));
  return (value, name) => {
    anObject(value, name);
    const given = value as Record<string, unknown>;
    for (const key of Object.keys(given)) {
      const known = table.get(key);
      if (known === undefined)
        throw invalidOption(`${name} has no ${show(key)}; it takes ${Object.keys(rules).join(", ")}`);
      if (given[key] !== undefined) known(given[key], `${name}.${key}`);
    }
  };
}
