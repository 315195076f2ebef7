import { fields, invalidOption, RingstageError, show } from "#queue";
import type { Awaitable } from "./behavior.js";
import { callable } from "./rules.js";

/** The message that `ref.call` sends. */
export interface MethodCall<T> {
  readonly method: string;
  readonly args: readonly unknown[];
  /** Carries the methods' types. It does not exist at run time. */
  readonly __methods?: T;
}

/** The methods of an actor whose messages are `M`, each returning a promise. */
export type Calls<M> = [M] extends [MethodCall<infer T>]
  ? {
      readonly [K in keyof T as T[K] extends (...args: never) => unknown
        ? Exclude<K, symbol | "then">
        : never]: T[K] extends (...args: infer A) => infer R ? (...args: A) => Promise<Awaited<R>> : never;
    }
  : unknown;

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
): { receive(call: MethodCall<T>): unknown; stop?(): Awaitable<void> } {
  if (typeof object !== "object" || object === null)
    throw invalidOption(`methods takes an object, not ${show(object)}`);
  hooksRule(hooks, "hooks");
  return {
    ...hooks,
    receive(call) {
      const name = call?.method;
      const method: unknown =
        typeof name === "string" && name !== "constructor" ? object[name as keyof T] : undefined;
      if (
        typeof method === "function" &&
        method !== Reflect.get(Object.prototype, name) &&
        Array.isArray(call.args)
      )
        return method.apply(object, call.args);
      throw new RingstageError(
        "ERR_INVALID_MESSAGE",
        `The actor has no method ${show(name)}; call one of its own as ref.call.name(...)`,
      );
    },
  };
}

/** Turns each property into a function that asks. */
export function callsThrough(ask: (call: MethodCall<unknown>) => Promise<unknown>): object {
  const made: Record<PropertyKey, unknown> = Object.create(null);
  return new Proxy(made, {
    get(_, method) {
      // Or awaiting it, or logging it, would call the actor.
      if (typeof method === "symbol" || method === "then" || method === "toJSON") return undefined;
      made[method] ??= (...args: unknown[]) => ask({ method, args });
      return made[method];
    },
  });
}
