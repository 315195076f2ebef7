import { readFileSync } from "node:fs";
import { availableParallelism, totalmem } from "node:os";
import { join } from "node:path";

/** Most of these files are absent, and off Linux all are. */
function read(...path: string[]): string {
  try {
    return readFileSync(join(...path), "utf8").trim();
  } catch {
    return "";
  }
}

/**
 * For this process's cgroup and each one above it, the numbers in those of `files` that it has. A parent's limit binds its
 * children. Version 2 has one tree, and version 1 a tree for each controller. "max" reads as NaN.
 */
export function cgroupValues(controller: string, files: readonly string[], root = "/"): number[][] {
  const memberships = read(root, "proc/self/cgroup").matchAll(/^\d+:([^:]*):(.*)$/gm);
  return [...memberships].flatMap(([, controllers, path]) => {
    const isUnified = controllers === "";
    if (!isUnified && !controllers.split(",").includes(controller)) return [];
    // A container may have its own group mounted as the top, and then only that level exists.
    const steps = path.replace(/\/$/, "").split("/");
    return steps.map((_, depth) => {
      const folder = join(root, "sys/fs/cgroup", isUnified ? "" : controller, ...steps.slice(0, depth + 1));
      return files.flatMap((file) => read(folder, file).match(/\S+/g) ?? []).map(Number);
    });
  });
}

let limit: number | undefined;

/** The least hard limit on the container and its parents, or else the machine's memory. `root` is for tests. */
export function readMemoryLimit(root?: string): number {
  // Node's constrainedMemory would give a soft limit, which a process may exceed, and look at no parent.
  const limits = cgroupValues("memory", ["memory.max", "memory.limit_in_bytes"], root);
  // Node's permission model may hide the files.
  if (limits.length === 0) limits.push([process.constrainedMemory()]);
  return Math.min(totalmem(), ...limits.map(([bytes]) => (bytes > 0 ? bytes : Infinity)));
}

export function memoryLimit(): number {
  limit ??= readMemoryLimit();
  return limit;
}

/** `availableParallelism` ignores the quota of a parent cgroup. `root` is for tests. */
export function usableCores(root?: string): number {
  const quotas = cgroupValues("cpu", ["cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"], root);
  const limits = quotas.map(([quota, period]) => (quota > 0 ? Math.ceil(quota / period) : Infinity));
  return Math.min(availableParallelism(), ...limits);
}
