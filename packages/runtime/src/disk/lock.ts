import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { invalidOption } from "#queue";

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

/**
 * Locks a folder, and returns what unlocks it. Node has no file locks, so each process leaves a file that
 * names it and then looks for a live rival's. Two that race may both be refused, but never both admitted.
 */
export function lock(folder: string): () => void {
  const mine = `lock-${process.pid}-${birthOf(process.pid)}`;
  const inUse = (pid: string | number): Error => {
    return invalidOption(
      `options.dataDir, ${JSON.stringify(folder)}, is in use by process ${pid}; give each system a folder of its own`,
    );
  };
  const unlock = (): void => rmSync(join(folder, mine), { force: true });
  if (existsSync(join(folder, mine))) throw inUse(process.pid);
  writeFileSync(join(folder, mine), "", { flag: "wx", mode: 0o600 });
  for (const name of readdirSync(folder)) {
    const [, pid, birth] = /^lock-(\d+)-(\d+)$/.exec(name) ?? [];
    if (pid === undefined || name === mine) continue;
    if (birthOf(Number(pid)) === birth) {
      unlock();
      throw inUse(pid);
    }
    rmSync(join(folder, name), { force: true });
  }
  return unlock;
}
