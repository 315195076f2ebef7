import { writeFileSync } from "node:fs";
import { Tinypool } from "tinypool";
import { barChart } from "../chart.js";
import { table } from "../figures.js";
import { readFlags } from "../flags.js";
import { SCHEDULES } from "./pipeline.js";
import type { Result, Run } from "./run.js";

const flags = readFlags(
  `Usage: pnpm example cdc [--full] [--target URL] [--source URL]

Replicates a storm of log rows, with orders among them, through one FIFO, strict priority and fair lanes.
Then it checks that the target equals the source, row for row.

  --target URL   write to PostgreSQL, not to an embedded PGlite
  --source URL   play the storm into PostgreSQL (wal_level=logical), and read it back by logical replication
  --full         5,000,000 log rows, not 200,000
  --logs N       that many log rows
  --orders N     changes to orders; by default one for each 50 log rows
  --rate N       changes a second at the source; default 200,000
  --chart FILE   also draw the results as an SVG

In each database it drops and makes the schema ringstage_cdc, and on the source a slot and publication of that name.`,
  { target: "", source: "", full: false, logs: 0, orders: 0, rate: 200_000, chart: "" },
);
if (flags.source !== "" && flags.source === flags.target) {
  console.error("--source and --target must be different databases");
  process.exit(2);
}

const logs = flags.logs || (flags.full ? 5_000_000 : 200_000);
const load = { logs, orders: flags.orders || Math.ceil(logs / 50), rate: flags.rate };
const results: Result[] = [];
for (const schedule of Object.keys(SCHEDULES)) {
  const pool = new Tinypool({
    runtime: "child_process",
    maxThreads: 1,
    filename: new URL("./run.js", import.meta.url).href,
  });
  process.stderr.write(`${load.logs} log rows and ${load.orders} order changes through ${schedule} `);
  const ticker = setInterval(() => process.stderr.write("."), 2000);
  const run: Run = { schedule, load, source: flags.source, target: flags.target };
  const result = await pool.run(run).catch((error: Error) => error);
  clearInterval(ticker);
  await pool.destroy();
  console.error(result instanceof Error ? `\n${result.message}` : "");
  if (result instanceof Error) process.exit(1);
  results.push(result);
}

const head = ["", "order p50 ms", "order p99 ms", "log p99 ms", "longest log stall ms", "peak MB", "seconds"];
const rows = results.map((r) => [
  r.schedule,
  r.orderP50,
  r.orderP99,
  r.logP99,
  r.logStall,
  r.peakMB,
  r.seconds,
]);
console.log(`\n${table([head, ...rows])}\n`);
console.log(
  `Order p99 is ${(results[0].orderP99 / results[2].orderP99).toFixed(0)} times lower with fair lanes than with one FIFO.`,
);
console.log(`Each time the target equalled the source: ${results.map(({ rows }) => rows).join(", ")} rows.`);

if (flags.chart !== "") {
  const panel = (title: string, value: (result: Result) => number) => ({
    title,
    bars: results.map((r) => ({ label: r.schedule, value: value(r) })),
  });
  writeFileSync(
    flags.chart,
    barChart([
      panel("Order delay, p99, ms", (r) => r.orderP99),
      panel("Log delay, p99, ms", (r) => r.logP99),
      panel("Peak memory, MB", (r) => r.peakMB),
    ]),
  );
}
