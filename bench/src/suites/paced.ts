import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { check, each, type Figures, percentile, type Suite, workerFile } from "../measure.js";
import { pageRequest, pools, type Render, warmUp } from "../pools.js";
import { endOfPage } from "../workers/render.js";

/** Calls a second. The fastest comes first, and warms the code up for the rest. */
const RATES = [
  { perSecond: 10_000, warmUpMs: 3000, measureMs: 1000 },
  { perSecond: 1000, warmUpMs: 300, measureMs: 1000 },
  { perSecond: 200, warmUpMs: 300, measureMs: 2000 },
];

/** The CPU figure is that of the median window, since V8 collects each thread's heap once, some seconds after it starts. */
const WINDOWS = 5;

const nameOf = (perSecond: number, figure: string): string =>
  `${perSecond.toLocaleString("en")} a second, ${figure}`;

/** Makes a call for each byte from the pacer. The CPU is the whole process's, and so includes reading that byte. */
async function pace(
  render: Render,
  { perSecond, warmUpMs, measureMs }: (typeof RATES)[number],
): Promise<Figures> {
  const [skipped, count] = [warmUpMs, measureMs].map((ms) => (ms * perSecond) / 1000);
  const perWindow = count / WINDOWS;
  const times: number[] = [];
  const finished = Promise.withResolvers<void>();
  const cpuAtEdges: number[] = [];
  let next = 0;
  async function call(id: number): Promise<void> {
    if (id >= skipped && (id - skipped) % perWindow === 0) {
      const { user, system } = process.cpuUsage();
      cpuAtEdges.push(user + system);
    }
    const began = performance.now();
    const page = (await render(pageRequest(id))) as string;
    if (id >= skipped && times.push((performance.now() - began) * 1000) > count) finished.resolve();
    check(page.endsWith(endOfPage(id)), true, "reply");
  }
  const pacer = spawn(process.execPath, [
    fileURLToPath(workerFile("pacer")),
    `${perSecond}`,
    `${skipped + count + 1}`,
  ]);
  pacer.stdout.on("data", ({ length }: Buffer) => {
    for (let i = 0; i < length; i++) call(next++);
  });
  await Promise.all([finished.promise, once(pacer, "exit")]);
  const cpuByWindow = cpuAtEdges.slice(1).map((cpu, i) => cpu - cpuAtEdges[i]);
  return {
    [nameOf(perSecond, "CPU")]: percentile(cpuByWindow, 0.5) / perWindow,
    [nameOf(perSecond, "p50")]: percentile(times, 0.5),
    [nameOf(perSecond, "p99")]: percentile(times, 0.99),
  };
}

function paced(workers: number): Suite {
  const names = RATES.flatMap(({ perSecond }) =>
    ["CPU", "p50", "p99"].map((figure) => nameOf(perSecond, figure)),
  );
  return {
    about: `evenly spaced calls to ${workers} worker${workers > 1 ? "s" : ""}`,
    figures: Object.fromEntries(names.map((name) => [name, { unit: "µs", more: false }])),
    contenders: each(pools, async (open) => {
      const render = await open(workers);
      await warmUp(render, workers);
      const figures: Figures = {};
      for (const rate of RATES) Object.assign(figures, await pace(render, rate));
      return figures;
    }),
  };
}

export const paces: Record<string, Suite> = {
  "paced-1": paced(1),
  "paced-8": paced(8),
  "paced-32": paced(32),
};
