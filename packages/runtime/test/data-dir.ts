import { cpSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { scratch, stage } from "./stage.js";

export const spill = { messages: 10, overflow: "spill" };
export const fail = () => Promise.reject(new Error("no"));

export function folder(fixture) {
  const dataDir = scratch();
  if (fixture) cpSync(join(import.meta.dirname, "fixtures", fixture), dataDir, { recursive: true });
  return dataDir;
}

export const segments = (dataDir) =>
  readdirSync(dataDir)
    .filter((name) => name.endsWith(".seg"))
    .map((name) => join(dataDir, name));

export const diskBytes = (dataDir) =>
  segments(dataDir).reduce((sum, path) => sum + (statSync(path, { throwIfNoEntry: false })?.size ?? 0), 0);

export async function leaveLetters(dataDir, messages) {
  const { system, spawn } = stage({ dataDir });
  const ref = await spawn({ name: "a", thread: "main", receive: fail });
  for (const message of messages) await ref.tell(message);
  await system.drain();
  return system;
}
