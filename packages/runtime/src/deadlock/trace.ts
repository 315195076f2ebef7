// Finds which handler is awaiting a call. Nothing is recorded as calls are made: V8 can follow a pending promise
// to the async functions that await it, as it does for the "at async" lines of a stack.

import { DONE } from "@ringstage/base";
import type { Handler } from "#receive";

const MAX_FRAMES = 256;
const NEVER = {
  // biome-ignore lint/suspicious/noThenProperty: a promise that adopts this stays pending, and can still be collected.
  then(): void {},
};

const frameNames = new WeakMap<Handler, string>();
let named = 0;

/** Ends the handler's chain of promises in a function whose name stands for it. */
function frameNameOf(handler: Handler): string {
  const known = frameNames.get(handler);
  if (known !== undefined) return known;
  const name = `ringstage handler ${++named}`;
  const frame = {
    async [name](): Promise<void> {
      await handler.awaited;
    },
  };
  frame[name]();
  frameNames.set(handler, name);
  return name;
}

function namesOnStack(): (string | null)[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Reflect.set(Error, "stackTraceLimit", MAX_FRAMES);
  Reflect.set(Error, "prepareStackTrace", (_: Error, frames: NodeJS.CallSite[]) =>
    frames.map((frame) => frame.getFunctionName()),
  );
  const names: unknown = new Error().stack;
  Reflect.set(Error, "prepareStackTrace", prepareStackTrace);
  Reflect.set(Error, "stackTraceLimit", stackTraceLimit);
  return Array.isArray(names) ? names : [];
}

/**
 * For each promise, given by its `resolve`, the handler that awaits it. The chain may pass through `await`, `then` and
 * the combinators. It is lost at a promise that has two listeners, and at a callback.
 */
export async function traceHandlers(
  resolvers: readonly ((value: never) => void)[],
  handlers: readonly Handler[],
): Promise<(Handler | undefined)[]> {
  const byName = new Map<string | null, Handler>(handlers.map((handler) => [frameNameOf(handler), handler]));
  const found: (Handler | undefined)[] = [];
  for (const [i, resolve] of resolvers.entries()) {
    const look = (): unknown => {
      const names = namesOnStack();
      // Promise.any can go on without this call.
      found[i] = names.includes("any") ? undefined : byName.get(names.at(-1) ?? null);
      return NEVER;
    };
    // The stack in `look` goes on through `resolve` to its promise, and `resolve` is never called.
    DONE.then(look).then(resolve as () => void);
  }
  await DONE;
  return found;
}
