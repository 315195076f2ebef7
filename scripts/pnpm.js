// Runs the pinned pnpm with the given arguments, after installing it and the workspace inside the checkout.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";

const root = join(import.meta.dirname, "..");
const { packageManager } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const tools = join(root, ".tools", packageManager);
const bin = join(tools, "node_modules", ".bin");
const env = { ...process.env, PATH: bin + delimiter + process.env.PATH, TURBO_TELEMETRY_DISABLED: "1" };

function run(command, ...args) {
  const shell = process.platform === "win32";
  const { status, error } = spawnSync(command, args, { cwd: root, env, stdio: "inherit", shell });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

if (!existsSync(join(bin, "pnpm"))) {
  run("npm", "install", "--prefix", tools, "--no-save", "--dry-run=false", "--silent", packageManager);
}
run(
  "pnpm",
  "install",
  "--frozen-lockfile",
  "--ignore-scripts",
  "--prod=false",
  "--config.confirmModulesPurge=false",
  "--loglevel=error",
);
run("pnpm", ...process.argv.slice(2));
