// What a bundler breaks, and the remedies that our errors name.

import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import { invalidOption } from "@ringstage/base";

const KEEP_EXTERNAL =
  'Keep "ringstage" out of the bundle: external: ["ringstage"] in esbuild, ssr: { external: ["ringstage"] } in Vite, ' +
  'externals: { ringstage: "commonjs ringstage" } in webpack, or serverExternalPackages: ["ringstage"] in Next.js';

export const BUILD_APART: string =
  "If you bundle, name the actor's built file with lazyActor, and add its source to entryPoints in esbuild, " +
  "input in Vite or entry in webpack; in Next.js, add it to outputFileTracingIncludes";

/**
 * The URL of a file of ours that another thread loads. `resolve` is a `require.resolve` of its literal name, which is what
 * tools that copy a server's files look for. In a bundle, that throws, or gives a module's number.
 */
export function ownFile(resolve: () => string): string {
  try {
    const path = resolve();
    if (isAbsolute(path) && existsSync(path)) return pathToFileURL(path).href;
    throw new Error(`${path} is no file`);
  } catch (cause) {
    const problem = `Ringstage cannot find the files that its threads start from. ${KEEP_EXTERNAL}`;
    throw invalidOption(problem, cause);
  }
}
