import { totalmem } from "node:os";
import { cgroupValues } from "./cgroup.js";

let limit: number | undefined;

/** The least hard limit on the container and its parents, or else the machine's memory. `root` is for tests. */
export function readMemoryLimit(root?: string): number {
  // Node's constrainedMemory would give a soft limit, which a process may exceed, and look at no parent.
  const limits = cgroupValues("memory", ["memory.max", "memory.limit_in_bytes"], root);
  // Node's permission model may hide the files.
  if (limits.length === 0) limits.push([process.constrainedMemory() ?? 0]);
  return Math.min(totalmem(), ...limits.map(([bytes]) => (bytes > 0 ? bytes : Infinity)));
}

export function memoryLimit(): number {
  limit ??= readMemoryLimit();
  return limit;
}
