/** Gives the values of an object in the order of its keys. */
export interface Values {
  next(): unknown;
}

/** A shape is compiled once it has been built this many times, which is about what compiling costs. */
const HOT = 200;

/** As an object literal would: no setter runs, and "__proto__" is a key like any other. */
export function define(target: object, key: string, value: unknown, enumerable = true): void {
  Object.defineProperty(target, key, { value, enumerable, writable: true, configurable: true });
}

/** The keys of a plain object, and the way to build one. */
export class Shape {
  readonly keys: readonly string[];
  /** Assigning one of the keys would reach Object.prototype. */
  readonly #awkward: boolean;
  #built = 0;
  #literal: ((values: Values) => object) | undefined = undefined;

  constructor(keys: readonly string[]) {
    this.keys = keys;
    this.#awkward = keys.some((key) => key in Object.prototype);
  }

  /** For a value with cycles, whose objects must exist before their properties do. */
  fill(target: Record<string, unknown>, values: Values): object {
    if (this.#awkward) for (const key of this.keys) define(target, key, values.next());
    else for (const key of this.keys) target[key] = values.next();
    return target;
  }

  build(values: Values): object {
    if (this.#literal !== undefined) return this.#literal(values);
    if (++this.#built === HOT && !this.#awkward) this.#compile();
    return this.fill({}, values);
  }

  /** A literal builds an object six times as fast as assignments do. Keys enter it only as JSON strings. */
  #compile(): void {
    const properties = this.keys.map((key) => `${JSON.stringify(key)}: values.next()`);
    try {
      this.#literal = new Function("values", `return { ${properties.join(", ")} }`) as (
        values: Values,
      ) => object;
    } catch {
      // The process forbids generated code, and `fill` gives the same objects.
    }
  }
}
