// Builds dist/ for `npm pack`, and for an install from git. `npm pack` prints its result on stdout, so ours goes to stderr.
import { execFileSync } from "node:child_process";

execFileSync(process.execPath, ["scripts/pnpm.js", "exec", "turbo", "run", "bundle"], {
  stdio: ["ignore", 2, 2],
});
