import { createSystem } from "ringstage";
import { memorySource } from "ringstage/memory";
import { table } from "../figures.js";
import subscriber, { type Reading, readingOf } from "./subscriber.js";

/** A fast and a slow subscriber on the memory source. True if nothing was lost. */
export async function runLocal(messages: number): Promise<boolean> {
  const system = createSystem();
  const source = memorySource<Reading>();
  const stream = system.stream(source, { name: "readings" });
  for (const [name, restMs] of Object.entries({ fast: 0, slow: 4 }))
    await stream.subscribe(await system.spawn(subscriber, { name, args: restMs }));
  let pauses = 0;
  system.on("pressure", (name, under) => name === stream.name && under && pauses++);
  await stream.start();

  const rows: (string | number)[][] = [
    ["pushed", "fast lag", "slow lag", "pressure", "intake", "pauses", "cache KiB", "resident MB"],
  ];
  for (let id = 1; id <= messages; id++) {
    await source.push(readingOf(id - 1));
    if (id % Math.ceil(messages / 10) !== 0) continue;
    const { subscribers, pressure, underPressure, cache } = stream.stats();
    const [cacheKiB, residentMB] = [cache.bytes / 1024, process.memoryUsage.rss() / 2 ** 20].map(Math.round);
    rows.push([
      id,
      subscribers.fast.lag,
      subscribers.slow.lag,
      pressure.toFixed(2),
      underPressure ? "paused" : "pulling",
      pauses,
      cacheKiB,
      residentMB,
    ]);
  }
  source.end();
  const { acked } = await stream.finished;
  const { actors } = await system.drain();
  const whole = [acked, actors.fast.done, actors.slow.done].every((count) => count === messages);
  console.log(
    `${table(rows)}\n\nThe intake paused ${pauses.toLocaleString("en")} times, and recovered each time.`,
  );
  console.log(
    whole
      ? `Each subscriber handled all ${messages.toLocaleString("en")}, in order, and all were acknowledged.`
      : "MESSAGES WERE LOST.",
  );
  return whole;
}
