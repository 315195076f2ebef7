// TypeScript, CommonJS, test tools and a second copy of the package.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { application, run, tarball, writeFiles } from "./install.js";
import { node } from "./run.js";

const tools = ["jest@30", "@sinonjs/fake-timers@16", "ts-node@10", "typescript@5.9", "@types/node@26"];
const cwd = await application("modules", "module", tarball, ...tools);
const quietly = (args, folder = cwd) =>
  node(args, { cwd: folder }).then(({ stdout, stderr }) => stdout.trim() + stderr);

describe("TypeScript", () => {
  writeFiles(cwd, {
    "ask.js": `import { createSystem, lazyActor } from "ringstage";
      const [file, thread] = process.argv.slice(2);
      const system = createSystem();
      console.log(await (await system.spawn(lazyActor(file), { thread })).ask(0));
      await system.drain();`,
  });
  const subject = `import { h } from "@lib/h";
    const seen: unknown[] = [];
    function note(...args: unknown[]): any { seen.push(args.length); }
    class Base { set field(_: unknown) { seen.push("setter"); } }
    class Meter extends Base { field = 1; @note read() {} }
    enum Level { Low, High }
    new Meter();
    export const found = JSON.stringify([seen, Level.High, <b />]);`;
  const actor = `import { defineActor } from "ringstage";
    import { found } from "./subject.js";
    export default defineActor(import.meta.url, () => ({ receive: (): string => found }));`;
  const common = { paths: { "@lib/*": ["./lib/*"] }, jsx: "react", jsxFactory: "h", target: "es2022" };
  const legacy = { experimentalDecorators: true, useDefineForClassFields: false };

  test.each([
    ["module", {}, '[[2],1,"b"]'],
    ["module", legacy, '[[3,"setter"],1,"b"]'],
    ["commonjs", {}, '[[2],1,"b"]'],
    ["commonjs", legacy, '[[3,"setter"],1,"b"]'],
  ])("in a %s package with %j means what it does to tsx", async (type, options, found) => {
    const project = join(cwd, `${type}-${options === legacy}`);
    writeFiles(project, {
      "package.json": { type },
      "tsconfig.json": { compilerOptions: { ...common, ...options } },
      "lib/h.ts": "export const h = (tag: string) => tag;",
      "subject.tsx": subject,
      "actor.ts": actor,
      "print.ts": 'import { found } from "./subject.js"; console.log(found);',
    });
    const [tsx, ask, file] = [
      join(cwd, "node_modules/tsx/dist/cli.mjs"),
      join(cwd, "ask.js"),
      join(project, "actor.ts"),
    ];
    const results = await Promise.all([
      quietly([tsx, "print.ts"], project),
      quietly([tsx, ask, file], project),
      quietly([ask, file]),
      quietly([ask, file, "main"]),
    ]);
    expect(results).toEqual([found, found, found, found]);
  });

  test("is compiled by ts-node if that is preloaded, so decorator metadata is there", async () => {
    const project = join(cwd, "ts-node");
    const compilerOptions = { module: "commonjs", experimentalDecorators: true, emitDecoratorMetadata: true };
    writeFiles(project, {
      "package.json": {},
      "tsconfig.json": { compilerOptions },
      "actor.ts": `import { defineActor } from "ringstage";
        const types: string[] = [];
        (Reflect as any).metadata = (_: string, type: Function) => () => void types.push(type.name);
        function note(..._: unknown[]) {}
        class Meter { @note count?: number; }
        export default defineActor(__filename, () => ({ receive: () => types.join() }));`,
    });
    const args = [
      "--require",
      "ts-node/register/transpile-only",
      join(cwd, "ask.js"),
      join(project, "actor.ts"),
    ];
    expect(await quietly(args, project)).toBe("Number");
  });

  test("is not loaded for JavaScript", async () => {
    writeFiles(cwd, {
      "plain.cjs": `module.exports = require("ringstage").defineActor(__filename, () => ({
        receive: () => Object.keys(require.cache).filter((file) => /tsx|esbuild/.test(file)).concat(require.extensions[".tsx"] ?? []),
      }));`,
    });
    expect(await quietly(["ask.js", join(cwd, "plain.cjs")])).toBe("[]");
  });
});

test("import and require give the same copy of every entry", async () => {
  writeFiles(cwd, {
    "same.cjs": `(async () => {
      for (const name of ["", "/queue", "/memory", "/testing", "/dashboard"]) {
        const [required, imported] = [require("ringstage" + name), await import("ringstage" + name)];
        require("node:assert").deepStrictEqual({ ...imported }, { ...required });
      }
      console.log("same");
    })();`,
  });
  expect(await quietly(["same.cjs"])).toBe("same");
});

test.each([{}, { fakeTimers: { enableGlobally: true } }])(
  "Jest with %j runs real and test systems",
  async (jest) => {
    const project = join(cwd, "jest");
    writeFiles(project, {
      "package.json": { jest },
      "actor.js": `const { defineActor } = require("ringstage");
      Object.defineProperty(exports, "__esModule", { value: true });
      exports.default = defineActor(__filename, () => ({ receive: (message) => message ?? null.field }));`,
      "job.js": "module.exports = (n) => n * 2;",
      "actors.test.js": `const { createSystem, lazyActor, RingstageError } = require("ringstage");
      const { createTestSystem } = require("ringstage/testing");
      test.each([createSystem, createTestSystem])("%p", async (create) => {
        const system = create();
        const message = { at: new Map([[1, [2]]]), bytes: Buffer.from("a"), parsed: await new Response("[{}]").json() };
        for (const actor of [require("./actor").default, lazyActor(require.resolve("./actor"))]) {
          const ref = await system.spawn(actor);
          expect(await ref.ask(message)).toEqual(message);
          await expect(ref.ask(null)).rejects.toBeInstanceOf(TypeError);
          await expect(ref.ask(() => {})).rejects.toBeInstanceOf(RingstageError);
        }
        expect(await system.offload(require.resolve("./job"), 21)).toBe(42);
        expect((await system.drain()).clean).toBe(true);
      }, 30_000);`,
    });
    const { stderr } = await node([join(cwd, "node_modules/jest/bin/jest.js")], { cwd: project });
    expect(stderr).toContain("2 passed, 2 total");
  },
);

describe("with sinon's default fake timers", () => {
  writeFiles(cwd, {
    "retried.js": `import { defineActor } from "ringstage";
      export default defineActor(import.meta.url, () => ({
        receive: (n, { attempt }) => (n > 0 && attempt > 1 ? console.log(n) : null.field),
      }));`,
    "double.js": "export default (n) => n * 2;",
    "faked.js": `import FakeTimers from "@sinonjs/fake-timers";
      import { createSystem } from "ringstage";
      import { createTestSystem } from "ringstage/testing";
      import actor from "./retried.js";
      const clock = FakeTimers.install();
      const system = (process.argv[2] === "real" ? createSystem : createTestSystem)({ log: false, dataDir: process.argv[2] });
      const ref = await system.spawn(actor, { retry: { attempts: 2, minMs: 0 } });
      const letter = new Promise((resolve) => system.on("deadLetter", resolve));
      await Promise.all([ref.ask(await system.offload(new URL("./double.js", import.meta.url), 21)), ref.tell(0), letter]);
      const { actors } = await system.drain();
      clock.uninstall();
      console.log(actors.retried.done, actors.retried.dead);`,
  });

  test.each(["real", "test"])("a %s system works", async (kind) => {
    expect(await quietly(["faked.js", kind])).toBe("42\n1 1");
  });
});

test("a test system that was never drained lets the process end, but not before its answers", async () => {
  writeFiles(cwd, {
    "undrained.js": `import { createTestSystem } from "ringstage/testing";
      const system = createTestSystem({ log: false });
      const probe = await system.probe((n) => n + 1);
      const ref = await system.spawn({ ...(await import("./plain-echo.js")).default }, { args: probe });
      let n = 0;
      while (n < 1000) n = await ref.ask(n);
      await ref.tell(1, { delayMs: 60_000 });
      console.log(n);`,
    "plain-echo.js": `import { defineActor } from "ringstage";
      export default defineActor(import.meta.url, (next) => ({ receive: (n) => next.ask(n) }));`,
  });
  expect(await run(cwd, process.execPath, "undrained.js")).toBe("1000");
});

test("a library with its own copy of the package works with the application's", async () => {
  const library = join(cwd, "node_modules/library");
  cpSync(join(cwd, "node_modules/ringstage"), join(library, "node_modules/ringstage"), { recursive: true });
  writeFiles(library, {
    "package.json": { type: "module", exports: "./index.js" },
    "index.js": 'export * from "ringstage"; export { default as actor } from "./actor.js";',
    "actor.js": `import { defineActor, PermanentError, RingstageError } from "ringstage";
      export default defineActor(import.meta.url, (_, ctx) => ({
        receive({ n }, { attempt }) {
          if (n === 0) throw new PermanentError("attempt " + attempt);
          return ctx.self.tell({}).catch((error) => error instanceof RingstageError);
        },
      }));`,
  });
  writeFiles(cwd, {
    "mixed.js": `import { defineActor, methods } from "ringstage";
      import { currentCall } from "library";
      export default defineActor(import.meta.url, () => methods({ attempt: () => currentCall().attempt }));`,
    "copies.js": `import * as ours from "ringstage";
      import * as theirs from "library";
      import mixed from "./mixed.js";
      const [system, other] = [ours.createSystem(), theirs.createSystem()];
      const ref = await system.spawn(theirs.actor, { codec: theirs.struct({ n: "u8" }), retry: { attempts: 3 } });
      const error = await ref.ask({ n: 0 }).catch((error) => error);
      class Special extends ours.PermanentError {}
      console.log(JSON.stringify([
        ours.createSystem !== theirs.createSystem,
        error.message,
        [ours.PermanentError, theirs.PermanentError, Special, theirs.RingstageError].map((type) => error instanceof type),
        await ref.ask({ n: 1 }),
        await (await system.spawn(mixed)).call.attempt(),
        await (await other.spawn(mixed)).tell(ref).catch((error) => error instanceof ours.RingstageError && error.code),
      ]));
      await Promise.all([system.drain(), other.drain()]);`,
  });
  expect(JSON.parse(await quietly(["copies.js"]))).toEqual([
    true,
    "attempt 1",
    [true, true, false, false],
    true,
    1,
    "ERR_UNCLONEABLE",
  ]);
});
