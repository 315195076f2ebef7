// An application may have two copies of the package installed, and pass objects from one to the other.

/** Makes `instanceof` true of the other copy's instances too. A subclass keeps the ordinary meaning. */
export function shareClass(type: { prototype: object }, name: string): void {
  const brand = Symbol.for(`ringstage.${name}`);
  Object.defineProperty(type.prototype, brand, { value: true });
  Object.defineProperty(type, Symbol.hasInstance, {
    value(this: object, value: Record<symbol, unknown> | undefined): boolean {
      return this === type
        ? value?.[brand] === true
        : Function.prototype[Symbol.hasInstance].call(this, value);
    },
  });
}
