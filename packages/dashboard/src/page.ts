// The dashboard's script, which runs in the browser. Whatever comes from the system is set as text.
import type { SystemStats } from "@ringstage/runtime";
import type UPlot from "uplot";

declare const uPlot: typeof UPlot;

type Reading = SystemStats & { at: number };
type Point = [series: string, value: number | undefined];

const POLL_MS = 1000;
const POINTS = 180;
const COLOURS = ["#2f6fb0", "#e07b12", "#2e9a5b", "#c93c3c", "#8659b5", "#8a5a44", "#d05fa8", "#5f6b76"];
const LEVEL_COLOURS = { ok: "", yellow: "#8a7400", orange: "#b85c00", red: "#b3261e" };

const byId = (id: string): HTMLElement => document.getElementById(id) as HTMLElement;
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const figure = (value: number | null | undefined): string =>
  value === undefined || value === null ? "–" : compact.format(value);

/** Plots the series that have gone highest, as many as there are colours. */
class Chart {
  readonly #times: number[] = [];
  readonly #series = new Map<string, (number | null)[]>();
  #shown: string[] = [];
  #plot: UPlot | undefined;

  constructor(
    readonly element: HTMLElement,
    readonly read: (now: Reading, before: Reading) => Point[],
  ) {}

  add(now: Reading, before: Reading): void {
    const points = new Map(this.read(now, before));
    for (const name of points.keys())
      if (!this.#series.has(name)) this.#series.set(name, Array(this.#times.length).fill(null));
    this.#times.push(now.at / 1000);
    for (const [name, values] of this.#series) values.push(points.get(name) ?? null);
    if (this.#times.length > POINTS)
      for (const values of [this.#times, ...this.#series.values()]) values.shift();
    for (const [name, values] of this.#series)
      if (values.every((value) => value === null)) this.#series.delete(name);
    this.#draw();
  }

  #draw(): void {
    const peaks = [...this.#series].map(([name, values]) => ({
      name,
      peak: Math.max(...values.map(Number)),
    }));
    const names = peaks
      .sort((a, b) => b.peak - a.peak)
      .slice(0, COLOURS.length)
      .map(({ name }) => name)
      .sort();
    const data = [this.#times, ...names.map((name) => this.#series.get(name))] as UPlot.AlignedData;
    const width = this.element.clientWidth;
    if (this.#plot?.width === width && names.join("\0") === this.#shown.join("\0")) {
      this.#plot.setData(data);
      return;
    }
    this.#shown = names;
    this.#plot?.destroy();
    const options: UPlot.Options = {
      width,
      height: 150,
      legend: { live: false },
      scales: { y: { range: (_, __, max) => [0, max * 1.1 || 1] } },
      axes: [
        {
          size: 24,
          space: 80,
          values: (_, ticks) => ticks.map((tick) => new Date(tick * 1000).toLocaleTimeString("en-GB")),
        },
        { values: (_, ticks) => ticks.map(figure) },
      ],
      series: [
        {},
        ...names.map((label, i) => ({ label, stroke: COLOURS[i], width: 2, points: { show: false } })),
      ],
    };
    this.#plot = new uPlot(options, data, this.element);
  }
}

const actorsOf = ({ actors }: Reading) => Object.entries(actors);

function rateOf(name: string, now: Reading, before: Reading): number {
  const earlier = Object.hasOwn(before.actors, name) ? before.actors[name].done : 0;
  return Math.max(0, ((now.actors[name].done - earlier) * 1000) / (now.at - before.at));
}

const READERS: Record<string, Chart["read"]> = {
  throughput: (now, before) => actorsOf(now).map(([name]) => [name, rateOf(name, now, before)]),
  latency: (now) =>
    actorsOf(now).flatMap(([name, { queueWaitMs, handlerMs }]): Point[] => [
      [`${name} wait`, queueWaitMs?.p99],
      [`${name} handler`, handlerMs?.p99],
    ]),
  depth: (now) =>
    actorsOf(now).flatMap(([name, { lanes }]) =>
      Object.entries(lanes).map(
        ([lane, { queued }]): Point => [lane === "default" ? name : `${name} / ${lane}`, queued],
      ),
    ),
  pressure: (now) => [
    ["memory level", Object.keys(LEVEL_COLOURS).indexOf(now.memory.level)],
    ...actorsOf(now).map(([name, { underPressure }]): Point => [name, Number(underPressure)]),
    ...Object.entries(now.streams).map(([name, { pressure }]): Point => [`stream ${name}`, pressure]),
  ],
  memory: ({ memory, buffers }) => [
    ["resident", memory.usedBytes / 2 ** 20],
    ["rented", buffers.bytes / 2 ** 20],
  ],
  restarts: (now) => actorsOf(now).map(([name, { restarts }]) => [name, restarts]),
};

function fillTable(id: string, head: string[], rows: string[][]): void {
  const row = (tag: string, cells: string[]): HTMLElement => {
    const element = document.createElement("tr");
    element.append(
      ...cells.map((textContent) => Object.assign(document.createElement(tag), { textContent })),
    );
    return element;
  };
  byId(id).replaceChildren(row("th", head), ...rows.map((cells) => row("td", cells)));
}

function show(now: Reading, before: Reading): void {
  const { memory, threads, deadLetters } = now;
  const share = Math.round((memory.usedBytes / memory.limitBytes) * 100);
  byId("status").textContent =
    `${actorsOf(now).length} actors on ${threads.length} threads. Memory is ${memory.level}, at ${share}% of its limit.`;
  (byId("status").parentElement as HTMLElement).style.background = LEVEL_COLOURS[memory.level];
  const busiest = actorsOf(now)
    .sort(([a, first], [b, second]) => second.queued - first.queued || a.localeCompare(b))
    .slice(0, 50);
  const rows = busiest.map(([name, actor]) => {
    const { state, workers, queued, queueWaitMs, handlerMs, dead, restarts } = actor;
    const figures = [
      workers,
      rateOf(name, now, before),
      queued,
      queueWaitMs?.p99,
      handlerMs?.p99,
      dead,
      restarts,
    ];
    return [name, actor.underPressure ? `${state}, under pressure` : state, ...figures.map(figure)];
  });
  const timings = ["wait p99, ms", "handler p99, ms"];
  fillTable(
    "actors",
    ["name", "state", "workers", "done a second", "queued", ...timings, "dead", "restarts"],
    rows,
  );
  byId("letters-title").textContent = `Dead letters: ${deadLetters.size}`;
  const letters = deadLetters.latest.map(({ at, actor, reason, attempts, error = "" }) => {
    return [new Date(at).toLocaleString("en-GB"), actor, reason, `${attempts}`, error];
  });
  fillTable("letters", ["time", "actor", "reason", "attempts", "error"], letters);
}

const charts = Object.entries(READERS).map(([id, read]) => new Chart(byId(id), read));
for (let before: Reading | undefined; ; await new Promise((resolve) => setTimeout(resolve, POLL_MS))) {
  const now: Reading | undefined = await fetch("stats.json")
    .then((response) => response.json())
    .catch(() => undefined);
  if (now === undefined) byId("status").textContent = "The process is not answering.";
  else if (before !== undefined && now.at > before.at) {
    for (const chart of charts) chart.add(now, before);
    show(now, before);
  }
  before = now;
}
