// Each code block in the docs names its file on its first line. One that is followed by an "output" block is run.
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { blocksIn, read } from "./pages.js";
import { node, root } from "./run.js";

function blocksOf(page) {
  const blocks = blocksIn(read(page));
  return blocks.flatMap(({ language, file, code }, i) => {
    if (language !== "ts" && language !== "js") return [];
    return [{ file, code, output: blocks[i + 1]?.language === "output" ? blocks[i + 1].code : undefined }];
  });
}

// builds.installed.ts runs that page's recipes.
const pages = ["README.md", ...readdirSync(join(root, "docs")).map((file) => `docs/${file}`)].filter(
  (page) => page.endsWith(".md") && page !== "docs/builds.md" && blocksOf(page).length > 0,
);

test.each(pages)("the samples in %s type-check and print what it says", async (page) => {
  const cwd = mkdtempSync(join(tmpdir(), "ringstage-docs-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(root, join(cwd, "node_modules/ringstage"));
  for (const name of ["@types", "piscina", "comlink"])
    symlinkSync(join(root, "node_modules", name), join(cwd, "node_modules", name));
  symlinkSync(
    join(root, "packages/e2e/node_modules/@opentelemetry"),
    join(cwd, "node_modules/@opentelemetry"),
  );
  writeFileSync(join(cwd, "package.json"), '{ "type": "module" }');
  const compilerOptions = {
    strict: true,
    noEmit: true,
    allowJs: true,
    skipLibCheck: true,
    module: "nodenext",
    types: ["node"],
  };
  writeFileSync(join(cwd, "tsconfig.json"), JSON.stringify({ compilerOptions }));
  const blocks = blocksOf(page);
  for (const { file, code } of blocks) writeFileSync(join(cwd, file), code);

  expect(
    (await node([join(root, "node_modules/typescript/bin/tsc")], { cwd }).catch((error) => error)).stdout,
  ).toBe("");
  const programs = blocks.filter(({ output }) => output !== undefined);
  expect(programs).not.toEqual([]);
  for (const { file, output } of programs) {
    expect((await node([join(root, "node_modules/tsx/dist/cli.mjs"), file], { cwd })).stdout).toBe(output);
  }
});

test("the README's first sample is the hello example", () => {
  for (const { file, code } of blocksOf("README.md").slice(0, 2)) {
    expect(code).toBe(`// ${file}\n${readFileSync(join(root, "packages/examples/src/hello", file), "utf8")}`);
  }
});

test("every public name has JSDoc, and a place in the reference", () => {
  const declarations = readdirSync(join(root, "dist/lib/types"), { recursive: true })
    .filter((file) => file.endsWith(".d.cts"))
    .map((file) => read(join("dist/lib/types", file)))
    .join("\n");
  const entries = Object.values(JSON.parse(read("package.json")).exports).flatMap(({ import: file }) =>
    file ? join("dist/lib", /"(.*)\.cjs"/.exec(read(file.replace(/js$/, "d.ts")))[1].concat(".d.cts")) : [],
  );
  const names = entries.flatMap((entry) =>
    [...read(entry).matchAll(/^export (?:(?:type )?\{([^}]+)\}|(?:declare )?\w+ (\w+))/gm)].flatMap(
      ([, list, name]) => name ?? list.match(/\b(?!type\b)\w+/g),
    ),
  );
  const hasJsDoc = (name) => new RegExp(`\\*/\\nexport (declare )?\\w+ ${name}\\b`).test(declarations);
  expect(names).toEqual(expect.arrayContaining(["createSystem", "Ref", "sqsSource", "EMPTY"]));
  expect(
    names.filter((name) => !hasJsDoc(name) || !new RegExp(`\`${name}\\b`).test(read("docs/api.md"))),
  ).toEqual([]);
});
