// Writes the tables of docs/benchmarks.md, and its chart, from runs that `pnpm bench --save` has kept.
import { readFileSync, writeFileSync } from "node:fs";
import { barChart } from "@ringstage/examples/chart";
import { GOALS, type Goal } from "./goals.js";
import { advantage, format, type Run } from "./report.js";
import { suites } from "./suites/index.js";

const MARKER = "<!-- What follows is generated. -->";
const docs = (file: string): URL => new URL(`../../docs/${file}`, import.meta.url);
const runs: Run[] = process.argv.slice(2).map((file) => JSON.parse(readFileSync(file, "utf8")));
const nodes = runs.map(({ node }) => `Node ${node.split(".")[0].slice(1)}`);

const markdown = ([head, ...rows]: string[][]): string =>
  [head, head.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");

/** Our lead over the best of the goal's peers or, if it has none, our own figure. */
function scoreOf(
  { suite, figure = "rate", peers, goal }: Goal,
  { results }: Run,
): { value: number; met: boolean } {
  const { more } = suites[suite].figures[figure];
  const ours = Object.values(results[suite])[0][figure];
  const value =
    peers === undefined
      ? ours
      : Math.min(...peers.map((peer) => advantage(ours, results[suite][peer][figure], more)));
  return { value, met: peers === undefined && !more ? value <= goal : value >= goal };
}

function goalRow(goal: Goal): string[] {
  const { work, suite, figure = "rate", peers } = goal;
  const unit = peers === undefined ? ` ${suites[suite].figures[figure].unit}`.replace(" %", "%") : "x";
  const cells = runs.map((run) => {
    const { value, met } = scoreOf(goal, run);
    return `${format(value)}${unit}${peers !== undefined && value < 1 ? ", **behind**" : ""}${met ? "" : ", missed"}`;
  });
  return [
    work,
    (peers?.length ?? 0) > 1 ? `the best of ${peers?.length}` : (peers?.[0] ?? ""),
    `${format(goal.goal)}${unit}`,
    ...cells,
  ];
}

/** Suites that have the same contenders and figures share a table. */
function figureTables(): string[] {
  const groups = new Map<string, string[]>();
  for (const [name, { contenders, figures }] of Object.entries(suites)) {
    const key = JSON.stringify([Object.keys(contenders), figures]);
    groups.set(key, [...(groups.get(key) ?? []), name]);
  }
  return [...groups.values()].map((names) => {
    const { contenders, figures } = suites[names[0]];
    const rows = names.flatMap((name) =>
      Object.entries(figures).map(([figure, { unit }]) => [
        `${names.length > 1 ? `${suites[name].about}: ` : ""}${Object.keys(figures).length > 1 ? `${figure}, ` : ""}${unit}`,
        ...Object.keys(contenders).map((contender) =>
          runs.map(({ results }) => format(results[name][contender][figure])).join(" / "),
        ),
      ]),
    );
    const table = [["", ...Object.keys(contenders)], ...rows];
    const upright =
      table[0].length > 7 ? table[0].map((_, column) => table.map((row) => row[column])) : table;
    return `\`${names.join("`, `")}\`${names.length > 1 ? "" : `: ${suites[names[0]].about}`}\n\n${markdown(upright)}`;
  });
}

const page = [
  `${readFileSync(docs("benchmarks.md"), "utf8").split(MARKER)[0]}${MARKER}`,
  "## Against the goals",
  `On ${runs[0].machine}, with Node ${runs.map(({ node }) => node.slice(1)).join(" and ")}. Each figure is the median of ${runs[0].runs} runs. A lead under 1x is a loss.`,
  markdown([["Work", "Against", "Goal", ...nodes], ...GOALS.map(goalRow)]),
  "![Bars of the leads in the table above](benchmarks.svg)",
  "## Every figure",
  ...(nodes.length > 1 ? [`Each cell has ${nodes.join(" / ")}.`] : []),
  ...figureTables(),
];
writeFileSync(docs("benchmarks.md"), `${page.join("\n\n")}\n`);

const raced = GOALS.filter(({ peers }) => peers !== undefined);
const panels = runs.map((run, i) => ({
  title: `${nodes[i]}: times as fast as the best peer, on a logarithmic scale. Red is a loss`,
  ratios: true,
  bars: raced.map((goal) => ({ label: goal.work, value: scoreOf(goal, run).value })),
}));
writeFileSync(docs("benchmarks.svg"), barChart(panels, 230));
