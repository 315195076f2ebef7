import { callable, fields, invalidOption, RingstageError, show } from "@ringstage/base";
import type { Awaitable, Delivery } from "./behavior.js";

/** The message that `ref.call` sends. */
export interface MethodCall<T> {
  readonly method: string;
  readonly args: readonly unknown[];
  /** Carries the methods' types. It does not exist at run time. */
  readonly __methods?: T;
}

/** What `await`, `JSON.stringify` and test matchers look for on any object, and call if it is there. */
const PROBES = ["then", "toJSON", "asymmetricMatch"] as const;

/** The methods of an actor whose messages are `M`, each returning a promise. */
export type Calls<M> = [M] extends [MethodCall<infer T>]
  ? {
      readonly [K in keyof T as T[K] extends (...args: never) => unknown
        ? Exclude<K, symbol | (typeof PROBES)[number] | keyof typeof Object.prototype>
        : never]: T[K] extends (...args: infer A) => infer R ? (...args: A) => Promise<Awaited<R>> : never;
    }
  : unknown;

/** On `process`, so that every installed copy of the package has the same one. */
const CALL = Symbol.for("ringstage.currentCall");
if (!(CALL in process)) Object.defineProperty(process, CALL, { value: { delivery: undefined } });
const current: { delivery: Delivery | undefined } = Reflect.get(process, CALL);

/**
 * The delivery of the method call that has just begun. Take it before the method's first `await`.
 *
 * @example
 * methods({ render: (scene: Scene) => ctx.offload(job, scene, { signal: currentCall().signal }) });
 */
export function currentCall(): Delivery {
  if (current.delivery === undefined)
    throw invalidOption("currentCall works only in a method of methods(), before its first await");
  return current.delivery;
}

const hooksRule = fields({ stop: callable });

/**
 * What a setup returns to be called through `ref.call`. Each call is an ask, so calls are bounded, run one at a time,
 * and are supervised. `object` may be an instance of a class. Its own `stop` is a method like any other.
 *
 * @example
 * export default defineActor(import.meta.url, () => {
 *   let total = 0;
 *   return methods({ add: (n: number) => (total += n), total: () => total });
 * });
 */
export function methods<T extends object>(
  object: T,
  hooks: { stop?(): Awaitable<void> } = {},
): { receive(call: MethodCall<T>, delivery: Delivery): unknown; stop?(): Awaitable<void> } {
  if (typeof object !== "object" || object === null)
    throw invalidOption(`methods takes an object, not ${show(object)}`);
  hooksRule(hooks, "hooks");
  return {
    ...hooks,
    receive(call, delivery) {
      const name = call?.method;
      const method: unknown =
        typeof name === "string" && name !== "constructor" ? object[name as keyof T] : undefined;
      const isOwn = typeof method === "function" && method !== Reflect.get(Object.prototype, name);
      if (!isOwn || !Array.isArray(call.args)) {
        const problem =
          typeof name === "string"
            ? `has no method ${show(name)}`
            : "has methods, and takes no other messages";
        throw new RingstageError(
          "ERR_INVALID_MESSAGE",
          `The actor ${problem}; call one of its own as ref.call.name(...)`,
        );
      }
      current.delivery = delivery;
      try {
        return Reflect.apply(method, object, call.args);
      } finally {
        current.delivery = undefined;
      }
    },
  };
}

/** Turns each property into a function that asks, except those that other code calls unbidden, such as `toString`. */
export function callsThrough(ask: (call: MethodCall<unknown>) => Promise<unknown>): object {
  const made: Record<PropertyKey, unknown> = {};
  for (const name of PROBES) Object.defineProperty(made, name, { value: undefined });
  return new Proxy(made, {
    get(_, method) {
      if (typeof method === "string" && !(method in made))
        made[method] = (...args: unknown[]) => ask({ method, args });
      return made[method];
    },
  });
}
