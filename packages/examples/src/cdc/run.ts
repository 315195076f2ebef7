// One schedule's run, in a process of its own so that its peak memory is its own.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { TABLES } from "./change.js";
import { compare, connect, createTables, pagesOf } from "./database.js";
import { createDelays, delayAt } from "./delays.js";
import { replicate } from "./pipeline.js";
import { type Load, Storm } from "./storm.js";

export interface Run {
  readonly schedule: string;
  readonly load: Load;
  /** Empty for the built-in storm, and for PGlite. */
  readonly source: string;
  readonly target: string;
}

export interface Result {
  readonly schedule: string;
  readonly orderP50: number;
  readonly orderP99: number;
  readonly logP99: number;
  readonly logStall: number;
  readonly peakMB: number;
  readonly seconds: number;
  readonly rows: number;
}

/** A long run stands for a service that is already up, so an unmeasured storm first lets V8 compile the reader. */
const LONG_RUN = 1_000_000;
const WARM_UP: Load = { logs: 500_000, orders: 10_000, rate: 200_000 };

async function emptyTables(target: string): Promise<void> {
  const database = await connect(target);
  await createTables(database).finally(() => database.close());
}

export default async function run({ schedule, load, ...urls }: Run): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), "ringstage-cdc-"));
  const target = urls.target || join(folder, "pglite");
  const source = urls.source
    ? await (await import("./replication.js")).Replication.open(urls.source, load)
    : new Storm(load);
  try {
    const delays = createDelays();
    // PGlite has room for one connection.
    const pipeline = {
      schedule,
      target,
      workers: urls.target ? 2 : 1,
      dataDir: join(folder, "spill"),
      delays,
    };
    if (load.logs >= LONG_RUN) {
      await emptyTables(target);
      await replicate(new Storm(WARM_UP), { ...pipeline, delays: createDelays() });
    }
    await emptyTables(target);
    const began = performance.now();
    await replicate(source, pipeline);
    const [seconds, peakMB] = [
      (performance.now() - began) / 1000,
      (process.resourceUsage().maxRSS * 1024) / 1e6,
    ];

    const written = await connect(target);
    let rows = 0;
    for (const table of TABLES) rows += await compare(source.pagesOf(table), pagesOf(written, table));
    await written.close();
    const [orderP50, orderP99, logP99] = [
      delayAt(delays, "orders", 0.5),
      delayAt(delays, "orders", 0.99),
      delayAt(delays, "logs", 0.99),
    ];
    return {
      schedule,
      orderP50,
      orderP99,
      logP99,
      logStall: Math.max(...delays.longestStall),
      peakMB,
      seconds,
      rows,
    };
  } finally {
    await source.close();
    rmSync(folder, { recursive: true });
  }
}
