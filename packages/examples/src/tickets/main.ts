import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { percentile, table } from "../figures.js";
import { readFlags } from "../flags.js";
import { startInline } from "./inline.js";
import { generateLoad, type Load } from "./load.js";
import { startPushServer } from "./push-server.js";
import { startService } from "./service.js";

const STEADY_RATE = 400;

const flags = readFlags(
  `Usage: pnpm example tickets [--tickets 1500] [--serve [--port 8080]]

Posts tickets at ${STEADY_RATE} a second, then twice as many in one burst, and checks that none was lost.

  --tickets N   how many to post at the steady rate
  --serve       generate no load, and serve until SIGTERM or Ctrl-C
  --port N      by default, any free one`,
  { tickets: 1500, serve: false, port: 0 },
);

const stopping = new AbortController();
for (const signal of ["SIGTERM", "SIGINT"]) process.on(signal, () => stopping.abort());

const folder = mkdtempSync(join(tmpdir(), "ringstage-tickets-"));
const auditFile = join(folder, "audit.log");
const pushServer = await startPushServer();
const service = await startService(flags.port, auditFile, pushServer.url);

async function drive(): Promise<number> {
  const run = (what: string, url: string, count: number, rate: number): Promise<Load> => {
    console.error(`Posting ${count} tickets ${what} ...`);
    return generateLoad(url, count, rate, stopping.signal);
  };
  const ownPushServer = await startPushServer();
  const inline = await startInline(join(folder, "inline.log"), ownPushServer.url);
  const loads = {
    "inline, steady": await run("to the inline service", inline.url, flags.tickets, STEADY_RATE),
    "actors, steady": await run("to the actors", service.url, flags.tickets, STEADY_RATE),
    "actors, burst": await run("to the actors, all at once", service.url, flags.tickets * 2, Infinity),
  };
  await inline.close().then(ownPushServer.close);
  const rows = Object.entries(loads).map(([name, { latenciesMs, accepted, shed }]) => {
    return [name, percentile(latenciesMs, 0.5), percentile(latenciesMs, 0.99), accepted, shed];
  });
  console.log(`\n${table([["", "p50 ms", "p99 ms", "202", "503"], ...rows])}`);
  return loads["actors, steady"].accepted + loads["actors, burst"].accepted;
}

async function serve(): Promise<undefined> {
  console.log(`Listening on ${service.url}, as process ${process.pid}. The audit log is ${auditFile}. Try:
  curl ${service.url}/tickets -d '{"title":"Printer on fire","assignee":"ops"}'
  curl ${service.url}/tickets/1 ${service.url}/inbox/ops ${service.url}/stats`);
  if (!stopping.signal.aborted) await once(stopping.signal, "abort");
}

const acknowledged = await (flags.serve ? serve() : drive());
console.error("\nDraining ...");
const { report, accepted, asked, deadLetters } = await service.drain();
await pushServer.close();

// Beside the runtime's own counts stand those of the clients, the file and the push server.
const ledger = Object.entries(report.actors).map(
  ([name, { done, dead }]) => [name, accepted, done - (asked[name] ?? 0), dead] as const,
);
const lines = readFileSync(auditFile, "utf8").split("\n").length - 1;
const balanced =
  ledger.every(([, , done, dead]) => done + dead === accepted) &&
  (acknowledged ?? accepted) === accepted &&
  lines === accepted &&
  pushServer.delivered() + deadLetters === accepted;
console.log(`\n${table([["ledger", "accepted", "done", "dead"], ...ledger])}\n`);
console.log(
  `${lines} lines in the audit log; ${pushServer.delivered()} pushes delivered and ${deadLetters} dead letters.`,
);
console.log(balanced ? "The ledger balances." : "THE LEDGER DOES NOT BALANCE.");
if (!flags.serve) rmSync(folder, { recursive: true });
process.exitCode = balanced ? 0 : 1;
