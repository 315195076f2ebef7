// Compiles the given projects, then joins the library's modules into a few files: each thread loads them as it
// starts, and Node takes a millisecond for every file.
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { buildSync } from "esbuild";

const root = join(import.meta.dirname, "..");
const projects = ["packages/page", ...process.argv.slice(2)];
// `npm pack` prints its result on stdout, so ours goes to stderr.
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-b", ...projects], {
  cwd: root,
  stdio: ["ignore", 2, 2],
});

const { exports } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const entryPoints = [
  ...Object.values(exports).flatMap(({ types, default: out }) =>
    types ? { in: types.replace(".d.ts", ".js"), out: basename(out, ".js") } : [],
  ),
  ...["thread-entry", "job-entry", "otel/tracer"].map((name) => ({
    in: `dist/runtime/${name}.js`,
    out: basename(name),
  })),
  { in: "dist/page/page.js", out: "page" },
];
rmSync(join(root, "dist/lib"), { recursive: true, force: true });
buildSync({
  absWorkingDir: root,
  entryPoints,
  outdir: "dist/lib",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  packages: "external",
  charset: "utf8",
});
