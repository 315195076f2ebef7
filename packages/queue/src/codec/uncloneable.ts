import { RingstageError } from "@ringstage/base";

export function uncloneable(
  what: string,
  remedy = "send plain data in its place",
  cause?: unknown,
): RingstageError {
  const message = `${what} cannot be copied to another thread; ${remedy}`;
  return new RingstageError("ERR_UNCLONEABLE", message, cause === undefined ? undefined : { cause });
}

export const IN_ARGS_ONLY = "pass it in an actor's args or a Worker's workerData";

/** A send copies its message at the call, and a Blob can be read only asynchronously. */
export const READ_BLOB =
  "send `await blob.arrayBuffer()` in its place, with its name and type if you need them";

/** Prototypes whose instances structuredClone turns into plain objects. */
const ordinary = new WeakSet<object>();

export function isKnownOrdinary(prototype: object): boolean {
  return ordinary.has(prototype);
}

/**
 * Throws unless the object is an instance of an ordinary class. Only V8 and Node know which classes have
 * native state, so the first instance of each is shown to structuredClone.
 */
export function assertOrdinary(value: object, prototype: object): void {
  const what = `An instance of ${prototype.constructor?.name || Reflect.get(prototype, Symbol.toStringTag) || "an unnamed class"}`;
  let clone: object;
  try {
    clone = structuredClone(value);
  } catch (cause) {
    throw uncloneable(what, undefined, cause);
  }
  // The clone of a plain object has a prototype that has none. A Blob's or a KeyObject's is its class.
  if (Object.getPrototypeOf(Object.getPrototypeOf(clone)) !== null) throw uncloneable(what, IN_ARGS_ONLY);
  // A built-in prototype has a tag, and a plain object that borrows it must not mark the real class as ordinary.
  if (!(Symbol.toStringTag in prototype)) ordinary.add(prototype);
}
