export interface Panel {
  readonly title: string;
  /** The values are ratios. Their bars go right from 1, or left and red, on a logarithmic scale. */
  readonly ratios?: boolean;
  readonly bars: readonly { readonly label: string; readonly value: number }[];
}

const [LONGEST, FIGURES, ROW] = [420, 90, 22];

function text(x: number, y: number, words: string, style = ""): string {
  return `<text x="${x}" y="${y + 15}"${style}>${words.replace(/[<&]/g, (sign) => `&#${sign.charCodeAt(0)};`)}</text>`;
}

/** Panels of horizontal bars, as SVG. Each has a scale of its own, except that those of ratios share one. */
export function barChart(panels: readonly Panel[], labels = 130): string {
  const lengthsOf = ({ bars, ratios }: Panel): number[] =>
    bars.map(({ value }) => (ratios ? Math.log(value) : value));
  const shapes: string[] = [];
  let y = 8;
  for (const panel of panels) {
    const alike = (panel.ratios ? panels.filter(({ ratios }) => ratios) : [panel]).flatMap(lengthsOf);
    const least = Math.min(0, ...alike);
    const scale = LONGEST / (Math.max(0, ...alike) - least);
    const origin = labels + Math.round(-least * scale);
    shapes.push(text(8, y, panel.title, ' font-weight="bold"'));
    for (const [i, length] of lengthsOf(panel).entries()) {
      y += ROW;
      const { label, value } = panel.bars[i];
      const width = Math.max(1, Math.round(Math.abs(length) * scale));
      const x = length < 0 ? origin - width : origin;
      const figure = panel.ratios
        ? `${Number(value.toPrecision(3))}x`
        : Math.round(value).toLocaleString("en");
      shapes.push(
        text(8, y, label),
        `<rect x="${x}" y="${y + 3}" width="${width}" height="${ROW - 6}" fill="${length < 0 ? "#c93c3c" : "#3b6ea5"}"/>`,
        text(x + width + 6, y, figure),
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
