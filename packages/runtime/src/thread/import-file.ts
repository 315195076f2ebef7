import { existsSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { enableTypeScript, hasOtherCompiler, runsUnderTsx } from "./typescript.js";

type Namespace = { default?: { __esModule?: boolean } };

/** As in an import, "./actor.js" may stand for the TypeScript file that it will be compiled from. */
function sourceOf(url: string): string {
  const named = fileURLToPath(url);
  return [named, named.replace(/js$/, "ts"), named.replace(/js$/, "tsx")].find(existsSync) ?? named;
}

/** The loader is chosen by extension: trying Node's first would evaluate shared modules twice. */
async function importSource(url: string, path: string): Promise<Namespace> {
  if (/\.(?:c?ts|tsx)$/.test(path) && hasOtherCompiler()) {
    try {
      return { default: require(path) };
    } catch (error) {
      if ((error as NodeJS.ErrnoException)?.code !== "ERR_REQUIRE_ESM") throw error;
    }
  }
  if (/\.(?:[cm]?ts|[jt]sx)$/.test(path) || runsUnderTsx()) await enableTypeScript(path);
  return import(path === fileURLToPath(url) ? url : pathToFileURL(path).href);
}

/** The exports of a user's file, be it ESM, CommonJS or TypeScript. */
export async function importFile<Module>(url: string): Promise<Module> {
  const path = sourceOf(url);
  const namespace = await importSource(url, path).catch((error): Namespace => {
    // Jest allows no `import()`, and its `require` compiles TypeScript.
    if (!String(error?.code).startsWith("ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING")) throw error;
    return { default: require(path) };
  });
  // A file that was compiled to CommonJS has its real exports inside the default one.
  return (namespace.default?.__esModule ? namespace.default : namespace) as Module;
}
