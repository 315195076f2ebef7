// The page holds no data. Its script fetches that, and sets it as text.

const CHARTS = {
  throughput: "Messages done a second",
  latency: "p99 of queue wait and of handler time, ms",
  depth: "Lane depth",
  pressure: "Pressure, and memory level from 0 to 3",
  memory: "Memory, MB",
  restarts: "Restarts",
};

export const HTML = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Ringstage</title>
<link rel="stylesheet" href="uplot.css">
<link rel="stylesheet" href="page.css">
<script defer src="uplot.js"></script>
<script type="module" src="page.js"></script>
<header><h1>Ringstage</h1><p id="status" role="status">Connecting</p></header>
<main>
${Object.entries(CHARTS)
  .map(([id, title]) => `<section><h2>${title}</h2><div id="${id}"></div></section>`)
  .join("\n")}
<section class="wide"><h2>Actors</h2><table id="actors"></table></section>
<section class="wide"><h2 id="letters-title">Dead letters</h2><table id="letters"></table></section>
</main>
</html>
`;

export const CSS = `body { margin: 0; font: 14px system-ui, sans-serif; color: #1f2933; background: #f4f6f8 }
header { display: flex; gap: 24px; align-items: baseline; padding: 12px 20px; background: #1f2933; color: white }
h1, h2, p { margin: 0 }
h1 { font-size: 18px }
h2 { font-size: 14px; margin-bottom: 6px }
main { display: grid; grid-template-columns: repeat(auto-fill, minmax(360px, 1fr)); gap: 12px; padding: 12px 20px }
section { min-width: 0; padding: 12px; background: white; border: 1px solid #d9e0e6; border-radius: 6px }
.wide { grid-column: 1 / -1; overflow-x: auto }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }
.wide th, .wide td { padding: 3px 16px 3px 0; text-align: left; overflow-wrap: anywhere }
.wide th { color: #52606d; font-weight: normal; border-bottom: 1px solid #d9e0e6 }
.u-legend { font-size: 12px; text-align: left }
`;
