// Builds another commit of this repository, so that the working tree can race it.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";

const root = join(import.meta.dirname, "../..");

/** Returns a folder that has today's benchmarks, in which "ringstage" names that commit's build. */
export function benchmarksAt(commit: string): string {
  const git = (...args: string[]): Buffer => execFileSync("git", args, { cwd: root, maxBuffer: 1 << 30 });
  const hash = git("rev-parse", "--verify", "--end-of-options", `${commit}^{commit}`).toString().trim();
  const tree = join(root, ".tools/commits", hash);
  if (!existsSync(join(tree, "dist/lib/index.js"))) {
    mkdirSync(tree, { recursive: true });
    execFileSync("tar", ["-x", "-C", tree], { input: git("archive", hash) });
    // Without a repository of its own, the build would take the tree for ignored files of ours.
    git("init", "--quiet", tree);
    execFileSync(process.execPath, ["scripts/pnpm.js", "build"], { cwd: tree, stdio: ["ignore", 2, 2] });
  }
  // A package finds itself by its own name before it looks in node_modules.
  const folder = join(tree, "race");
  rmSync(folder, { recursive: true, force: true });
  cpSync(import.meta.dirname, folder, { recursive: true });
  symlinkSync(join(root, "bench/node_modules"), join(folder, "node_modules"));
  return folder;
}
