// Builds dist/. An install from git has the compiler already; `npm pack` in a fresh clone does not.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

const build = "node scripts/build.js";
execSync(existsSync("node_modules/typescript") ? build : `node scripts/pnpm.js exec ${build}`, {
  stdio: ["ignore", 2, 2],
});
