import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Jiti } from "jiti";
import { invalidOption } from "#queue";
import { BUNDLING, type Definition, definedBy, type Setup } from "../contract/actor.js";
import { asError } from "../settle/errors.js";

interface Loaded {
  readonly setup: Setup;
  /** Counted from this thread's start, and from the load's: a second loader may have evaluated the file before. */
  readonly ordinals: number[];
}

let jiti: Promise<Jiti> | undefined;
let loading = 0;
const loaded = new Map<string, Promise<Loaded>>();

/** Whether an actor's file is being evaluated on this thread. */
export function isLoadingActor(): boolean {
  return loading > 0;
}

/** Undefined if Node can load the file by itself. */
export function typeScriptPath(url: string): string | undefined {
  const named = fileURLToPath(url);
  // As in an import, "./actor.js" may stand for the TypeScript file that it will be compiled from.
  const path = [named, named.replace(/js$/, "ts")].find(existsSync) ?? named;
  return /\.(?:[cm]?ts|tsx)$/.test(path) ? path : undefined;
}

/** The loader is chosen by extension: trying Node's first would evaluate shared modules twice. */
export async function importFile<Module>(url: string): Promise<Module> {
  const path = typeScriptPath(url);
  if (path === undefined) return import(url);
  jiti ??= import("jiti").then(({ createJiti }) =>
    createJiti(url, { interopDefault: false, tsconfigPaths: true }),
  );
  return (await jiti).import(path);
}

const nameOf = (url: string): string => JSON.stringify(fileURLToPath(url));

async function load(url: string): Promise<Loaded> {
  const before = definedBy(url);
  loading++;
  const exports = await importFile<{ default?: Definition }>(url)
    .catch((cause) => {
      throw invalidOption(
        `The actor file ${nameOf(url)} failed to load: ${asError(cause).message}${existsSync(fileURLToPath(url)) ? "" : `. ${BUNDLING}`}`,
        cause,
      );
    })
    .finally(() => loading--);
  const { setup, ordinal = 0 } = exports.default ?? {};
  if (typeof setup === "function") return { setup, ordinals: [ordinal, ordinal - before] };
  throw invalidOption(
    `${nameOf(url)} must have an actor as its default export: export default defineActor(import.meta.url, ...). ${BUNDLING}`,
  );
}

/** The setup that an actor file exports. */
export async function loadSetup(url: string, ordinal: number | undefined): Promise<Setup> {
  if (!loaded.has(url)) loaded.set(url, load(url));
  const { setup, ordinals } = await (loaded.get(url) as Promise<Loaded>).catch((error) => {
    loaded.delete(url);
    throw error;
  });
  if (ordinal === undefined || ordinals.includes(ordinal)) return setup;
  throw invalidOption(
    `This actor is not the default export of ${nameOf(url)}, which is all that another thread can load; give it a file of its own, and pass what varies as args`,
  );
}
