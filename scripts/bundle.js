// Joins the compiled modules into a few CommonJS files, since each thread loads them as it starts and Node takes a
// millisecond for every file. Each public entry also gets a thin ESM file, so that `import` and `require` share one copy.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join, posix } from "node:path";
import { rollup } from "rollup";

const dist = join(import.meta.dirname, "../dist");
const lib = join(dist, "lib");
const QUEUE = "queue/internal";

/** By the name of its file in dist/lib, each entry's compiled module. package.json exports the public ones. */
const PUBLIC = {
  index: "runtime/index",
  queue: "queue/index",
  memory: "runtime/connectors/memory",
  nats: "runtime/connectors/nats",
  sqs: "runtime/connectors/sqs",
  "azure-queue": "runtime/connectors/azure-queue",
  testing: "runtime/testing/index",
  otel: "runtime/otel/index",
  dashboard: "runtime/dashboard/index",
};
const PRIVATE = {
  "thread-entry": "runtime/thread-entry",
  "job-entry": "runtime/job-entry",
  tracer: "runtime/otel/tracer",
};

const fileOf = (module) => join(dist, `${module}.js`);

function write(name, text) {
  mkdirSync(dirname(join(lib, name)), { recursive: true });
  writeFileSync(join(lib, name), text);
}

/** The queue, what every thread needs, and the rest of the main entry. The other entries keep what is theirs alone. */
let parts;
function chunkOf(id, { getModuleInfo }) {
  const reachedFrom = (module) => {
    const reached = new Set(getModuleInfo(fileOf(module)).importedIds);
    for (const each of reached) for (const next of getModuleInfo(each).importedIds) reached.add(next);
    return reached;
  };
  parts ??= Object.entries({
    queue: reachedFrom(QUEUE).add(fileOf(QUEUE)),
    thread: reachedFrom(PRIVATE["thread-entry"]),
    system: reachedFrom(PUBLIC.index),
  });
  return parts.find(([, modules]) => modules.has(id))?.[0];
}

/** Returns the chunks that it wrote. */
async function writeCommonJs() {
  const plugin = {
    name: "ringstage",
    resolveId: (id) => (id === "#queue" ? fileOf(QUEUE) : null),
    // If esbuild bundles us into an ESM file, a `require` of a built-in throws before we can say what to do.
    renderChunk: (code) => code.replace(/require(?=\('node:)/g, "process.getBuiltinModule"),
  };
  const entries = Object.entries({ ...PUBLIC, ...PRIVATE });
  const modules = await rollup({
    input: Object.fromEntries(entries.map(([name, module]) => [name, fileOf(module)])),
    external: (id) => !/^[.#]/.test(id) && !isAbsolute(id),
    plugins: [plugin],
    treeshake: false,
    // Cycles within a folder are allowed, and scripts/check-layers.js rules out the rest.
    onwarn: (warning, warn) => warning.code === "CIRCULAR_DEPENDENCY" || warn(warning),
  });
  const { output } = await modules.write({
    format: "cjs",
    exports: "named",
    generatedCode: { constBindings: true },
    manualChunks: chunkOf,
    dir: lib,
    entryFileNames: "[name].cjs",
    chunkFileNames: "shared-[name].cjs",
    hoistTransitiveImports: false,
    minifyInternalExports: false,
  });
  return output;
}

/** As CommonJS, which both kinds of project can import, and with no "#queue", which older resolutions cannot follow. */
function writeDeclarations() {
  for (const folder of ["queue", "runtime"]) {
    for (const file of readdirSync(join(dist, folder), { recursive: true })) {
      if (!file.endsWith(".d.ts")) continue;
      const path = posix.join(folder, file.replaceAll("\\", "/"));
      const text = readFileSync(join(dist, path), "utf8")
        .replaceAll('"#queue"', `"${posix.relative(posix.dirname(path), QUEUE)}.js"`)
        .replace(/((?:from |import\()"\.[^"]*)\.js"(?=;|\)\.)/g, '$1.cjs"');
      write(`types/${path.replace(/ts$/, "cts")}`, text);
    }
  }
}

export async function bundle() {
  rmSync(lib, { recursive: true, force: true });
  for (const { name, isEntry, exports } of await writeCommonJs()) {
    if (!isEntry || !(name in PUBLIC)) continue;
    write(`${name}.js`, `export { ${exports.join(", ")} } from "./${name}.cjs";\n`);
    for (const kind of ["d.ts", "d.cts"])
      write(`${name}.${kind}`, `export * from "./types/${PUBLIC[name]}.cjs";\n`);
  }
  writeDeclarations();
  const page = await rollup({ input: fileOf("page/page") });
  await page.write({ file: join(lib, "page.js") });
}
