// Holds each package to its layers: a folder imports only from itself and the rows above it.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";

const LAYERS = {
  queue: ["copies timers", "errors", "options", "memory", "park codec", "ring", "queue", "index", "internal"],
  runtime: [
    "contract",
    "policy log",
    "disk",
    "mailbox",
    "schedule",
    "buffers",
    "settle",
    "send",
    "receive",
    "deadlock",
    "thread",
    "dead-letters",
    "custody streams connectors",
    "supervise",
    "system thread-entry job-entry",
    "testing otel dashboard",
    "index",
  ],
};

const faults = [];
for (const [name, rows] of Object.entries(LAYERS)) {
  const source = join(import.meta.dirname, "../packages", name, "src");
  const layerOf = (file) => file.split(sep)[0].replace(/\.[jt]s$/, "");
  const rowOf = (file) => rows.findIndex((row) => row.split(" ").includes(layerOf(file)));
  for (const file of readdirSync(source, { recursive: true }).filter((path) => path.endsWith(".ts"))) {
    if (rowOf(file) < 0) faults.push(`${name}/src/${file} is in no layer`);
    for (const [, specifier] of readFileSync(join(source, file), "utf8").matchAll(/from "([^"]+)"/g)) {
      const target = relative(source, join(source, dirname(file), specifier));
      const allowed = specifier.startsWith(".")
        ? layerOf(target) === layerOf(file) || (rowOf(target) >= 0 && rowOf(target) < rowOf(file))
        : name !== "queue" || specifier.startsWith("node:");
      if (!allowed) faults.push(`${name}/src/${file} may not import ${specifier}`);
    }
  }
}
console.log(faults.join("\n") || "The layers hold.");
process.exitCode = faults.length > 0 ? 1 : 0;
