// Faults put into a copy of the built library on purpose. The explorer must find each one.
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { explore } from "./explore.js";
import { BUILT } from "./library.js";

const RACE = { bound: 1, deaths: false };
const DEATH = { bound: 0, deaths: true };
const inRepair = (from, to, scenario = "transactions") => [
  "queue/dist/ring/repair.js",
  from,
  to,
  scenario,
  DEATH,
];
const inFile =
  (file) =>
  (from, to, scenario, limits = RACE) => [file, from, to, scenario, limits];
const inDoorbell = inFile("queue/dist/park/doorbell.js");
const inSignals = inFile("queue/dist/park/signals.js");
const inSelector = inFile("queue/dist/park/selector.js");
const inMonitor = inFile("queue/dist/park/monitor.js");
const inEndWaiters = inFile("queue/dist/queue/end-waiters.js");
const inSleeper = inFile("queue/dist/queue/sleeper.js");
const inLoop = inFile("runtime/dist/schedule/loop.js");
const inSearches = inFile("runtime/dist/schedule/searches.js");
const inLaneReader = inFile("runtime/dist/receive/lane-reader.js");

export const mutants = {
  "no second look before sleeping": inEndWaiters(
    /(sleeper.announce\(\);)\s+value = operation\(\);/,
    "$1",
    "mpmc",
  ),
  "a notify does not change the epoch": inDoorbell("seen, seen + 1)", "seen, seen)", "spsc"),
  "a competitor does not end its search": inSignals(
    /(threadSlot\);)\s+this.release\(signal\);/,
    "$1",
    "loop-slow",
  ),
  "a searcher stays among the searchers": inSignals(
    "this.#leave(this.#searchers(at), this.threadSlot);",
    "",
    "loop-slow",
  ),

  "nobody is woken if all are busy": inSignals(/(chosen < 0\))\s+this.#wakeEach.*/, "$1;", "loop-busy"),
  "a wake-up does not tell the monitor": inSignals("count > 1", "false", "loop-stuck"),
  "a new competitor does not tell the monitor": inSignals(
    /else\s+this.leftAsleep\(signal\);/,
    "",
    "loop-stuck",
  ),
  "a new search does not tell the monitor": inSignals(
    /(threadSlot\);)\s+this.leftAsleep\(signal\);/,
    "$1",
    "loop-stuck",
  ),
  "an alert sets no summary bit": inSelector(/Atomics.or\(words, base \+ 16.*/, "", "loop-quick"),
  "the monitor finds no stall": inMonitor("!selector.isStalled(signal)", "true", "loop-stuck"),
  "the monitor never wakes them all": inMonitor("selector.broadcast(signal);", ";", "loop-two-stuck"),
  "the monitor has no second look": inMonitor(
    /(announce\(\);)\s+this.#selector.collect.*/,
    "$1",
    "loop-idle",
  ),
  "a queue's searcher passes nothing on": inSleeper("this.#signal.notify();", ";", "mpmc-hand-over"),
  "a queue's sender passes no room on": inSleeper("this.#signal.notify();", ";", "mpmc-room"),
  "a queue's competitor never finds a stall": inSleeper("(!isStalled)", "(true)", "mpmc-stuck"),
  "the loop has no second look at its tasks": inLoop(
    /poll = task.poll\(\) === 0.*/,
    "poll = 2;",
    "loop-room",
  ),
  "the loop has no second look at its signals": inLoop(
    /(notified nobody.)\s+this.collect\(\);/,
    "$1\n",
    "loop-quick",
  ),
  "a task that is full keeps its search": inLoop(/(cannot do that work.)\s+.*/, "$1", "loop-full"),
  "a sender that is done keeps its search": inLoop(/(cannot do that work.)\s+.*/, "$1", "loop-room"),
  "a slow job keeps the signals that are not collected yet": inLoop(
    /(busy = true;)\s+this.collect\(\);/,
    "$1",
    "loop-lanes",
  ),
  "a task is parked after its signal was collected": inLoop(" || this.#polled !== task", "", "loop-rival", {
    bound: 2,
    deaths: false,
  }),
  "a death wakes no task": inLoop(/this.#raised\(armed\);/, ";", "loop-death", DEATH),
  "a new competitor does not offer what it finds": inSearches(
    /selector.offer\(signal.*/,
    ";",
    "loop-turns-slow",
  ),
  "a hand-over passes nothing on": inSearches("competitor.passOn();", ";", "loop-slow"),
  "a hand-over does not end the search": inSearches("this.#selector.release(signal);", "", "loop-slow"),
  "a competitor trusts a monitor that has died": inSearches(
    "!selector.monitored",
    "false",
    "loop-death",
    DEATH,
  ),
  "a slow job keeps its search": inLaneReader("this.#loop.handOver();", ";", "loop-slow"),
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
    "queue/dist/queue/queue.js",
    /(this.#ends.repair\(threadId\);)\s+this.#wakeAll\(\);/,
    "$1",
    "mpmc",
    DEATH,
  ],
  "repair trusts the doorbell's bit": inDoorbell(
    /(this.notify\(\);)\s+Atomics.notify.*/,
    "$1",
    "mpmc",
    DEATH,
  ),
};

export async function exploreMutant(name) {
  const [file, from, to, scenario, limits] = mutants[name];
  const folder = mkdtempSync(join(tmpdir(), "ringstage-mutant-"));
  try {
    mkdirSync(join(folder, "node_modules/@ringstage"), { recursive: true });
    for (const part of ["base", "queue", "runtime"]) {
      for (const each of ["dist", "package.json"])
        cpSync(fileURLToPath(new URL(`${part}/${each}`, BUILT)), join(folder, part, each), {
          recursive: true,
        });
      symlinkSync(join(folder, part), join(folder, "node_modules/@ringstage", part));
    }
    const source = readFileSync(join(folder, file), "utf8");
    if (source.replace(from, to) === source)
      throw new Error(`The mutant "${name}" no longer applies to ${file}`);
    writeFileSync(join(folder, file), source.replace(from, to));
    return await explore(scenario, { ...limits, library: pathToFileURL(`${folder}/`) });
  } finally {
    rmSync(folder, { recursive: true });
  }
}
