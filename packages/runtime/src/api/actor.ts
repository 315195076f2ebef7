import { isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import { invalidOption, shareClass, show } from "@ringstage/base";
import { keepErrorClass } from "@ringstage/queue/codec";
import type { Awaitable, Behavior, Context } from "./behavior.js";
import { BUILD_APART } from "./bundling.js";

/** An actor's file and its types: args `A`, messages `M` and replies `R`. */
export interface Actor<A, M, R> {
  readonly url: string;
  /** Carries the types. It does not exist at run time. */
  readonly __types?: (args: A, message: M) => R;
}

export type Setup<A = unknown, M = unknown, R = unknown> = (
  args: A,
  ctx: Context,
) => Awaitable<Behavior<M, R>>;

export interface Definition extends Actor<unknown, unknown, unknown> {
  /** Absent from a lazy actor. */
  readonly setup?: Setup;
  /** Which of its file's actors it is. Another thread can load only the default export, and checks by this. */
  readonly ordinal?: number;
}

const defined = new Map<string, number>();

/** How many actors that file has defined on this thread. */
export function definedBy(url: string): number {
  return defined.get(url) ?? 0;
}

export function fileUrl(url: URL | string, caller: string, example: string): string {
  if (typeof url === "string" && isAbsolute(url)) return pathToFileURL(url).href;
  if ((typeof url === "string" || url instanceof URL) && URL.parse(url)?.protocol === "file:")
    return String(url);
  const problem = `${caller} takes a file: URL, such as ${example}, or an absolute path, such as __filename in CommonJS, not ${show(url)}. ${BUILD_APART}`;
  throw invalidOption(problem);
}

/**
 * Defines an actor. Make it the default export of a file of its own. `setup` runs on the actor's thread,
 * once for each worker and again on each restart; what it closes over is the actor's state.
 *
 * @example
 * export default defineActor(import.meta.url, (start: number) => {
 *   let total = start;
 *   return { receive: (n: number) => (total += n) };
 * });
 */
export function defineActor<A = undefined, M = unknown, R = void>(
  url: string,
  setup: Setup<A, M, R>,
): Actor<A, M, R> {
  const file = fileUrl(url, "defineActor", "import.meta.url");
  if (typeof setup !== "function")
    throw invalidOption(`defineActor takes a setup function, not ${show(setup)}`);
  const definition = { url: file, setup, ordinal: definedBy(file) };
  defined.set(file, definition.ordinal + 1);
  return definition;
}

/**
 * Names an actor without loading its file on this thread.
 *
 * @example
 * const resize = lazyActor<typeof import("./resize.js")>(new URL("./resize.js", import.meta.url));
 */
export function lazyActor<
  Module extends { default: unknown } = { default: Actor<unknown, unknown, unknown> },
>(url: URL | string): Module["default"] {
  return { url: fileUrl(url, "lazyActor", 'new URL("./actor.js", import.meta.url)') };
}

/** Throw it from a handler to skip the remaining attempts. */
export class PermanentError extends Error {}
PermanentError.prototype.name = "PermanentError";
keepErrorClass(PermanentError);
shareClass(PermanentError, "PermanentError");
