import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { invalidOption } from "@ringstage/base";

/** Tells a process from a later one with the same id, where the system says when each began. Undefined if it has ended. */
function birthOf(pid: number): string | undefined {
  try {
    if (!existsSync("/proc/self/stat")) return process.kill(pid, 0) && "0";
    const [state, ...fields] = readFileSync(`/proc/${pid}/stat`, "utf8")
      .replace(/^.*\) /s, "")
      .split(" ");
    return state === "Z" ? undefined : fields[18];
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM" ? "0" : undefined;
  }
}

/** A lock file that stays is harmless once its process has ended. */
function removeLock(path: string): void {
  try {
    rmSync(path, { force: true });
  } catch {}
}

/** Throws if a live process has a lock file in the folder, other than `mine`. */
export function assertNoRival(folder: string, mine?: string): void {
  for (const name of readdirSync(folder)) {
    const [, pid, birth] = /^lock-(\d+)-(\d+)$/.exec(name) ?? [];
    if (pid === undefined || name === mine) continue;
    if (birthOf(Number(pid)) === birth) {
      const problem = `options.dataDir, ${JSON.stringify(folder)}, is in use by process ${pid}; give each system a folder of its own`;
      throw invalidOption(problem);
    }
    removeLock(join(folder, name));
  }
}

/**
 * Locks a folder, and returns what unlocks it. Node has no file locks, so each process leaves a file that
 * names it and then looks for a live rival's. Two that race may both be refused, but never both admitted.
 */
export function lock(folder: string): () => void {
  const mine = `lock-${process.pid}-${birthOf(process.pid)}`;
  const unlock = (): void => removeLock(join(folder, mine));
  // Another system in this process has it.
  if (existsSync(join(folder, mine))) assertNoRival(folder);
  writeFileSync(join(folder, mine), "", { flag: "wx", mode: 0o600 });
  try {
    assertNoRival(folder, mine);
  } catch (error) {
    unlock();
    throw error;
  }
  return unlock;
}
