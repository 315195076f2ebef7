// Keeps one caller's AsyncLocalStorage stores from the code that we run for another.
import { AsyncLocalStorage, AsyncResource } from "node:async_hooks";

const TYPE = "Ringstage";

/** Node has no call for an empty context, and the library may have been loaded inside a request. */
function emptyScope(): AsyncResource {
  const scope = new AsyncResource(TYPE);
  for (const key of Object.getOwnPropertySymbols(scope)) {
    // Where a resource keeps its stores: with --no-async-context-frame, and by default.
    if (key.description === "kResourceStore" || key.description === "context_frame")
      Reflect.set(scope, key, undefined);
  }
  return scope;
}

let unused = emptyScope();

/** With --no-async-context-frame, a scope keeps a store that is entered inside it. */
function scopesKeepStores(): boolean {
  const [storage, scope] = [new AsyncLocalStorage<boolean>(), emptyScope()];
  scope.runInAsyncScope(() => storage.enterWith(true));
  const keeps = scope.runInAsyncScope(() => storage.getStore()) === true;
  scope.runInAsyncScope(() => storage.disable());
  return keeps;
}

const IS_SINGLE_USE = scopesKeepStores();

/** Makes the next scope while this one is still empty. */
function enter<This, A, B, R>(this: This, run: (this: This, a: A, b: B) => R, a: A, b: B): R {
  unused = new AsyncResource(TYPE);
  return run.call(this, a, b);
}

/** Calls `run` with no store in any AsyncLocalStorage. A store that it enters reaches only what it goes on to start. */
export function isolate<This, A, B, R>(run: (this: This, a: A, b: B) => R, self?: This, a?: A, b?: B): R {
  if (IS_SINGLE_USE) return unused.runInAsyncScope(enter<This, A, B, R>, self, run, a, b);
  return unused.runInAsyncScope(run, self, a, b);
}

/** A signal's listeners run inside the call that aborts it. */
export function abortIsolated(controller: AbortController | undefined, reason?: Error): void {
  if (controller?.signal.aborted === false) isolate(() => controller.abort(reason));
}
