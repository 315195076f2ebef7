import { parseArgs } from "node:util";
import { explore } from "./explore.js";
import { exploreMutant, mutants } from "./mutants.js";
import { scenarios } from "./scenarios.js";

const HELP = `Usage: pnpm explore [NAME ...] [--bound 1] [--death-bound 0]

Runs the real ring, queue and loop code on a few messages under every schedule, up to a bound on preemptions.
NAME is one of ${Object.keys(scenarios).join(", ")}, or mutants. With none, all run.

  --bound N         preemptions in schedules where every thread lives
  --death-bound N   preemptions in schedules where one dies, at any step, and is repaired`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    help: { type: "boolean", short: "h" },
    bound: { type: "string", default: "1" },
    "death-bound": { type: "string", default: "0" },
  },
});
const all = [...Object.keys(scenarios), "mutants"];
const bounds = [values.bound, values["death-bound"]].map(Number);
if (values.help || positionals.some((name) => !all.includes(name)) || !bounds.every(Number.isInteger)) {
  console.log(HELP);
  process.exit(values.help ? 0 : 2);
}

const progress = (schedules) => schedules % 50_000 === 0 && console.error(`  ${schedules} schedules so far`);

for (const name of positionals.length > 0 ? positionals : all) {
  for (const mutant of name === "mutants" ? Object.keys(mutants) : []) {
    const { violation, schedules } = await exploreMutant(mutant);
    console.log(
      `mutant "${mutant}": ${violation === undefined ? "SURVIVED" : `caught after ${schedules + 1} schedules, ${violation}`}`,
    );
    if (violation === undefined) process.exitCode = 1;
  }
  for (const [deaths, bound] of name === "mutants" ? [] : bounds.entries()) {
    if (deaths && scenarios[name].repair === undefined) continue;
    const { violation, schedule, schedules } = await explore(name, { bound, deaths, progress });
    const verdict =
      violation === undefined ? "no violation" : `VIOLATION: ${violation}, after the choices ${schedule}`;
    console.log(
      `${name}, ${bound} preemptions${deaths ? " and a death" : ""}: ${schedules} schedules, ${verdict}`,
    );
    if (violation !== undefined) process.exitCode = 1;
  }
}
