// Compiles the given projects, then makes dist/lib, which is what the package ships.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { bundle } from "./bundle.js";

const projects = ["packages/page", ...process.argv.slice(2)];
// `npm pack` prints its result on stdout, so ours goes to stderr.
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-b", ...projects], {
  cwd: join(import.meta.dirname, ".."),
  stdio: ["ignore", 2, 2],
});
await bundle();
