// What an Error keeps when it is copied: what structuredClone keeps, and its name, code and own fields.
import { RingstageError } from "@ringstage/base";

const BUILT_IN = [
  Error,
  EvalError,
  RangeError,
  ReferenceError,
  SyntaxError,
  TypeError,
  URIError,
  AggregateError,
];
const CLASSES = new Map<string, { prototype: Error }>(
  [...BUILT_IN, RingstageError].map((type) => [type.prototype.name, type]),
);

/** Makes copies of errors with this class's name instances of it. */
export function keepErrorClass(type: { prototype: Error }): void {
  CLASSES.set(type.prototype.name, type);
}

export type ErrorField = [key: string, enumerable: boolean];

export function errorFields(error: Error): ErrorField[] {
  const fields = Object.getOwnPropertyNames(error).map(
    (key): ErrorField => [key, Object.prototype.propertyIsEnumerable.call(error, key)],
  );
  // A subclass, such as DOMException, may keep these on its prototype, which the copy will not have.
  const inherited = (CLASSES.get(error.name) ?? Error).prototype;
  for (const key of ["name", "message", "code"]) {
    if (!Object.hasOwn(error, key) && Reflect.get(error, key) !== Reflect.get(inherited, key))
      fields.push([key, key === "code"]);
  }
  return fields;
}

export function blankError(name: string): Error {
  // Capturing a stack costs more than all the rest, and the copy brings its own.
  const { stackTraceLimit } = Error;
  Reflect.set(Error, "stackTraceLimit", 0);
  const error = new Error();
  Reflect.set(Error, "stackTraceLimit", stackTraceLimit);
  delete error.stack;
  return Object.setPrototypeOf(error, (CLASSES.get(name) ?? Error).prototype);
}
