import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { type Figures, percentile } from "./measure.js";
import { type Results, type Run, table } from "./report.js";
import { suites } from "./suites/index.js";

const HELP = `Usage: pnpm bench [NAME ...] [--runs 5] [--only REGEXP] [--save FILE]

Races Ringstage against its peers. Each run of each contender has a process of its own, the contenders take
turns, every reply is checked, and the medians are printed. With no NAME, all of these run:

${Object.entries(suites)
  .map(([name, { about }]) => `  ${name.padEnd(17)}${about}`)
  .join("\n")}

  --runs N        runs of each contender
  --only REGEXP   only the contenders whose names match
  --save FILE     also keep the medians as JSON, for "pnpm bench:publish FILE", which rewrites docs/benchmarks.md`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    help: { type: "boolean", short: "h" },
    runs: { type: "string", default: "5" },
    save: { type: "string" },
    only: { type: "string", default: "" },
  },
});
const runs = Number(values.runs);
const unknown = positionals.find((name) => !Object.hasOwn(suites, name));
if (values.help || unknown !== undefined || !Number.isInteger(runs) || runs < 1) {
  if (!values.help)
    console.error(
      unknown ? `There is no benchmark named ${unknown}.\n` : "--runs takes a positive integer.\n",
    );
  console.log(HELP);
  process.exit(values.help ? 0 : 2);
}

function runOnce(suite: string, contender: string): Figures {
  const script = fileURLToPath(new URL("./contender.js", import.meta.url));
  return JSON.parse(
    execFileSync(process.execPath, [script, suite, contender], { encoding: "utf8", timeout: 120_000 }),
  );
}

function race(name: string): Results {
  const contenders = Object.keys(suites[name].contenders).filter((contender) =>
    new RegExp(values.only).test(contender),
  );
  const samples = contenders.map((): Figures[] => []);
  process.stderr.write(`${name} `);
  for (let run = 0; run < runs; run++) {
    for (const [i, contender] of contenders.entries()) {
      samples[i].push(runOnce(name, contender));
      process.stderr.write(".");
    }
  }
  process.stderr.write("\n");
  const medians = (all: Figures[]): Figures =>
    Object.fromEntries(
      Object.keys(all[0]).map((figure) => [
        figure,
        percentile(
          all.map((one) => one[figure]),
          0.5,
        ),
      ]),
    );
  return Object.fromEntries(contenders.map((contender, i) => [contender, medians(samples[i])]));
}

const run: Run = {
  node: process.version,
  machine: `${cpus().length} x ${cpus()[0].model}`,
  runs,
  results: {},
};
console.log(`Node ${run.node}, ${run.machine}, medians of ${runs}\n`);
for (const name of positionals.length > 0 ? positionals : Object.keys(suites)) {
  run.results[name] = race(name);
  console.log(`${table(name, suites[name], run.results[name])}\n`);
  if (values.save !== undefined) writeFileSync(values.save, JSON.stringify(run));
}
