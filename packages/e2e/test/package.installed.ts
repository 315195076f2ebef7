// Installs the package outside the checkout, and uses it in the ways that applications do.
import { cpSync, existsSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { application, run, tarball } from "./install.js";
import { node, root } from "./run.js";

const tool = (name) =>
  [root, join(root, "packages/e2e")]
    .map((folder) => join(folder, "node_modules", name))
    .find((path) => existsSync(path));
const linesOf = ({ child }) => createInterface(child.stdout)[Symbol.asyncIterator]();

async function install(name, source) {
  const app = await application(name, "module", source, "@types/node@26");
  cpSync(join(import.meta.dirname, "app"), app, { recursive: true });
  cpSync(join(root, "packages/examples/src/hello/counter.ts"), join(app, "counter.ts"));
  await run(
    app,
    tool(".bin/tsc"),
    "--strict",
    "--module",
    "nodenext",
    "--target",
    "es2022",
    "--types",
    "node",
    "typed.ts",
  );
  return app;
}

const cwd = await install("tarball", tarball);
for (const name of ["fastify", "vitest"])
  symlinkSync(realpathSync(tool(name)), join(cwd, "node_modules", name));

test("it runs from ESM, with its types, and from require", async () => {
  for (const file of ["typed.js", "required.cjs"]) expect(await run(cwd, process.execPath, file)).toBe("42");
});

test("it installs from git", { timeout: 240_000 }, async () => {
  expect(await run(await install("git", `git+${pathToFileURL(root)}`), process.execPath, "typed.js")).toBe(
    "42",
  );
});

test("publint and attw find nothing", async () => {
  expect(await run(cwd, tool(".bin/publint"), "--strict", tarball)).toContain("All good");
  expect(await run(cwd, tool(".bin/attw"), "--no-definitely-typed", "--no-emoji", tarball)).toContain(
    "ringstage/testing",
  );
});

test("node --watch runs it again when an actor has changed", async () => {
  cpSync(join(cwd, "typed.js"), join(cwd, "watched/typed.js"));
  for (const file of ["counter.js", "calculator.js"]) cpSync(join(cwd, file), join(cwd, "watched", file));
  const actor = join(cwd, "watched/counter.js");
  const watching = node(["--watch", "--watch-preserve-output", "watched/typed.js"], { cwd });
  onTestFinished(() => watching.child.kill() && watching.catch(() => {}));
  const output = { text: "" };
  watching.child.stdout.on("data", (chunk) => (output.text += chunk));
  await expect.poll(() => output.text, { timeout: 20_000 }).toMatch(/42.*Completed/s);
  writeFileSync(actor, readFileSync(actor, "utf8").replace("+=", "-="));
  await expect.poll(() => output.text, { timeout: 20_000 }).toContain("38");
});

test("vitest runs actors, mocked in the test system and whole on real threads", async () => {
  expect(await run(cwd, tool(".bin/vitest"), "run", "--root", cwd, "--no-color")).toContain("2 passed");
});

test("a Fastify service handles all that it accepted before a SIGTERM, and exits by itself", async () => {
  const service = node(["service.js"], { cwd });
  const lines = linesOf(service);
  const url = (await lines.next()).value;
  const responses = await Promise.all(Array.from({ length: 20 }, () => fetch(url, { method: "POST" })));
  service.child.kill("SIGTERM");
  expect([responses.filter(({ status }) => status === 202).length, (await lines.next()).value]).toEqual([
    20,
    "20",
  ]);
  await service;
});

test("under a container's CPU limit, the shared pool keeps to it", async () => {
  const contained =
    'mount -t tmpfs none /sys/fs/cgroup && echo "100000 100000" > /sys/fs/cgroup/cpu.max && exec "$0" pool-size.js';
  expect(
    await run(cwd, "unshare", "--map-root-user", "--mount", "sh", "-c", contained, process.execPath),
  ).toBe("1");
});
