// Teaches a thread to load TypeScript, with tsx.

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

/** Not literals, so that no bundler or file tracer takes in a compiler that a built application never loads. */
const [FOR_IMPORT, FOR_REQUIRE] = ["esm", "cjs"].map((kind) => `tsx/${kind}/api`);

let registered: Promise<void> | undefined;

/** Whether the process was started with tsx. A worker thread inherits its flags, but not always its hooks. */
export function runsUnderTsx(): boolean {
  const flags = [...process.execArgv, process.env.NODE_OPTIONS].join(" ");
  return /--(?:import|require|loader)[ =]"?(?:\S*[\\/]node_modules[\\/])?tsx\b/.test(flags);
}

/** Whether another compiler, such as ts-node, has been preloaded for `require`. */
export function hasOtherCompiler(): boolean {
  return registered === undefined && ".ts" in require.extensions && !runsUnderTsx();
}

function nearestTsconfig(folder: string): string | undefined {
  const path = join(folder, "tsconfig.json");
  if (existsSync(path)) return path;
  return dirname(folder) === folder ? undefined : nearestTsconfig(dirname(folder));
}

async function register(file: string): Promise<void> {
  const [forImport, forRequire] = await Promise.all([import(FOR_IMPORT), import(FOR_REQUIRE)]);
  const { env } = process;
  const given = env.TSX_TSCONFIG_PATH;
  // Under tsx, its own choice stands, so that a file means the same on every thread.
  const tsconfig = given ?? (runsUnderTsx() ? undefined : nearestTsconfig(dirname(file)));
  forImport.register({ tsconfig });
  if (".ts" in require.extensions) return;
  // The hook for `require` takes its tsconfig in no other way.
  if (tsconfig !== undefined) env.TSX_TSCONFIG_PATH = tsconfig;
  forRequire.register();
  if (given === undefined) delete env.TSX_TSCONFIG_PATH;
}

/** As with tsx, a thread has one tsconfig. `file` is the first that needs it. */
export function enableTypeScript(file: string): Promise<void> {
  registered ??= register(file);
  return registered;
}
