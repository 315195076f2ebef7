// Writes the tables of docs/benchmarks.md, and its chart, from a run that `pnpm bench --save` has kept.
import { readFileSync, writeFileSync } from "node:fs";
import { barChart } from "@ringstage/examples/chart";
import { GOALS, type Goal } from "./goals.js";
import { advantage, format, type Run } from "./report.js";
import { suites } from "./suites/index.js";

const MARKER = "<!-- What follows is generated. -->";
const docs = (file: string): URL => new URL(`../../docs/${file}`, import.meta.url);
const { machine, node, runs, results }: Run = JSON.parse(readFileSync(process.argv[2], "utf8"));
const nodeName = `Node ${node.split(".")[0].slice(1)}`;

const markdown = ([head, ...rows]: string[][]): string =>
  [head, head.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");

/** Our lead over the best of the goal's peers or, if it has none, our own figure. */
function scoreOf({ suite, figure = "rate", peers, goal }: Goal): { value: number; met: boolean } {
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
  const { value, met } = scoreOf(goal);
  return [
    work,
    (peers?.length ?? 0) > 1 ? `the best of ${peers?.length}` : (peers?.[0] ?? ""),
    `${format(goal.goal)}${unit}`,
    `${format(value)}${unit}${peers !== undefined && value < 1 ? ", **behind**" : ""}${met ? "" : ", missed"}`,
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
        ...Object.keys(contenders).map((contender) => format(results[name][contender][figure])),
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
  `On ${machine}, with Node ${node.slice(1)}. Each figure is the median of ${runs} runs. A lead under 1x is a loss.`,
  markdown([["Work", "Against", "Goal", nodeName], ...GOALS.map(goalRow)]),
  "![Bars of the leads in the table above](benchmarks.svg)",
  "## Every figure",
  ...figureTables(),
];
writeFileSync(docs("benchmarks.md"), `${page.join("\n\n")}\n`);

const raced = GOALS.filter(({ peers }) => peers !== undefined);
const panel = {
  title: `${nodeName}: times as fast as the best peer, on a logarithmic scale. Red is a loss`,
  ratios: true,
  bars: raced.map((goal) => ({ label: goal.work, value: scoreOf(goal).value })),
};
writeFileSync(docs("benchmarks.svg"), barChart([panel], 230));
