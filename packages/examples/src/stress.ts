import type { ChildProcess } from "node:child_process";
import { randomInt } from "node:crypto";
import { Tinypool } from "tinypool";
import { readFlags } from "./flags.js";
import type { Findings } from "./stress/scenario.js";

interface Entry {
  readonly about: string;
  /** The flag that sets its size, with the default and the size for --short. */
  readonly size: [flag: string, usual: number, short: number];
  /** The watchdog allows this long for each unit of size, and a minute besides. */
  readonly msEach: number;
}

const SCENARIOS: Record<string, Entry> = {
  "phantom-wakeup": {
    about: "looks for a message that waits beside a sleeping thread",
    size: ["messages", 1_000_000, 100_000],
    msEach: 0.1,
  },
  kill: {
    about: "kills threads at random, and at every step of the protocols",
    size: ["kills", 2000, 200],
    msEach: 1000,
  },
  overload: {
    about: "offers ten times what the consumers can take; memory must stay flat",
    size: ["seconds", 20, 6],
    msEach: 2000,
  },
  drain: {
    about: "drains pipelines and cycles at random moments",
    size: ["rounds", 100, 15],
    msEach: 10_000,
  },
  soak: {
    about: "spawns, sends and stops; memory and handles must stay flat",
    // The resident size takes several hundred rounds to level off, and growth is judged after the first third.
    size: ["rounds", 1500, 60],
    msEach: 3000,
  },
};

const USAGE = `Usage: pnpm stress NAME [--seed N] [--short] [size]

${Object.entries(SCENARIOS)
  .map(([name, { about, size }]) => `  ${name.padEnd(16)}${about} (--${size[0]} ${size[1]})`)
  .join("\n")}
  ${"all".padEnd(16)}each of them in turn

Each runs in a child process under a watchdog, and the exit code is 1 on any violation.
The seed fixes the scenario's own choices; the timing of threads is the machine's.`;

const chosen =
  process.argv[2] === "all" || Object.hasOwn(SCENARIOS, process.argv[2] ?? "")
    ? process.argv.splice(2, 1)[0]
    : undefined;
const names = chosen === "all" ? Object.keys(SCENARIOS) : chosen === undefined ? [] : [chosen];
const sizes = Object.fromEntries(names.map((name) => [SCENARIOS[name].size[0], 0]));
const flags = readFlags(USAGE, { ...sizes, seed: randomInt(2 ** 31), short: false });
if (chosen === undefined) console.log(USAGE);

for (const name of names) {
  const {
    size: [flag, usual, short],
    msEach,
  } = SCENARIOS[name];
  const size = (flags as Record<string, unknown>)[flag] || (flags.short ? short : usual);
  const began = performance.now();
  console.log(`${name} --seed ${flags.seed} --${flag} ${size}`);
  const pool = new Tinypool({
    runtime: "child_process",
    minThreads: 1,
    maxThreads: 1,
    execArgv: ["--expose-gc"],
  });
  const { process: child } = pool.threads[0] as unknown as { process: ChildProcess };
  child.once(
    "exit",
    (code, signal) =>
      child.killed || console.error(`The scenario's process ended with ${signal ?? `code ${code}`}`),
  );
  const filename = new URL(`./stress/${name}/main.js`, import.meta.url).href;
  const watchdog = AbortSignal.timeout(60_000 + Math.ceil(Number(size) * msEach));
  const { report, violations }: Findings = await pool
    .run({ seed: flags.seed, size }, { filename, signal: watchdog })
    .catch((error) => {
      return {
        report: "",
        violations: [watchdog.aborted ? "the watchdog ended a run that hung" : String(error.stack)],
      };
    });
  await pool.destroy();
  console.log(report);
  for (const violation of violations.slice(0, 20)) console.log(`VIOLATION: ${violation}`);
  console.log(
    `${name}: ${violations.length} violations in ${((performance.now() - began) / 1000).toFixed(1)} s\n`,
  );
  if (violations.length > 0) process.exitCode = 1;
}
