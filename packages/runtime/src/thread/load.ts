import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { asError, invalidOption } from "@ringstage/base";
import { BUILD_APART, type Definition, definedBy, type Setup } from "#api";
import { importFile } from "./import-file.js";

interface Loaded {
  readonly setup: Setup;
  /** Counted from this thread's start, and from the load's: a second loader may have evaluated the file before. */
  readonly ordinals: number[];
}

let loading = 0;
const loaded = new Map<string, Promise<Loaded>>();

/** Whether an actor's file is being evaluated on this thread. */
export function isLoadingActor(): boolean {
  return loading > 0;
}

const nameOf = (url: string): string => JSON.stringify(fileURLToPath(url));

async function load(url: string): Promise<Loaded> {
  const before = definedBy(url);
  loading++;
  const exports = await importFile<{ default?: Definition }>(url)
    .catch((cause) => {
      const problem = `The actor file ${nameOf(url)} failed to load: ${asError(cause).message}${existsSync(fileURLToPath(url)) ? "" : `. ${BUILD_APART}`}`;
      throw invalidOption(problem, cause);
    })
    .finally(() => loading--);
  const { setup, ordinal = 0 } = exports.default ?? {};
  if (typeof setup === "function") return { setup, ordinals: [ordinal, ordinal - before] };
  const problem = `${nameOf(url)} must have an actor as its default export: export default defineActor(import.meta.url, ...). ${BUILD_APART}`;
  throw invalidOption(problem);
}

/** The setup that an actor file exports. */
export async function loadSetup(url: string, ordinal: number | undefined): Promise<Setup> {
  const { setup, ordinals } = await loaded.getOrInsertComputed(url, load).catch((error) => {
    loaded.delete(url);
    throw error;
  });
  if (ordinal === undefined || ordinals.includes(ordinal)) return setup;
  const problem = `This actor is not the default export of ${nameOf(url)}, which is all that another thread can load; give it a file of its own, and pass what varies as args`;
  throw invalidOption(problem);
}
