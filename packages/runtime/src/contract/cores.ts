import { existsSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";

/** Node 20 counts the machine's cores, whatever the container's CPU quota. */
export function usableCores(cgroup = "/sys/fs/cgroup"): number {
  const files = ["cpu.max", "cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"].map((name) =>
    join(cgroup, name),
  );
  const [quota, period] = files
    .filter(existsSync)
    .flatMap((file) => readFileSync(file, "utf8").trim().split(" ").map(Number));
  return Math.min(availableParallelism(), quota > 0 ? Math.ceil(quota / period) : Infinity);
}
