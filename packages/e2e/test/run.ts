import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";

export const root = join(import.meta.dirname, "../../..");

/** The promise has the process as its `child`. It rejects unless the exit code is 0. */
export function node(args, options = {}) {
  return promisify(execFile)(process.execPath, args, { timeout: 55_000, ...options });
}
