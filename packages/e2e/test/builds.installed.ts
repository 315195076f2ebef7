// Builds and runs the recipes of docs/builds.md, and checks the error that each gives without one of its lines.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { application, run, scratch, tarball, writeFiles } from "./install.js";
import { blocksIn, read } from "./pages.js";

const sections = read("docs/builds.md").split(/^#+ /m);
const timeout = 240_000;

/** The files of those sections, and the commands that build and start them. */
function recipe(...headings) {
  const blocks = headings.flatMap((heading) =>
    blocksIn(sections.find((text) => text.startsWith(`${heading}\n`))),
  );
  const [build, start] = blocks.find(({ language }) => language === "sh").code.split("\n");
  const files = Object.fromEntries(blocks.filter(({ file }) => file).map(({ file, code }) => [file, code]));
  return { files, build, start };
}

/** `cut` is a piece of the recipe to leave out. */
async function build(app, { files, build }, cut = "") {
  expect(Object.values(files).join()).toContain(cut);
  for (const folder of ["dist", ".next"]) rmSync(join(app, folder), { recursive: true, force: true });
  writeFiles(
    app,
    Object.fromEntries(Object.entries(files).map(([name, code]) => [name, code.replace(cut, "")])),
  );
  await run(app, "sh", "-c", build);
}

async function buildAndStart(app, steps, cut) {
  await build(app, steps, cut);
  rmSync(join(app, "src"), { recursive: true });
  // Node prints a minified file's whole line with an error, which is more than a pipe takes before the exit.
  return run(app, "sh", "-c", `${steps.start} 2>errors || { cut -c 1-500 errors; exit 1; }`);
}

test("NestJS with tsc", { timeout }, async () => {
  const nest = ["@nestjs/common@12", "@nestjs/core@12", "reflect-metadata@0.2", "rxjs@7"];
  const app = await application("nest", undefined, tarball, ...nest, "typescript@7", "@types/node@26");
  expect(await buildAndStart(app, recipe("NestJS"))).toBe("42");
});

describe.each([
  {
    name: "esbuild",
    steps: recipe("An ESM application", "esbuild"),
    type: "module",
    packages: ["esbuild@0.28"],
    external: 'external: ["ringstage"],',
    entry: ', "src/*.actor.ts"',
  },
  {
    name: "Vite",
    steps: recipe("An ESM application", "Vite SSR"),
    type: "module",
    packages: ["vite@8.4"],
    external: ', external: ["ringstage"]',
    entry: ', "src/double.actor.ts"',
  },
  {
    name: "webpack",
    steps: recipe("webpack"),
    packages: ["webpack@5.114", "webpack-cli@8"],
    external: 'externals: { ringstage: "commonjs ringstage" },',
    entry: ', double: "./src/double.actor.js"',
  },
])("$name", ({ name, steps, type, packages, external, entry }) => {
  test("works, and without either line the error names it", { timeout }, async () => {
    const app = await application(name, type, tarball, ...packages);
    expect(await buildAndStart(app, steps)).toBe("42");
    await expect(buildAndStart(app, steps, external)).rejects.toThrow('Keep "ringstage" out of the bundle');
    await expect(buildAndStart(app, steps, entry)).rejects.toThrow(
      "name the actor's built file with lazyActor",
    );
  });
});

test("an actor that esbuild has inlined gives an error that names the fix", { timeout }, async () => {
  const steps = recipe("An ESM application", "esbuild");
  steps.files["src/main.ts"] = steps.files["src/main.ts"].replace(
    /const double = .*/,
    'import double from "./double.actor.js";',
  );
  const app = await application("inlined", "module", tarball, "esbuild@0.28");
  await expect(buildAndStart(app, steps)).rejects.toThrow("name the actor's built file with lazyActor");
});

test("Next.js, from its standalone output", { timeout }, async () => {
  const app = await application("next", undefined, tarball, "next@16.5", "react@19", "react-dom@19");
  await build(app, recipe("Next.js"));
  const deployed = join(scratch, "deployed");
  cpSync(join(app, ".next/standalone"), deployed, { recursive: true, verbatimSymlinks: true });
  rmSync(app, { recursive: true });

  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const env = { ...process.env, PORT: port, HOSTNAME: "127.0.0.1", NEXT_TELEMETRY_DISABLED: "1" };
  const server = spawn(process.execPath, [join(deployed, "server.js")], {
    env,
    stdio: ["ignore", "ignore", 2],
  });
  onTestFinished(() => server.kill() && once(server, "exit"));
  const get = () => fetch(`http://127.0.0.1:${port}`).then((response) => response.text());
  await expect.poll(get, { timeout: 30_000 }).toBe("42");
});
