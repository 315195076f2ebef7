import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { benchmarksAt } from "./commit.js";
import { type Figures, percentile } from "./measure.js";
import { type Results, type Run, table } from "./report.js";
import { suites } from "./suites/index.js";

const HELP = `Usage: pnpm bench [NAME ...] [--runs 5] [--only REGEXP] [--against COMMIT] [--each] [--save FILE]

Races Ringstage against its peers. Each run of each contender has a process of its own, the contenders take
turns, every reply is checked, and the medians are printed. The start of a name, such as "service" or
"service-http", stands for all that begin with it. With no NAME, all of these run:

${Object.entries(suites)
  .map(([name, { about }]) => `  ${name.padEnd(20)}${about}`)
  .join("\n")}

  --runs N           runs of each contender
  --only REGEXP      only the contenders whose names match
  --against COMMIT   also race that commit's Ringstage, which is built once, under .tools
  --each             also print the figures of each run
  --save FILE        add the medians to a JSON file, for "pnpm bench:publish FILE", which rewrites docs/benchmarks.md`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    help: { type: "boolean", short: "h" },
    runs: { type: "string", default: "5" },
    save: { type: "string" },
    only: { type: "string", default: "" },
    against: { type: "string" },
    each: { type: "boolean" },
  },
});
const runs = Number(values.runs);
const all = Object.keys(suites);
const named = (name: string): string[] =>
  all.includes(name) ? [name] : all.filter((each) => each.startsWith(`${name}-`));
const unknown = positionals.find((name) => named(name).length === 0);
if (values.help || unknown !== undefined || !Number.isInteger(runs) || runs < 1) {
  if (!values.help)
    console.error(
      unknown ? `There is no benchmark named ${unknown}.\n` : "--runs takes a positive integer.\n",
    );
  console.log(HELP);
  process.exit(values.help ? 0 : 2);
}

const earlier = values.against && benchmarksAt(values.against);

/** A contender, and the copy of the benchmarks that it runs from. */
interface Entry {
  readonly label: string;
  readonly contender: string;
  readonly folder: string;
  readonly samples: Figures[];
}

function entriesOf(suite: string): Entry[] {
  return Object.keys(suites[suite].contenders)
    .filter((contender) => new RegExp(values.only).test(contender))
    .flatMap((contender) => {
      const today = { label: contender, contender, folder: import.meta.dirname, samples: [] };
      if (!earlier || !contender.startsWith("ringstage")) return today;
      return [today, { label: `${contender} at ${values.against}`, contender, folder: earlier, samples: [] }];
    });
}

function medians(samples: Figures[]): Figures {
  const median = (figure: string): number =>
    percentile(
      samples.map((sample) => sample[figure]),
      0.5,
    );
  return Object.fromEntries(Object.keys(samples[0]).map((figure) => [figure, median(figure)]));
}

function race(suite: string): Results {
  const entries = entriesOf(suite);
  const resultsBy = (pick: (samples: Figures[]) => Figures): Results =>
    Object.fromEntries(entries.map(({ label, samples }) => [label, pick(samples)]));
  for (let run = 0; run < runs; run++) {
    for (const { contender, folder, samples } of entries) {
      const args = [join(folder, "contender.js"), suite, contender];
      samples.push(JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8", timeout: 120_000 })));
      process.stderr.write(".");
    }
    if (values.each)
      console.log(
        `\n${table(
          `run ${run + 1}`,
          suites[suite],
          resultsBy((samples) => samples[run]),
        )}`,
      );
  }
  process.stderr.write("\n");
  return resultsBy(medians);
}

const saved: Run["results"] =
  values.save !== undefined && existsSync(values.save)
    ? JSON.parse(readFileSync(values.save, "utf8")).results
    : {};
const run: Run = {
  node: process.version,
  machine: `${cpus().length} x ${cpus()[0].model}`,
  runs,
  results: saved,
};
console.log(`Node ${run.node}, ${run.machine}, medians of ${runs}\n`);
for (const name of positionals.length > 0 ? positionals.flatMap(named) : all) {
  run.results[name] = race(name);
  console.log(`${table(name, suites[name], run.results[name])}\n`);
  if (values.save !== undefined) writeFileSync(values.save, JSON.stringify(run));
}
