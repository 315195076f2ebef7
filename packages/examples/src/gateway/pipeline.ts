// sockets -> raw streams -> sorter -> rented buffers -> writer -> segment files -> acknowledgements
import { join } from "node:path";
import { createSystem, defineActor, type System } from "ringstage";
import { Front } from "./front.js";
import { point } from "./point.js";
import sorterActor, { type Sorted } from "./sorter.js";
import type { Store } from "./store.js";

export const BATCH = { max: 10_000, maxWaitMs: 500, maxBytes: 64 * 1024 * 1024 };
const YELLOW_PAUSE_MS = 1000;

export interface Gateway {
  readonly front: Front;
  /** Stores all that was accepted. Resolves with the number of points that were spilled on the way. */
  drain(): Promise<number>;
}

export interface Options {
  readonly limitBytes: number | undefined;
  readonly allocation: Float64Array;
  onSystem(system: System): void;
}

export async function startActors(
  store: Store,
  { limitBytes, allocation, onSystem }: Options,
): Promise<Gateway> {
  const system = createSystem({
    dataDir: join(store.folder, "spill"),
    memory: { limitBytes },
    log: { level: "error" },
  });
  const front: Front = new Front(store.marks, () => sorter.writable({ raw: true }));
  system.on(
    "pressure",
    (actor, under) => actor === "sorter" && front.pause("pressure", under ? "all" : "none"),
  );
  reactToMemory(system, front);
  onSystem(system);
  // What a killed process had spilled was never acknowledged, so the sources will send it again.
  await system.deadLetters.discard();

  // Skipping a batch would acknowledge its points with the next, so neither stage ever gives up on one.
  const retry = { attempts: Infinity, maxMs: 5000, exhausted: "halt" } as const;
  const writerActor = defineActor(import.meta.url, () => ({
    async receive({ records, marks }: Sorted): Promise<void> {
      using _ = records;
      await store.append(records.bytes, marks);
      front.acknowledge(store.marks);
    },
  }));
  const writer = await system.spawn(writerActor, {
    name: "writer",
    thread: "main",
    retry,
    mailbox: { messages: 16 },
  });
  const sorter = await system.spawn(sorterActor, {
    name: "sorter",
    args: { writer, allocation },
    codec: point,
    batch: BATCH,
    retry,
    // The sockets pause at the watermark, so only the memory guard makes this lane spill.
    mailbox: { messages: 1 << 20, bytes: 128 << 20, overflow: "spill" },
  });
  return { front, drain: async () => (await system.drain()).actors.sorter.spilled };
}

/** Orange needs nothing of us, since the library spills. Red is for whoever owns the process. */
function reactToMemory(system: System, front: Front): void {
  let tight = false;
  system.on("memory", (level) => {
    if (tight === (level !== "ok")) return;
    tight = !tight;
    front.sample(tight ? 4 : 1);
    front.pause("memory", tight ? "non-critical" : "none");
    setTimeout(() => front.pause("memory", "none"), YELLOW_PAUSE_MS).unref();
  });
}
