import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { table } from "../figures.js";
import { readFlags } from "../flags.js";
import { RACE_HEAD, race } from "./race.js";
import { storm } from "./storm.js";

const flags = readFlags(
  `Usage: pnpm example gateway [--points 5000000] [--rate 100000] [--limit-mb 256]

A TCP gateway sorts 64-byte points from 50 sources into segment files. First it races a plain version that makes
an object of each point. Then it meets a stalled disk and triple traffic. Each time, what it stored is verified.

  --points N     for the race; 0 leaves it out
  --rate N       points a second before the traffic triples; 0 leaves that part out
  --limit-mb N   the memory guard's limit in that part`,
  { points: 5_000_000, rate: 100_000, "limit-mb": 256 },
);

const root = mkdtempSync(join(tmpdir(), "ringstage-gateway-"));
process.on("exit", () => rmSync(root, { recursive: true }));
process.on("SIGINT", () => process.exit(130));

if (flags.points > 0) {
  console.error(`Sending ${flags.points.toLocaleString("en")} points to each version ...`);
  const plain = await race({ folder: join(root, "plain"), version: "plain" }, flags.points);
  const actors = await race({ folder: join(root, "actors"), version: "actors" }, flags.points);
  console.log(`\n${table([RACE_HEAD, ["plain", ...plain], ["actors", ...actors]])}\n`);
  console.log(
    `Both stored every point once. The actors were ${(actors[0] / plain[0]).toFixed(1)} times as fast.\n`,
  );
}
if (flags.rate > 0)
  await storm(
    { folder: join(root, "storm"), version: "actors", limitBytes: flags["limit-mb"] * 2 ** 20 },
    flags.rate,
  );
