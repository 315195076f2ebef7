import { totalmem } from "node:os";

let limit: number | undefined;

/** The container's memory limit, or else the machine's memory. */
export function memoryLimit(): number {
  // With no limit, constrainedMemory is 0 on some systems and 2^64 on others.
  limit ??= Math.min(process.constrainedMemory() || Infinity, totalmem());
  return limit;
}
