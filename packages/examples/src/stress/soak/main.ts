import { readdirSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { createSystem, type System } from "ringstage";
import {
  type Findings,
  growth,
  type Plan,
  progress,
  type Random,
  randomFrom,
  residentMiB,
} from "../scenario.js";
import echo from "./echo.js";

const ACTORS = 100;
/** Threads' heaps and malloc arenas settle slowly. The main heap, and shared memory, have tight bounds of their own. */
const MAX_GROWTH_MIB = 60;

export default async function soak({ seed, size }: Plan): Promise<Findings> {
  const random = randomFrom(seed);
  // So little that one page leaked for each actor would use it up.
  const system = createSystem({ log: false, maxSharedBytes: 96 * 2 ** 20 });
  const violations: string[] = [];
  const samples = { "Resident MiB": [] as number[], "Heap MiB": [] as number[], Handles: [] as number[] };
  for (let round = 1; round <= size; round++) {
    if (!(await cycle(system, random))) violations.push(`round ${round}: a reply or a count was wrong`);
    // Whole systems come and go too.
    await using other = createSystem();
    await (await other.spawn(echo, { thread: "main" })).ask({ text: "" });
    if (samples.Handles.length >= (round * 12) / size) continue;
    samples["Resident MiB"].push(residentMiB());
    samples["Heap MiB"].push(process.memoryUsage().heapUsed / 2 ** 20);
    samples.Handles.push(await countHandles());
    progress(`${round} of ${size} rounds`);
  }
  await system.drain();
  const limits = [MAX_GROWTH_MIB, 2, 0];
  const lines = Object.entries(samples).map(([name, values], i) => {
    if (growth(values) > limits[i]) violations.push(`${name} grew by ${growth(values).toFixed(1)}`);
    return `${name}: ${values.map(Math.round).join(" ")}`;
  });
  return { report: [`${size * ACTORS} actors spawned and stopped`, ...lines].join("\n"), violations };
}

/** The least of several looks, since a stop's last timer may have a few milliseconds to run. */
async function countHandles(): Promise<number> {
  let least = Infinity;
  for (let look = 0; look < 5; look++) {
    await setTimeout(5);
    least = Math.min(least, readdirSync("/dev/fd").length + process.getActiveResourcesInfo().length);
  }
  return least;
}

async function cycle(system: System, random: Random): Promise<boolean> {
  const refs = await Promise.all(
    Array.from({ length: ACTORS }, (_, i) =>
      system.spawn(echo, { thread: i === 0 ? "own" : random.pick(["shared", "main"] as const) }),
    ),
  );
  const topic = system.topic(refs);
  for (let i = 0; i < 20; i++) await topic.tell({ text: "x".repeat(random.below(12_000)), fail: i === 0 });
  const replies = await Promise.all(refs.map((ref) => ref.ask({ text: ref.name })));
  const stats = await Promise.all(refs.map((ref) => ref.stop()));
  await topic.close();
  const discarded = await system.deadLetters.discard();
  return discarded === ACTORS && refs.every(({ name }, i) => replies[i] === name && stats[i].done === 20);
}
