// Writes the tables of docs/benchmarks.md, and its chart, from a run that `pnpm bench --save` has kept.
import { readFileSync, writeFileSync } from "node:fs";
import { barChart } from "@ringstage/examples/chart";
import { advantage, format, type Run, transpose } from "./report.js";
import { suites } from "./suites/index.js";

const MARKER = "<!-- What follows is generated. -->";
const docs = (file: string): URL => new URL(`../../docs/${file}`, import.meta.url);
const { machine, node, runs, results }: Run = JSON.parse(readFileSync(process.argv[2], "utf8"));

const markdown = ([head, ...rows]: string[][]): string =>
  [head, head.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");

const peersOf = (suite: string): string[] =>
  Object.keys(suites[suite].contenders).filter((name) => !name.startsWith("ringstage"));

function leadOver(suite: string, figure: string, peer: string): number {
  const [ours] = Object.values(results[suite]);
  return advantage(ours[figure], results[suite][peer][figure], suites[suite].figures[figure].more);
}

const showLead = (lead: number): string => (lead < 1 ? `**${lead.toFixed(2)}x**` : `${lead.toFixed(2)}x`);

/** Each peer's figure has our lead over it beside it. */
function cellsOf(suite: string, figure: string): string[] {
  const { contenders, hasPeers = true } = suites[suite];
  return Object.keys(contenders).map((name) => {
    const value = format(results[suite][name][figure]);
    return hasPeers && peersOf(suite).includes(name)
      ? `${value} (${showLead(leadOver(suite, figure, name))})`
      : value;
  });
}

/** Suites that have the same contenders and the same one or two figures share a table. */
function figureTables(): string[] {
  const keyOf = (name: string): string => {
    const { contenders, figures } = suites[name];
    return Object.keys(figures).length > 2 ? name : JSON.stringify([Object.keys(contenders), figures]);
  };
  return [...Map.groupBy(Object.keys(suites), keyOf).values()].map((names) => {
    const { contenders, figures, about } = suites[names[0]];
    const rows = names.flatMap((name) =>
      Object.entries(figures).map(([figure, { unit }]) => [
        `${names.length > 1 ? `${suites[name].about}: ` : ""}${Object.keys(figures).length > 1 ? `${figure}, ` : ""}${unit}`,
        ...cellsOf(name, figure),
      ]),
    );
    const table = [["", ...Object.keys(contenders)], ...rows];
    const title = `\`${names.join("`, `")}\`${names.length > 1 ? "" : `: ${about}`}`;
    return `${title}\n\n${markdown(table[0].length > 7 ? transpose(table) : table)}`;
  });
}

/** For each suite's first figure, our lead over whichever peer does best. Work done inline is no pool. */
const bars = Object.entries(suites).flatMap(([name, { figures, hasPeers = true }]) => {
  const [figure] = Object.keys(figures);
  const peers = hasPeers ? peersOf(name).filter((peer) => peer !== "inline") : [];
  return peers.length === 0
    ? []
    : { label: name, value: Math.min(...peers.map((peer) => leadOver(name, figure, peer))) };
});
const title =
  "Times as fast as the best peer, in each suite's first row, on a logarithmic scale. Red is a loss";
writeFileSync(docs("benchmarks.svg"), barChart([{ title, ratios: true, bars }], 150));

const page = [
  `${readFileSync(docs("benchmarks.md"), "utf8").split(MARKER)[0]}${MARKER}`,
  "## Figures",
  `These are from ${machine}, with Node ${node.slice(1)}. Each is the median of ${runs} runs. Beside each peer's figure is ` +
    "Ringstage's lead over it. A lead under 1x is a loss, and is in bold.",
  "![Bars of the lead over the best peer in each suite](benchmarks.svg)",
  ...figureTables(),
];
writeFileSync(docs("benchmarks.md"), `${page.join("\n\n")}\n`);
