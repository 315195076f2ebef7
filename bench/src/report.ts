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

export function transpose(grid: string[][]): string[][] {
  return grid[0].map((_, column) => grid.map((row) => row[column]));
}

export function table(name: string, suite: Suite, results: Results): string {
  const [ours] = Object.values(results);
  const figures = Object.entries(suite.figures);
  const cells = Object.entries(results).map(([contender, theirs], i) => [
    contender,
    ...figures.map(([figure, { more }]) =>
      i === 0
        ? format(theirs[figure])
        : `${format(theirs[figure])} (${format(advantage(ours[figure], theirs[figure], more))}x)`,
    ),
  ]);
  const grid = [["(our lead)", ...figures.map(([figure, { unit }]) => `${figure}, ${unit}`)], ...cells];
  const [head, ...rows] = figures.length > 3 ? transpose(grid) : grid;
  const widths = head.map((_, column) => Math.max(...[head, ...rows].map((row) => row[column].length)));
  const line = (row: string[]): string =>
    row.map((cell, i) => (i === 0 ? cell.padEnd(widths[i]) : cell.padStart(widths[i]))).join("  ");
  return [`${name}: ${suite.about}`, ...[head, ...rows].map((row) => `  ${line(row)}`.trimEnd())].join("\n");
}
