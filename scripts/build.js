// Builds dist/lib, which is what the package ships, and then the given projects, which take their types from it.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { bundle } from "./bundle.js";

function compile(...projects) {
  // `npm pack` prints its result on stdout, so ours goes to stderr.
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-b", ...projects], {
    cwd: join(import.meta.dirname, ".."),
    stdio: ["ignore", 2, 2],
  });
}

compile("packages/page");
await bundle();
if (process.argv.length > 2) compile(...process.argv.slice(2));
