// Odd values are copied rightly or refused, and no refusal needs much heap.
import { expect, test } from "vitest";
import { application, run, tarball, writeFiles } from "./install.js";

const cwd = await application("values", "module", tarball);
writeFiles(cwd, {
  "echo.js": `import { defineActor, methods } from "ringstage";
    export default defineActor(import.meta.url, () => methods({ echo: (value) => value }));`,
  "evaluate.js": `import { inspect } from "node:util";
    import { createSystem } from "ringstage";
    import echo from "./echo.js";
    const system = createSystem();
    const ref = await system.spawn(echo);
    const [{ call }, refusal] = [ref, (value) => ref.call.echo(value).then(() => "sent", (error) => error)];
    console.log(JSON.stringify(await eval(process.argv[2])));
    await system.drain();`,
});
const evaluate = async (source) =>
  JSON.parse(await run(cwd, process.execPath, "--max-old-space-size=400", "evaluate.js", source));

test("printing, comparing or awaiting ref.call sends nothing", async () => {
  const probes = `String(call), call + "", [call].join(), call.toString(), call.valueOf(), call.toLocaleString(),
    call.hasOwnProperty("a"), call.asymmetricMatch?.(1), inspect(call), JSON.stringify(call)`;
  expect(await evaluate(`Promise.resolve(call).then(() => (${probes}, ref.stats().accepted))`)).toBe(0);
});

test.each([
  ["integers and an undefined", "new Array(20e6).fill(1).fill(undefined, 5, 6)"],
  ["integers and holes", "new Array(20e6).fill(1, 1000)"],
  ["a fifth of a sparse array", "new Array(30e6).fill(1, 0, 6e6)"],
  ["fractions", "new Array(16e6).fill(0.5)"],
  ["text that was built in pieces", '"x".repeat(5e8)'],
])("a message of too much is refused in a small heap: %s", async (_, value) => {
  expect(await evaluate(`refusal(${value}).then(({ code }) => code)`)).toBe("ERR_TOO_LARGE");
});

test("a long array with an undefined is sent in a small heap", async () => {
  const sent = "call.echo(new Array(8e6).fill(1).fill(undefined, 5, 6))";
  expect(await evaluate(`${sent}.then((copy) => [copy.length, 5 in copy])`)).toEqual([8e6, true]);
});

test("a Blob's or File's refusal names arrayBuffer()", async () => {
  const refusals = 'Promise.all([new Blob(["a"]), { file: new File(["a"], "a.txt") }].map(refusal))';
  expect(await evaluate(`${refusals}.then((errors) => errors.map(({ message }) => message))`)).toEqual([
    expect.stringContaining("arrayBuffer()"),
    expect.stringContaining("arrayBuffer()"),
  ]);
});
