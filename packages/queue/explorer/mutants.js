// Faults put into a copy of the built library on purpose. The explorer must find each one.
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { BUILT, explore } from "./explore.js";

const RACE = { bound: 1, deaths: false };
const DEATH = { bound: 0, deaths: true };
const inRepair = (from, to, scenario = "transactions") => ["ring/repair.js", from, to, scenario, DEATH];

export const mutants = {
  "no second look before sleeping": [
    "queue/end-waiters.js",
    "ticket = this.#doorbell.announce();\n                continue;",
    "this.#doorbell.wait(this.#doorbell.announce());\n continue;",
    "mpmc",
    RACE,
  ],
  "a notify does not change the epoch": ["park/doorbell.js", "seen, seen + 1)", "seen, seen)", "spsc", RACE],
  "repair does not redo a counter": inRepair("recount(arena, journal);", ";"),
  "repair does not free an unlinked chunk": inRepair("    unlink(arena, threadSlot);", ""),
  "repair does not take over blobs": inRepair("blobs.share(blobOf(arena, record));", ";"),
  "repair leaves claims": inRepair(/mark\(arena, record, committed.*/, ";", "mpmc"),
  "repair voids committed claims": inRepair("committed || ", ""),
  "repair voids the reply of a settle": inRepair(" || record === replyClaim", ""),
  "repair publishes every claim of a settle": inRepair("record === replyClaim", "settling !== 0"),
  "repair does not finish a settle": inRepair("record === settling", "false"),
  "repair leaves a skipped void": inRepair("settle(arena, record, VOID_COUNTER);", ";"),
  "repair forgets what was taken": inRepair("orphans.push(", "void ("),
  "repair retires no chunk": inRepair("retire(arena, chunk);", "", "mpmc"),
  "repair frees no chunk pages": inRepair("chunks.reclaim(threadSlot);", ""),
  "repair frees no blob pages": inRepair("blobs.reclaim(threadSlot);", ""),
  "repair leaves the journal": inRepair(/words\.fill\(.*/, ""),
  "repair leaves the pins": inRepair("arena.unpinAll(threadSlot);", ""),
  "repair wakes nobody": [
    "queue/queue.js",
    /(this.#ends.repair\(threadId\);)\s+this.#wakeAll\(\);/,
    "$1",
    "mpmc",
    DEATH,
  ],
  "repair trusts the doorbell's bit": [
    "park/doorbell.js",
    /(this.notify\(\);)\s+Atomics.notify.*/,
    "$1",
    "mpmc",
    DEATH,
  ],
};

export async function exploreMutant(name) {
  const [file, from, to, scenario, limits] = mutants[name];
  const folder = mkdtempSync(join(tmpdir(), "ringstage-mutant-"));
  try {
    cpSync(BUILT, folder, { recursive: true });
    symlinkSync(join(import.meta.dirname, "../node_modules"), join(folder, "node_modules"));
    writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
    const source = readFileSync(join(folder, file), "utf8");
    if (source.replace(from, to) === source)
      throw new Error(`The mutant "${name}" no longer applies to ${file}`);
    writeFileSync(join(folder, file), source.replace(from, to));
    return await explore(scenario, { ...limits, library: pathToFileURL(`${folder}/`) });
  } finally {
    rmSync(folder, { recursive: true });
  }
}
