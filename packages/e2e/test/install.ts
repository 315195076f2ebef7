import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { inject } from "vitest";

export const scratch = inject("scratch");
export const tarball = inject("tarball");

/** What a command printed. It rejects, with all of its output, unless the exit code is 0. */
export const run = (cwd, command, ...args) =>
  promisify(execFile)(command, args, { cwd }).then(
    ({ stdout }) => stdout.trim(),
    (error) => Promise.reject(new Error(error.stdout + error.stderr)),
  );

export function writeFiles(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof text === "string" ? text : JSON.stringify(text));
  }
}

/** Makes an application outside the checkout, and returns its folder. */
export async function application(name, type, ...packages) {
  const app = join(scratch, name);
  writeFiles(app, { "package.json": { type } });
  await run(app, "npm", "install", "--loglevel=error", "--no-audit", ...packages);
  return app;
}
