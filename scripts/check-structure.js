// Checks the rules of docs/architecture.md that a program can check.
import { globSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";

/** In each package, a folder or top-level file imports only from itself and from the rows before its own. */
const LAYERS = {
  queue: ["memory", "park codec", "ring", "queue", "index"],
  runtime: [
    "api",
    "policy log",
    "mailbox",
    "schedule",
    "buffers",
    "send",
    "receive",
    "deadlock",
    "thread",
    "storage",
    "streams",
    "supervise",
    "system thread-entry monitor-entry job-entry",
    "system-entry testing otel",
    "create-system",
    "index",
  ],
};
const LIBRARY = ["base", "queue", "runtime", "connectors", "dashboard"];

/** Each is the files that it applies to, what they may not contain, and the rule. */
const BANNED = [
  [
    /^runtime\/src\/(?!mailbox\/)/,
    /\b(arena|Arena|Envelope)\b|^import (?!type ).*"@ringstage\/queue\/ring"/m,
    "only mailbox/ touches a record",
  ],
  [
    /^runtime\/src\/mailbox\/index/,
    /\b(mark|Envelope)\b|\* from "(@|\.\/envelope)/,
    "mailbox/ exports no way to touch a record",
  ],
  [
    /^runtime\/src\/(?!system|testing\/|thread\/host|supervise\/supervisor|mailbox\/shared-state)/,
    /: (SharedState|ThreadContext|MainParts|Supervisor)\b/,
    "a class is given the parts that it uses, and not the whole",
  ],
  [
    /^runtime\/src\/(?!supervise\/(actor-cell|registry))/,
    /\.setLife\(/,
    "only ActorCell.apply changes an actor's state",
  ],
  // The codec's errors may name `args` as a remedy.
  [
    /^(base|queue)\/src\/(?!codec\/uncloneable)/,
    /\b(actors?|mailbox(es)?)\b/i,
    "this package knows nothing of actors",
  ],
  [
    /^(connectors|dashboard)\/src/,
    /from "@ringstage\/(?!base"|runtime")/,
    "it uses only the runtime's public API",
  ],
  [/^examples\/src/, /from "@ringstage\//, "it uses only the published package"],
  [
    /^(?!examples)/,
    /\b(seat|outbox|annex|tally|parcel|shelf|custodian|bulletin|switchboard|cargo)s?\b/i,
    "use the glossary's words",
  ],
];

/** The sources and manifests, by their paths from packages/. */
export function readTree() {
  const cwd = join(import.meta.dirname, "../packages");
  const paths = [...globSync(["*/src/**/*.ts", "*/package.json"], { cwd }), "../package.json"];
  return new Map(paths.map((path) => [path.replaceAll("\\", "/"), readFileSync(join(cwd, path), "utf8")]));
}

function importsOf(path, text) {
  return [...text.matchAll(/^(?:import|export) (type )?[^;=]*?from "([^"]+)";/gm)].map(
    ([, type, specifier]) => {
      const [name] = path.split("/");
      const relative = posix.join(posix.dirname(path), specifier).replace(/js$/, "ts");
      const target = { ".": relative, "#": `${name}/src/${specifier.slice(1)}/index.ts` }[specifier[0]];
      return { specifier, target, isType: type !== undefined };
    },
  );
}

function* importFaults(path, imports, manifest) {
  const [name] = path.split("/");
  const layerOf = (file) => file.split("/")[2].replace(/\.ts$/, "");
  const rowOf = (file) => LAYERS[name].findIndex((row) => row.split(" ").includes(layerOf(file)));
  if (name in LAYERS && rowOf(path) < 0) yield "it is in no layer";
  for (const { specifier, target } of imports) {
    if (target === undefined) {
      const [dependency] = /^(@[^/]+\/)?[^/]+/.exec(specifier);
      const isDeclared = dependency in { ...manifest.dependencies, ...manifest.devDependencies };
      if (!isDeclared && !specifier.startsWith("node:")) yield `its package.json does not list ${dependency}`;
    } else if (!target.startsWith(`${name}/src/`))
      yield `${specifier} must be imported by its package's name`;
    else if (name in LAYERS && layerOf(target) !== layerOf(path)) {
      const skipsEntry = name === "runtime" && specifier[0] === "." && target.split("/").length > 3;
      if (rowOf(target) >= rowOf(path)) yield `${specifier} is not in an earlier layer`;
      else if (skipsEntry && layerOf(path) !== "index") yield `import ${specifier} as #${layerOf(target)}`;
    }
  }
}

function* cycles(graph) {
  const done = new Set();
  function* visit(path, chain) {
    if (chain.includes(path)) yield [...chain.slice(chain.indexOf(path)), path].join(" -> ");
    else if (!done.has(path)) {
      for (const next of graph.get(path) ?? []) yield* visit(next, [...chain, path]);
      done.add(path);
    }
  }
  for (const path of graph.keys()) yield* visit(path, []);
}

/** Yields a line for each place that breaks a rule. */
export function* faultsIn(tree) {
  const manifestOf = (name) => JSON.parse(tree.get(`${name}/package.json`) ?? "{}");
  const atRunTime = new Map();
  for (const [path, text] of tree) {
    if (!path.endsWith(".ts")) continue;
    const imports = importsOf(path, text);
    atRunTime.set(
      path,
      imports.flatMap(({ target, isType }) => (isType ? [] : (target ?? []))),
    );
    for (const fault of importFaults(path, imports, manifestOf(path.split("/")[0])))
      yield `${path}: ${fault}`;
    for (const [files, pattern, rule] of BANNED)
      if (files.test(path) && pattern.test(text)) yield `${path}: ${rule} (found ${pattern.exec(text)[0]})`;
  }
  for (const cycle of cycles(atRunTime)) yield `these files import each other at run time: ${cycle}`;
  const shipped = manifestOf("..").dependencies;
  for (const name of LIBRARY) {
    const { exports, scripts, dependencies = {} } = manifestOf(name);
    if (!(exports && scripts?.build && scripts.test))
      yield `${name}: a package has its own exports, build and tests`;
    for (const [dependency, range] of Object.entries(dependencies))
      if (range !== "workspace:*" && range !== shipped[dependency])
        yield `${name}: the root package must depend on ${dependency} ${range} too`;
  }
}

if (import.meta.main) {
  const faults = [...faultsIn(readTree())];
  console.log(faults.join("\n") || "The structure holds.");
  process.exitCode = faults.length > 0 ? 1 : 0;
}
