import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, expect, test } from "vitest";
import typed from "./actors/typed.js";
import { stage } from "./stage.js";

const root = join(import.meta.dirname, "../../..");
const folder = mkdtempSync(join(tmpdir(), "ring stage é世 #%-"));
afterAll(() => rmSync(folder, { recursive: true }));
mkdirSync(join(folder, "node_modules"));
symlinkSync(root, join(folder, "node_modules/ringstage"));

const actor = (types) => `import { defineActor } from "ringstage";
  export default defineActor(import.meta.url, () => ({ async receive(n${types}) {
    await new Promise((resolve) => setTimeout(resolve, 20));
    console.log("handled " + n);
  } }));`;
const main = (file, ending = "await system.drain();") => `import { createSystem, lazyActor } from "ringstage";
  const system = createSystem();
  const ref = await system.spawn(lazyActor(new URL("./${file}", import.meta.url)));
  for (const n of [1, 2]) ref.tell(n);
  ${ending}`;
for (const [name, text] of Object.entries({
  "package.json": '{ "type": "module" }',
  "plain.js": actor(""),
  "typed.ts": actor(": number"),
  "two.js": `${actor("")} export const other = defineActor(import.meta.url, () => ({ receive() {} }));`,
  "other.js": `import { createSystem } from "ringstage"; import { other } from "./two.js"; await createSystem().spawn(other);`,
  "same.js": `${actor("")} ${main("same.js")}`,
  "lazy.js": main("typed.js"),
  "js.js": main("plain.js"),
  "ts.js": main("typed.ts"),
  "unref.js": main("plain.js", "system.unref(); process.on('exit', () => console.error(ref.stats().done));"),
})) {
  writeFileSync(join(folder, name), text);
}

const node = (...args) => promisify(execFile)(process.execPath, args, { cwd: folder, timeout: 40_000 });

test.each([
  ["a .js actor from Node", ["js.js"]],
  ["a .ts actor from Node", ["ts.js"]],
  ["a .ts actor that is named as .js", ["lazy.js"]],
  ["a .ts actor from tsx", [join(root, "node_modules/tsx/dist/cli.mjs"), "ts.js"]],
  ["an actor from node -e", ["--input-type=module", "-e", main("plain.js")]],
])("%s loads from an awkward path, its output is shown, and the process ends", async (_, args) => {
  expect(await node(...args)).toEqual({ stdout: "handled 1\nhandled 2\n", stderr: "" });
});

test.each([
  ["other.js", "not the default export"],
  ["same.js", "move the actor to a file of its own"],
])("%s is refused, since it is %s", async (file, remedy) => {
  await expect(node(file)).rejects.toMatchObject({ code: 1, stderr: expect.stringContaining(remedy) });
});

test("after unref, the process ends once its messages are handled", async () => {
  expect((await node("unref.js")).stderr).toBe("2\n");
});

test("a .ts actor that vitest has imported loads in a worker, and shares our classes there", async () => {
  const { system, letters } = stage();
  const ref = await system.spawn(typed, { args: { factor: 3 }, retry: { attempts: 5 } });
  await ref.tell(-1);
  expect([await ref.ask(2), await letters()]).toMatchObject(["6", [{ attempts: 1 }]]);
});

test("a thread starts without loading fetch", async () => {
  const ref = await stage().spawn({
    receive: () => process.moduleLoadList.filter((name) => /undici/.test(name)),
  });
  expect(await ref.ask(0)).toEqual([]);
});
