import { fileURLToPath } from "node:url";
import type { Jiti } from "jiti";
import { invalidOption } from "#queue";
import type { Definition, Setup } from "../contract/actor.js";
import { asError } from "../settle/errors.js";

let jiti: Promise<Jiti> | undefined;
const loaded = new Map<string, Promise<Setup>>();

/** The loader is chosen by extension: trying Node's first would evaluate shared modules twice. */
async function importFile(url: string): Promise<{ default?: Definition }> {
  const path = fileURLToPath(url);
  if (!/\.(?:[cm]?ts|tsx)$/.test(path)) return import(url);
  jiti ??= import("jiti").then(({ createJiti }) =>
    createJiti(url, { interopDefault: false, tsconfigPaths: true }),
  );
  return (await jiti).import(path);
}

async function load(url: string): Promise<Setup> {
  const file = JSON.stringify(fileURLToPath(url));
  const exports = await importFile(url).catch((cause) => {
    throw invalidOption(`The actor file ${file} failed to load: ${asError(cause).message}`, cause);
  });
  const setup = exports.default?.setup;
  if (typeof setup === "function") return setup;
  throw invalidOption(
    `${file} must have an actor as its default export: export default defineActor(import.meta.url, ...)`,
  );
}

/** The setup that an actor file exports. */
export function loadSetup(url: string): Promise<Setup> {
  let setup = loaded.get(url);
  if (setup === undefined) {
    setup = load(url);
    loaded.set(url, setup);
    setup.catch(() => loaded.delete(url));
  }
  return setup;
}
