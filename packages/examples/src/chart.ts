export interface Panel {
  readonly title: string;
  /** A bar that is shorter than this is red. */
  readonly par?: number;
  readonly bars: readonly { readonly label: string; readonly value: number }[];
}

const [LONGEST, FIGURES, ROW] = [420, 90, 22];

function text(x: number, y: number, words: string, style = ""): string {
  return `<text x="${x}" y="${y + 15}"${style}>${words.replace(/[<&]/g, (sign) => `&#${sign.charCodeAt(0)};`)}</text>`;
}

/** Panels of horizontal bars, each on a linear scale of its own, as SVG. */
export function barChart(panels: readonly Panel[], labels = 130): string {
  const shapes: string[] = [];
  let y = 8;
  for (const { title, bars, par = 0 } of panels) {
    const scale = LONGEST / Math.max(...bars.map(({ value }) => value));
    shapes.push(text(8, y, title, ' font-weight="bold"'));
    for (const { label, value } of bars) {
      y += ROW;
      const width = Math.max(1, Math.round(value * scale));
      shapes.push(
        text(8, y, label),
        `<rect x="${labels}" y="${y + 3}" width="${width}" height="${ROW - 6}" fill="${value < par ? "#c93c3c" : "#3b6ea5"}"/>`,
      );
      shapes.push(
        text(
          labels + width + 6,
          y,
          value.toLocaleString("en", { maximumFractionDigits: value < 100 && par > 0 ? 2 : 0 }),
        ),
      );
    }
    y += ROW + 10;
  }
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${labels + LONGEST + FIGURES}" height="${y}" font-family="sans-serif" font-size="13">
<title>${panels.map(({ title }) => title).join("; ")}</title>
<rect width="100%" height="100%" fill="white"/>
${shapes.join("\n")}
</svg>
`;
}
