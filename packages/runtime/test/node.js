import { execFile } from "node:child_process";
import { promisify } from "node:util";

/** Runs Node in the tests' folder. It rejects unless the process ends by itself, with code 0. */
export function node(...args) {
  return promisify(execFile)(process.execPath, args, { cwd: import.meta.dirname, timeout: 50_000 });
}
