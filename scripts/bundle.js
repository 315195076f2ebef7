// Joins the packages' compiled modules into dist/lib, which is what ships. It makes a few CommonJS files, since each thread
// loads them as it starts and Node takes a millisecond for every file. Each public entry also gets a thin ESM file, so
// that `import` and `require` share one copy.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join, posix, sep } from "node:path";
import { rollup } from "rollup";

const packages = join(import.meta.dirname, "../packages");
const lib = join(import.meta.dirname, "../dist/lib");

/** By the name of its file in dist/lib, each entry's package and module. package.json exports the public ones. */
const PUBLIC = {
  index: "runtime/index",
  queue: "queue/index",
  memory: "connectors/memory",
  nats: "connectors/nats",
  sqs: "connectors/sqs",
  "azure-queue": "connectors/azure-queue",
  testing: "runtime/testing/index",
  otel: "runtime/otel/index",
  dashboard: "dashboard/index",
};
const PRIVATE = {
  "thread-entry": "runtime/thread-entry",
  "system-entry": "runtime/system-entry",
  "monitor-entry": "runtime/monitor-entry",
  "job-entry": "runtime/job-entry",
  tracer: "runtime/otel/tracer",
};

const fileOf = (module, extension = "js") => join(packages, `${module.replace("/", "/dist/")}.${extension}`);

/** Names a package, a part of one such as "@ringstage/queue/ring", or a folder of the runtime such as "#mailbox". */
const OURS = /^(@ringstage\/|#)/;
const moduleNamed = (specifier) => `${specifier.replace(OURS, specifier[0] === "#" ? "runtime/" : "")}/index`;

function write(name, text) {
  mkdirSync(dirname(join(lib, name)), { recursive: true });
  writeFileSync(join(lib, name), text);
}

/** The queue with the base, what every thread needs, and what only the supervisor needs. Other entries keep what is theirs alone. */
let parts;
function chunkOf(id, { getModuleInfo }) {
  if (["base", "queue"].some((name) => id.startsWith(join(packages, name) + sep)))
    return id === fileOf(PUBLIC.queue) ? undefined : "queue";
  const reachedFrom = (module) => {
    const reached = new Set(getModuleInfo(fileOf(module)).importedIds);
    for (const each of reached) for (const next of getModuleInfo(each).importedIds) reached.add(next);
    return reached;
  };
  parts ??= Object.entries({
    thread: reachedFrom(PRIVATE["thread-entry"]),
    system: reachedFrom(PRIVATE["system-entry"]),
  });
  return parts.find(([, modules]) => modules.has(id))?.[0];
}

/** Returns the chunks that it wrote. */
async function writeCommonJs() {
  const plugin = {
    name: "ringstage",
    resolveId: (id) => (OURS.test(id) ? fileOf(moduleNamed(id)) : null),
    // If esbuild bundles us into an ESM file, a `require` of a built-in throws before we can say what to do.
    renderChunk: (code) => code.replace(/require(?=\('node:)/g, "process.getBuiltinModule"),
  };
  const entries = Object.entries({ ...PUBLIC, ...PRIVATE });
  const modules = await rollup({
    input: Object.fromEntries(entries.map(([name, module]) => [name, fileOf(module)])),
    external: (id) => !OURS.test(id) && id[0] !== "." && !isAbsolute(id),
    plugins: [plugin],
    treeshake: false,
    // This is also what refuses a cycle of imports.
    onwarn: ({ message }) => {
      throw new Error(message);
    },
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

/** Those that the public entries reach. They are CommonJS, which both kinds of project can import, with relative paths. */
function writeDeclarations() {
  const modules = new Set(Object.values(PUBLIC));
  for (const module of modules) {
    const folder = posix.dirname(module);
    const text = readFileSync(fileOf(module, "d.ts"), "utf8").replace(
      /(?<=from "|import\(")(?:[.#]|@ringstage\/)[^"]*(?=";|"\)\.)/g,
      (specifier) => {
        const target =
          specifier[0] === "." ? posix.join(folder, specifier.slice(0, -3)) : moduleNamed(specifier);
        modules.add(target);
        return `./${posix.relative(folder, target)}.cjs`;
      },
    );
    write(`types/${module}.d.cts`, text);
  }
}

rmSync(lib, { recursive: true, force: true });
for (const { name, isEntry, exports } of await writeCommonJs()) {
  if (!isEntry || !(name in PUBLIC)) continue;
  write(`${name}.js`, `export { ${exports.join(", ")} } from "./${name}.cjs";\n`);
  for (const kind of ["d.ts", "d.cts"])
    write(`${name}.${kind}`, `export * from "./types/${PUBLIC[name]}.cjs";\n`);
}
writeDeclarations();
const page = await rollup({ input: fileOf("dashboard/page") });
await page.write({ file: join(lib, "page.js") });
