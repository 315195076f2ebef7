// How many letters each file held when the last system left the folder in order. It is only for saying what has been lost.
import { readFileSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";

const NAME = "counts.json";

/** By file name. Empty if there is no such file, or it is damaged itself. */
export function readCounts(folder: string): Map<string, number> {
  try {
    const counts = Object.entries<number>(JSON.parse(readFileSync(join(folder, NAME), "utf8")));
    return new Map(counts.filter(([, count]) => Number.isInteger(count)));
  } catch {
    return new Map();
  }
}

/** With no counts, it removes the file. It never rejects. */
export async function writeCounts(folder: string, counts: [string, number][]): Promise<void> {
  const path = join(folder, NAME);
  try {
    await rm(path, { force: true });
    if (counts.length > 0)
      await writeFile(path, JSON.stringify(Object.fromEntries(counts)), { flag: "wx", mode: 0o600 });
  } catch {
    // The next start can then count only what the files themselves show.
  }
}
