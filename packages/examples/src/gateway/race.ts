import { percentile } from "../figures.js";
import { Child } from "./child.js";
import { SOURCES } from "./point.js";
import type { Config } from "./serve.js";
import { Source } from "./source.js";
import { verify } from "./verify.js";

export const RACE_HEAD: string[] = [
  "",
  "points a second",
  "p95 ms",
  "heap bytes a point",
  "collections",
  "peak MB",
];

/** Sends the points as fast as the gateway acknowledges them, and returns a row of figures. */
export async function race(config: Config, points: number): Promise<number[]> {
  const child = await Child.start(config);
  const sources = Array.from({ length: SOURCES }, (_, id) => new Source(id, 2048));
  const began = performance.now();
  for (const source of sources) {
    source.measure(Math.ceil(points / SOURCES));
    source.connect(child.port);
  }
  await child.until(Promise.all(sources.map((source) => source.acknowledged())));
  const seconds = (performance.now() - began) / 1000;
  const { heapBytes, collections, peakMB } = await child.stop();
  const stored = verify(
    config.folder,
    sources.map(({ made }) => made),
  ).points;
  const p95 = percentile(
    sources.flatMap(({ delaysMs }) => delaysMs),
    0.95,
  );
  return [Math.round(stored / seconds), p95, heapBytes / stored, collections, peakMB];
}
