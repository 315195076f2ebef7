// Installs the package outside the checkout, from a tarball and from git, and uses it with its types.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const root = join(import.meta.dirname, "..");
const scratch = mkdtempSync(join(tmpdir(), "ringstage-install-"));
const run = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();

const USES_TYPES = `import { createSystem, type Ref } from "ringstage";
import { createQueue, f64 } from "ringstage/queue";
import counter from "./counter.js";

const queue = createQueue({ codec: f64 });
await queue.push(2);
const system = createSystem();
const ref: Ref<number, number> = await system.spawn(counter, { args: 40 });
console.log(await ref.ask(await queue.pop()));
await system.drain();

export async function mistakes() {
  // @ts-expect-error: it takes numbers
  await ref.tell("1");
  // @ts-expect-error: it answers with numbers
  (await ref.ask(1)).length;
  // @ts-expect-error: it needs its args
  await system.spawn(counter);
  // @ts-expect-error: the codec takes numbers
  await queue.push("1");
}
`;

try {
  const tarball = join(
    scratch,
    run(root, "npm", "pack", "--silent", "--pack-destination", scratch).split("\n").at(-1),
  );
  for (const [name, source] of Object.entries({ tarball, git: `git+${pathToFileURL(root)}` })) {
    const app = join(scratch, name);
    mkdirSync(app);
    writeFileSync(join(app, "package.json"), '{ "type": "module" }');
    writeFileSync(join(app, "main.ts"), USES_TYPES);
    cpSync(join(root, "packages/examples/src/hello/counter.ts"), join(app, "counter.ts"));
    run(app, "npm", "install", "--loglevel=error", source, "@types/node@20");
    const options = ["--strict", "--module", "nodenext", "--target", "es2022", "--types", "node"];
    execFileSync(join(root, "node_modules/.bin/tsc"), [...options, "main.ts"], {
      cwd: app,
      stdio: "inherit",
    });
    const answer = run(app, process.execPath, "main.js");
    if (answer !== "42") throw new Error(`The app installed from ${name} printed ${answer}`);
    console.log(`Installed from ${name}: it runs, and its types check.`);
  }
} finally {
  rmSync(scratch, { recursive: true });
}
