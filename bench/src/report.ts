import type { Figures, Suite } from "./measure.js";

/** Each contender's medians. */
export type Results = Record<string, Figures>;

/** What `--save` writes. */
export interface Run {
  readonly node: string;
  readonly machine: string;
  readonly runs: number;
  readonly results: Record<string, Results>;
}

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

export function format(value: number): string {
  return compact.format(value).replace("K", "k");
}

/** How many times better than `theirs` our figure is. Below 1, we lose. */
export function advantage(ours: number, theirs: number, more: boolean): number {
  return more ? ours / theirs : theirs / ours;
}

export function table(name: string, suite: Suite, results: Results): string {
  const [ours] = Object.values(results);
  const figures = Object.entries(suite.figures);
  const rows = Object.entries(results).map(([contender, theirs], i) => [
    contender,
    ...figures.flatMap(([figure, { more }]) => [
      format(theirs[figure]),
      i === 0 ? "" : `${format(advantage(ours[figure], theirs[figure], more))}x`,
    ]),
  ]);
  const head = ["", ...figures.flatMap(([figure, { unit }]) => [`${figure}, ${unit}`, "our lead"])];
  const widths = head.map((_, column) => Math.max(...[head, ...rows].map((row) => row[column].length)));
  const line = (row: string[]): string =>
    row.map((cell, i) => (i === 0 ? cell.padEnd(widths[i]) : cell.padStart(widths[i]))).join("  ");
  return [`${name}: ${suite.about}`, ...[head, ...rows].map((row) => `  ${line(row)}`.trimEnd())].join("\n");
}
