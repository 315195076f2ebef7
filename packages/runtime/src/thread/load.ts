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
      throw invalidOption(
        `The actor file ${nameOf(url)} failed to load: ${asError(cause).message}${existsSync(fileURLToPath(url)) ? "" : `. ${BUILD_APART}`}`,
        cause,
      );
    })
    .finally(() => loading--);
  const { setup, ordinal = 0 } = exports.default ?? {};
  if (typeof setup === "function") return { setup, ordinals: [ordinal, ordinal - before] };
  throw invalidOption(
    `${nameOf(url)} must have an actor as its default export: export default defineActor(import.meta.url, ...). ${BUILD_APART}`,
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
