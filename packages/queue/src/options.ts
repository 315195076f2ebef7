import { inspect } from "node:util";
import { RingstageError } from "./errors.js";

/** Throws ERR_INVALID_OPTION unless `value` suits the option called `name`. */
export type Rule = (value: unknown, name: string) => void;

/** A user's value, short and escaped, for an error message. */
export function show(value: unknown): string {
  return inspect(value, { depth: 0, maxStringLength: 80, maxArrayLength: 4, breakLength: Infinity });
}

export function invalidOption(problem: string, cause?: unknown): RingstageError {
  return new RingstageError("ERR_INVALID_OPTION", problem, cause === undefined ? undefined : { cause });
}

export function rule(expected: string, accepts: (value: unknown) => boolean): Rule {
  return (value, name) => {
    if (!accepts(value)) throw invalidOption(`${name} must be ${expected}, not ${show(value)}`);
  };
}

export function integer(min: number, max = Number.MAX_SAFE_INTEGER): Rule {
  const range = max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`;
  return rule(
    `an integer ${range}`,
    (n) => Number.isInteger(n) && (n as number) >= min && (n as number) <= max,
  );
}

export function oneOf(...choices: string[]): Rule {
  return rule(`one of ${choices.map((choice) => `"${choice}"`).join(", ")}`, (value) =>
    choices.includes(value as string),
  );
}

/** The longest delay that a Node timer honours. */
export const MAX_MS = 2 ** 31 - 1;

export const duration: Rule = rule(
  `a number of milliseconds from 0 to ${MAX_MS}`,
  (ms) => typeof ms === "number" && ms >= 0 && ms <= MAX_MS,
);

export const timeout: Rule = (value, name) => {
  if (value !== Infinity) duration(value, name);
};

const anObject: Rule = rule(
  "an object",
  (value) => typeof value === "object" && value !== null && !Array.isArray(value),
);

/** An object with no keys but these. A key set to undefined counts as absent. */
export function fields(rules: Record<string, Rule>): Rule {
  const table = new Map(Object.entries(rules));
  return (value, name) => {
    anObject(value, name);
    const given = value as Record<string, unknown>;
    for (const key of Object.keys(given)) {
      const known = table.get(key);
      if (known === undefined) {
        throw invalidOption(`${name} has no ${show(key)}; it takes ${Object.keys(rules).join(", ")}`);
      }
      if (given[key] !== undefined) known(given[key], `${name}.${key}`);
    }
  };
}
