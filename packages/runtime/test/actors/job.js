import { readFile } from "node:fs/promises";
import { threadId } from "node:worker_threads";
import { Gate } from "../gate.js";

export default (n) => n * 2;
export const thread = () => threadId;
export const fail = () => Promise.reject(new RangeError("no"));
export const read = (path) => readFile(path);
export const exit = () => process.exit(3);

export function block(buffer) {
  new Gate(buffer).passBlocking();
  return "through";
}

export const uncloneable = () => ({ method() {} });
