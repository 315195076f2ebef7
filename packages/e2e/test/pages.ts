import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./run.js";

export const read = (path) => readFileSync(join(root, path), "utf8");

/** The fenced blocks of some Markdown. A sample names its file on its first line. */
export function blocksIn(text) {
  return [...text.matchAll(/^```(\w*)\n([\s\S]*?)^```$/gm)].map(([, language, code]) => ({
    language,
    code,
    file: /^\/\/ (\S+)\n/.exec(code)?.[1],
  }));
}
