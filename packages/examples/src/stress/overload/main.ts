import { setTimeout } from "node:timers/promises";
import { createSystem } from "ringstage";
import { table } from "../../figures.js";
import {
  type Findings,
  growth,
  type Plan,
  progress,
  randomFrom,
  residentMiB,
  sharedInts,
} from "../scenario.js";
import slow, { PER_SECOND } from "./slow.js";

const MAX_GROWTH_MIB = 20;

/** How each producer deals with a full mailbox. The careless one never awaits its tells. */
const PRODUCERS = [
  ["sheds", "wait"],
  ["careless", "wait"],
  ["drop-incoming", "drop-incoming"],
  ["drop-oldest", "drop-oldest"],
] as const;

export default async function overload({ seed, size: seconds }: Plan): Promise<Findings> {
  const random = randomFrom(seed);
  // Waiting sends may take a quarter of the limit, and the run is to reach that early.
  const system = createSystem({ log: { level: "error" }, memory: { limitBytes: 256 * 2 ** 20 } });
  const producers = await Promise.all(
    PRODUCERS.map(async ([name, overflow]) => {
      const handled = sharedInts(1);
      return {
        name,
        handled,
        refused: 0,
        ref: await system.spawn(slow, { name, args: handled, mailbox: { overflow } }),
      };
    }),
  );
  const violations: string[] = [];
  const samples: number[] = [];
  const start = performance.now();
  let offered = 0;
  for (let elapsed = 0; elapsed < seconds; elapsed = (performance.now() - start) / 1000) {
    for (const due = Math.min(offered + 2000, elapsed * PER_SECOND * 10); offered < due; offered++) {
      // Of like sizes: at the limit on waiting bytes, small ones would slowly take the places of large ones.
      const message = "x".repeat(3000 + random.below(50));
      for (const producer of producers) {
        if (producer.name !== "careless")
          producer.refused += Number(producer.ref.tryTell(message) === "full");
        else
          producer.ref
            .tell(message)
            .catch(({ code }) => (code === "ERR_OVERLOADED" ? producer.refused++ : violations.push(code)));
      }
    }
    if (samples.length < (elapsed * 12) / seconds) samples.push(residentMiB());
    progress(`${Math.round(elapsed)} of ${seconds} s, ${Math.round(samples[samples.length - 1])} MiB`);
    await setTimeout(1);
  }
  const { actors } = await system.drain({ timeoutMs: 60_000 });

  const rows = producers.map(({ name, handled, refused }) => {
    if (handled[0] + actors[name].dropped + refused !== offered)
      violations.push(`${name}: some messages are unaccounted for`);
    return [name, offered, handled[0], actors[name].dropped, refused];
  });
  if (growth(samples) > MAX_GROWTH_MIB) violations.push(`memory grew by ${Math.round(growth(samples))} MiB`);
  const memory = `Resident MiB: ${samples.map(Math.round).join(" ")}`;
  const rate = `Offered ${(offered / seconds / PER_SECOND).toFixed(1)} times what each consumer can take.`;
  return {
    report: `${table([["", "offered", "handled", "dropped", "refused"], ...rows])}\n${rate}\n${memory}`,
    violations,
  };
}
