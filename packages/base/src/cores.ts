import { availableParallelism } from "node:os";
import { cgroupValues } from "./cgroup.js";

/** Node 20 counts the machine's cores whatever the CPU quota, and later ones look at no parent cgroup. `root` is for tests. */
export function usableCores(root?: string): number {
  const quotas = cgroupValues("cpu", ["cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"], root);
  return Math.min(
    availableParallelism(),
    ...quotas.map(([quota, period]) => (quota > 0 ? Math.ceil(quota / period) : Infinity)),
  );
}
