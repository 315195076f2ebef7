// Builds dist/. An install from git has the compiler already; `npm pack` in a fresh clone does not.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

const build = "tsc -b packages/page";
const command = existsSync("node_modules/typescript") ? build : `node scripts/pnpm.js exec ${build}`;
// `npm pack` prints its result on stdout, so ours goes to stderr.
execSync(command, { stdio: ["ignore", 2, 2] });
