export interface Deferred<T> {
  readonly promise: Promise<T>;
  resolve(value: T): void;
  reject(reason: unknown): void;
}

let resolve: (value: never) => void;
let reject: (reason: unknown) => void;

function capture(onValue: (value: never) => void, onError: (reason: unknown) => void): void {
  resolve = onValue;
  reject = onError;
}

/** Promise.withResolvers, which Node 20 lacks. One executor serves all, to save a closure per promise. */
export function deferred<T>(): Deferred<T> {
  const promise = new Promise<T>(capture);
  return { promise, resolve: resolve as (value: T) => void, reject };
}
