import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir, totalmem } from "node:os";
import { dirname, join } from "node:path";
import { readMemoryLimit, usableCores } from "@ringstage/base";
import { expect, onTestFinished, test } from "vitest";

const V1 = "5:memory:/pod/app\n3:cpu,cpuacct:/pod/app\n1:name=systemd:/other\n";
const V2 = "0::/pod/app\n";

function machine(membership, files) {
  const root = mkdtempSync(join(tmpdir(), "ringstage-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const inTree = Object.entries(files).map(([name, text]) => [`sys/fs/cgroup/${name}`, `${text}\n`]);
  for (const [name, text] of [["proc/self/cgroup", membership], ...inTree]) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  return root;
}

test.each([
  ["0::/\n", { "cpu.max": "50000 100000" }, 1],
  [V2, { "pod/cpu.max": "100000 100000", "pod/app/cpu.max": "max 100000" }, 1],
  [V2, { "pod/app/cpu.max": "max 100000", "other/cpu.max": "1000 100000" }, availableParallelism()],
  [V1, { "cpu/cpu.cfs_quota_us": 100_000, "cpu/cpu.cfs_period_us": 100_000 }, 1],
  [V1, { "cpu/pod/cpu.cfs_quota_us": 100_000, "cpu/pod/cpu.cfs_period_us": 100_000 }, 1],
  [V1, { "cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100_000 }, availableParallelism()],
  ["", {}, availableParallelism()],
])("pools are sized by the least CPU quota: %j %j", (membership, files, cores) => {
  expect(usableCores(machine(membership, files))).toBe(cores);
});

test.each([
  [V2, { "pod/memory.max": 2000, "pod/app/memory.max": "max" }, 2000],
  [V2, { "pod/memory.max": 3000, "pod/app/memory.max": 2000, "pod/app/memory.high": 1000 }, 2000],
  [V2, { "pod/app/memory.max": "max", "pod/app/memory.high": 1000 }, totalmem()],
  [V1, { "memory/pod/memory.limit_in_bytes": 2000, "memory/pod/memory.soft_limit_in_bytes": 1000 }, 2000],
  [V1, { "memory/memory.limit_in_bytes": "9223372036854771712" }, totalmem()],
])("the memory limit is the least hard one: %j %j", (membership, files, bytes) => {
  expect(readMemoryLimit(machine(membership, files))).toBe(bytes);
});
