// An actor's thread looks like the main one, and what it prints or traces is not lost.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { application, run, tarball, writeFiles } from "./install.js";
import { node, root } from "./run.js";

const otel = ["api@1.10", "context-async-hooks@3", "core@3", "sdk-trace@3"].map(
  (name) => `@opentelemetry/${name}`,
);
const cwd = await application("threads", "module", tarball, ...otel);
const lines = (printed) => printed.trim().split("\n");

writeFiles(cwd, {
  "evaluate.js": `import { defineActor } from "ringstage";
    export default defineActor(import.meta.url, () => ({ receive: (source) => (0, eval)(source) }));`,
});

/** A program whose `ref` runs the source that it is sent. */
function program(name, body, options = "") {
  writeFiles(cwd, {
    [name]: `import { createSystem } from "ringstage";
      import evaluate from "./evaluate.js";
      const system = createSystem({ ${options} });
      const ref = await system.spawn(evaluate);
      ${body}`,
  });
  return name;
}

describe("a thread", () => {
  test("has the main thread's flags, preloads, arguments and globals", async () => {
    writeFiles(cwd, {
      "imported.js": "globalThis.imported = [...process.argv];",
      "required.cjs": "globalThis.required = true;",
      "look.cjs": `module.exports = () => ({
        argv: process.argv, execArgv: process.execArgv, required, gc: typeof gc,
        globals: Object.getOwnPropertyNames(globalThis).sort(),
      });
      module.exports.more = () => [imported, require.main.filename, require.main.paths, require.main === module];`,
      "look.actor.cjs": `const look = require("./look.cjs");
        module.exports = require("ringstage").defineActor(__filename, () => ({ receive: () => [look(), look.more()] }));`,
      "looks.cjs": `const look = require("./look.cjs");
        const system = require("ringstage").createSystem();
        system.spawn(require("./look.actor.cjs")).then(async (ref) => {
          const job = await system.offload(require.resolve("./look.cjs"));
          console.log(JSON.stringify({ main: [look(), look.more()], actor: await ref.ask(0), job }));
          await system.drain();
        });`,
    });
    const flags = ["--expose-gc", "--import", "./imported.js", "--require", "./required.cjs"];
    const { main, actor, job } = JSON.parse(
      await run(cwd, process.execPath, ...flags, "looks.cjs", "a", "--b"),
    );
    expect(main[0]).toMatchObject({
      argv: [process.execPath, join(cwd, "looks.cjs"), "a", "--b"],
      gc: "function",
    });
    expect([actor, job]).toEqual([main, main[0]]);
  });

  test.each([
    [[], "", undefined],
    [["--max-old-space-size=2048"], "", "--max-old-space-size=2048"],
    [[], "--max_old_space_size=2048", "--max_old_space_size=2048"],
  ])("says when a flag overrides resourceLimits: %j %s", async (flags, NODE_OPTIONS, named) => {
    const limits = "resourceLimits: { maxOldGenerationSizeMb: 64 }";
    const file = program("limits.js", `await system.spawn(evaluate, { ${limits} }); await system.drain();`);
    const { stderr } = await node([...flags, file], { cwd, env: { ...process.env, NODE_OPTIONS } });
    expect(/maxOldGenerationSizeMb has no effect, since (\S+)/.exec(stderr)?.[1]).toBe(named);
  });

  test("ends with the events on which loggers and agents flush, though a timer is left", async () => {
    const listen = `setInterval(() => {}, 1000);
      process.on("beforeExit", () => setImmediate(() => console.log("flushed")));
      void process.on("exit", () => console.log("exit"));`;
    const file = program("events.js", `await ref.ask(${JSON.stringify(listen)}); await system.drain();`);
    expect(await run(cwd, process.execPath, file)).toBe("flushed\nexit");
  });
});

test("writes that go on as a thread ends leave a beforeExit listener its own 2 s", async () => {
  const listen = `const { writeFile } = process.getBuiltinModule("node:fs/promises");
    process.on("beforeExit", () => setTimeout(() => console.log("flushed"), 1000));
    void (async (until) => {
      while (Date.now() < until) await writeFile("written.txt", "line");
    })(Date.now() + 1500);`;
  const file = program("writes.js", `await ref.ask(${JSON.stringify(listen)}); await system.drain();`);
  expect(await run(cwd, process.execPath, file)).toBe("flushed");
});

test("an error as a thread ends is logged, and the drain is not clean", async () => {
  const body = `await ref.ask('void process.on("beforeExit", async () => null.field)');
    console.log((await system.drain()).clean);`;
  expect(await node([program("throws.js", body)], { cwd })).toEqual({
    stdout: "false\n",
    stderr: expect.stringContaining("a thread failed as it was ending"),
  });
});

test("a job that throws loses none of its output", async () => {
  writeFiles(cwd, {
    "fails.js": "export default () => { for (let i = 0; i < 100; i++) console.log(i); null.field; };",
  });
  const body =
    'await system.offload(new URL("./fails.js", import.meta.url)).catch(() => {}); await system.drain();';
  expect(lines(await run(cwd, process.execPath, program("job.js", body)))).toHaveLength(100);
});

describe("what an actor prints", () => {
  const print = (count) => `for (let i = 0; i < ${count}; i++) console.log(String(i).padEnd(100));`;
  const numbers = (count) => Array.from({ length: count }, (_, i) => i);

  /** Reads stdout only once the program has said on stderr that it is ending. */
  async function readLate(file) {
    const child = spawn(process.execPath, [file], { cwd });
    const closed = once(child, "close");
    const stderr = { text: "" };
    child.stdout.on("readable", () => {});
    await new Promise((resolve) =>
      child.stderr.on("data", (chunk) => {
        stderr.text += chunk;
        if (stderr.text.includes("ending")) resolve();
      }),
    );
    const stdout = await text(child.stdout);
    await closed;
    return { stdout, stderr: stderr.text };
  }

  test.each([
    [
      "a drain and an exit",
      'system.on("stop", () => console.error("ending")); await system.drain(); process.exit();',
    ],
    ["a stop", 'await ref.stop(); console.error("ending"); await system.drain();'],
    [
      "a crash",
      'await ref.ask("process.exit()").catch(() => {}); console.error("ending"); await system.drain();',
    ],
    ["an unref", 'system.unref(); console.error("ending");'],
  ])("reaches a slow reader after %s", async (_, ending) => {
    const { stdout } = await readLate(program("slow.js", `await ref.ask("${print(20_000)}"); ${ending}`));
    expect(lines(stdout).map(Number)).toEqual(numbers(20_000));
  });

  test.each([
    ["", ""],
    [", with a timer left open", "setInterval(() => {}, 1000);"],
  ])("reaches a file though nothing awaited the writes%s", async (_, timer) => {
    writeFiles(cwd, { lines: "" });
    const write = `${timer} const { appendFile } = process.getBuiltinModule("fs");
      const next = (left) => left > 0 && appendFile("lines", "line\\n", () => next(left - 1));
      next(500);`;
    await run(
      cwd,
      process.execPath,
      program("file.js", `await ref.ask(${JSON.stringify(write)}); await system.drain();`),
    );
    expect(lines(readFileSync(join(cwd, "lines"), "utf8"))).toHaveLength(500);
  });

  test("survives an exit with no drain", async () => {
    const file = program("exit.js", `await ref.ask("${print(100)}"); process.exit();`);
    expect(lines(await run(cwd, process.execPath, file)).map(Number)).toEqual(numbers(100));
  });

  test("makes a drain unclean if it is still unread at the deadline", async () => {
    const body = `await ref.ask("${print(20_000)}");
      console.error((await system.drain({ timeoutMs: 100 })).clean, "ending");`;
    const { stdout, stderr } = await readLate(program("unread.js", body));
    expect([lines(stdout).length, stderr]).toEqual([
      20_000,
      expect.stringMatching(/"unprinted":true.*false ending/s),
    ]);
  });

  test("is held back for an actor that heeds backpressure", async () => {
    const flood = `(async () => {
      for (let i = 0; i < 100; i++) {
        if (process.stdout.write(Buffer.alloc(100_000, "x"))) continue;
        if (i === 0) console.error("ending");
        await new Promise((resolve) => process.stdout.once("drain", resolve));
      }
    })()`;
    const body = `let most = 0;
      const { write } = process.stdout;
      process.stdout.write = (...args) => write.apply(process.stdout, args) & (most = Math.max(most, process.stdout.writableLength));
      await ref.ask(${JSON.stringify(flood)});
      await system.drain();
      console.error(most <= 100_000);`;
    const { stdout, stderr } = await readLate(program("heeds.js", body));
    expect([stdout.length, stderr]).toEqual([10_000_000, "ending\ntrue\n"]);
  });

  test("raises no warning from many systems, threads and jobs", async () => {
    writeFiles(cwd, {
      "prints.js": `export default (gate) => {
        Atomics.add(gate, 0, 1);
        while (Atomics.load(gate, 0) < 12) Atomics.wait(gate, 1, 0, 5);
        console.log("job");
      };`,
    });
    const body = `const systems = Array.from({ length: 12 }, () => createSystem());
      await Promise.all(systems.map(async (each) => (await each.spawn(evaluate)).ask("${print(2000)}")));
      const gate = new Int32Array(new SharedArrayBuffer(8));
      const jobs = systems.map(() => system.offload(new URL("./prints.js", import.meta.url), gate));
      while (Atomics.load(gate, 0) < 12) await new Promise(setImmediate);
      process.stdout.on("error", () => {}).on("close", () => {});
      console.error("ending");
      await Promise.all(jobs);
      for (const each of [system, ...systems]) each.unref();`;
    const { stdout, stderr } = await readLate(program("many.js", body, "offload: { maxThreads: 12 }"));
    expect([lines(stdout).length, stderr]).toEqual([12 * 2001, "ending\n"]);
  });

  test("does not end the process when the reader has gone", async () => {
    const body = `for (let i = 0; i < 3; i++) await ref.ask("${print(2000)}"); await system.drain();`;
    const child = spawn(process.execPath, [program("gone.js", body)], { cwd });
    child.stdout.destroy();
    expect(await once(child, "exit")).toEqual([0, null]);
  });
});

test("an SDK that --import registers gets every span, though its exporter is slow", async () => {
  cpSync(join(root, "packages/runtime/test/telemetry/setup.js"), join(cwd, "telemetry.js"));
  writeFiles(cwd, {
    "traced.js": `import { createSystem } from "ringstage";
      import { tracing } from "ringstage/otel";
      import evaluate from "./evaluate.js";
      const system = createSystem({ tracing: tracing() });
      for (const thread of ["own", "shared", "main"]) {
        const ref = await system.spawn(evaluate, { name: thread, thread });
        await ref.ask(thread === "own" ? "null.field" : "1").catch(() => {});
        if (thread === "own") await ref.stop();
      }
      await system.drain();
      process.exit();`,
  });
  const env = { ...process.env, SPANS_FILE: join(cwd, "spans"), EXPORT_MS: 800 };
  await node(["--import", "./telemetry.js", "traced.js"], { cwd, env });
  const attributes = lines(readFileSync(env.SPANS_FILE, "utf8")).map((line) => JSON.parse(line).attributes);
  expect(
    attributes.map((each) => [
      each["messaging.destination.name"],
      each["messaging.operation.name"],
      each["error.type"],
    ]),
  ).toEqual([
    ["own", "process", "TypeError"],
    ["shared", "process", undefined],
    ["main", "process", undefined],
  ]);
});
