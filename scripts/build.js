// Compiles the given projects, then joins the library's modules into a few files: each thread loads them as it
// starts, and Node takes a millisecond for every file.
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { basename, isAbsolute, join } from "node:path";
import { rollup } from "rollup";

const root = join(import.meta.dirname, "..");
const projects = ["packages/page", ...process.argv.slice(2)];
// `npm pack` prints its result on stdout, so ours goes to stderr.
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-b", ...projects], {
  cwd: root,
  stdio: ["ignore", 2, 2],
});

const { exports, imports } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const entries = [
  ...Object.values(exports).flatMap(({ types, default: built }) =>
    types ? [[basename(built, ".js"), types.replace(".d.ts", ".js")]] : [],
  ),
  ...["thread-entry", "job-entry", "otel/tracer"].map((name) => [basename(name), `dist/runtime/${name}.js`]),
  ["page", "dist/page/page.js"],
];
const bundle = await rollup({
  input: Object.fromEntries(entries.map(([name, file]) => [name, join(root, file)])),
  external: (id) => !/^[.#]/.test(id) && !isAbsolute(id),
  plugins: [{ name: "imports", resolveId: (id) => (id in imports ? join(root, imports[id]) : null) }],
  treeshake: false,
  // Cycles within a folder are allowed, and scripts/check-layers.js rules out the rest.
  onwarn: (warning, warn) => warning.code === "CIRCULAR_DEPENDENCY" || warn(warning),
});

/** The queue, what every thread needs, and the rest of the main entry. The other entries keep what is theirs alone. */
let parts;
function chunkOf(id, { getModuleInfo }) {
  const reachedFrom = (file) => {
    const reached = new Set(getModuleInfo(join(root, file)).importedIds);
    for (const module of reached) for (const next of getModuleInfo(module).importedIds) reached.add(next);
    return reached;
  };
  parts ??= Object.entries({
    queue: reachedFrom("dist/queue/internal.js").add(join(root, "dist/queue/internal.js")),
    thread: reachedFrom("dist/runtime/thread-entry.js"),
    system: reachedFrom("dist/runtime/index.js"),
  });
  return parts.find(([, modules]) => modules.has(id))?.[0];
}

rmSync(join(root, "dist/lib"), { recursive: true, force: true });
await bundle.write({
  // Comlink's main file is CommonJS, which takes each thread 5 ms longer to import.
  paths: (id) => (id.startsWith("comlink") ? `comlink/dist/esm/${basename(id, ".js")}.mjs` : id),
  manualChunks: chunkOf,
  dir: join(root, "dist/lib"),
  chunkFileNames: "shared-[name].js",
  hoistTransitiveImports: false,
  minifyInternalExports: false,
});
