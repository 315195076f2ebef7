import { readFileSync } from "node:fs";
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
