import { deepStrictEqual } from "node:assert";
import { execFileSync, spawn } from "node:child_process";
import { availableParallelism } from "node:os";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { createSystem, lazyActor } from "ringstage";
import { type Call, callers, tunedPiscina } from "../callers.js";
import {
  CROWDED_WARM_UP_MS,
  check,
  each,
  type Figures,
  latency,
  percentile,
  RATE,
  rate,
  type Suite,
  workerFile,
} from "../measure.js";
import { mark, type Payloads, payloads } from "../payloads.js";
import crunch from "../workers/crunch.js";

export async function throughput(call: Call, { values, inFlight }: Payloads): Promise<Figures> {
  for (const value of values.slice(0, 12)) deepStrictEqual(await call(value), value);
  const marks = values.map(mark);
  return rate((count) => {
    let next = 0;
    const caller = async (): Promise<void> => {
      while (next < count) {
        const i = next++ % values.length;
        check(mark(await call(values[i])), marks[i], "reply");
      }
    };
    return Promise.all(Array.from({ length: inFlight }, caller));
  }, inFlight);
}

export function ask(payload: keyof typeof payloads, about: string): Suite {
  return {
    about,
    figures: RATE,
    contenders: each(callers, async (open) => throughput(await open(), payloads[payload]())),
  };
}

async function oneAtATime(open: () => Promise<Call>, busyProcesses: number): Promise<Figures> {
  const call = await open();
  const { values } = payloads.order();
  const spinning = "for (const end = Date.now() + 10_000; Date.now() < end; );";
  const busy = Array.from({ length: busyProcesses }, () =>
    spawn(process.execPath, ["-e", spinning], { stdio: "ignore" }),
  );
  const figures = await latency(
    async (i) => check(mark(await call(values[i % values.length])), i % values.length, "reply"),
    busyProcesses > 0 ? CROWDED_WARM_UP_MS : undefined,
  );
  for (const child of busy) child.kill();
  return figures;
}

const only = (...names: string[]): typeof callers =>
  Object.fromEntries(names.map((name) => [name, callers[name]]));

export function roundTrip(busyProcesses: number, about: string): Suite {
  return {
    about,
    figures: { p50: { unit: "µs", more: false }, p99: { unit: "µs", more: false } },
    contenders: each(only("ringstage", "piscina", "MessagePort"), (open) => oneAtATime(open, busyProcesses)),
  };
}

const crunchers: typeof callers = {
  async ringstage() {
    const ref = await createSystem().spawn(lazyActor(workerFile("crunch-actor")), {
      workers: availableParallelism(),
    });
    return (seed) => ref.ask(seed);
  },
  async piscina() {
    const pool = await tunedPiscina("crunch", availableParallelism(), 4);
    return (seed) => pool.run(seed);
  },
};

export const cpu: Suite = {
  about: "jobs of about 1 ms, on every core",
  figures: RATE,
  contenders: each(crunchers, async (open) => {
    const call = await open();
    const answer = crunch(1);
    return rate(
      (count) =>
        Promise.all(Array.from({ length: count }, async () => check(await call(1), answer, "reply"))),
      256,
    );
  }),
};

export const start: Suite = {
  about: "from importing the library to the first reply",
  figures: { time: { unit: "ms", more: false } },
  contenders: each({ ringstage: "ringstage", piscina: "piscina" }, async (name) => {
    const once = (): number =>
      Number(
        execFileSync(process.execPath, [fileURLToPath(workerFile("first-reply")), name], {
          encoding: "utf8",
        }),
      );
    return { time: percentile([once(), once(), once()], 0.5) };
  }),
};

export const idle: Suite = {
  about: "CPU used in the 2 s that begin 1 s after the last call",
  figures: { cpu: { unit: "% of a core", more: false } },
  contenders: each(only("ringstage", "piscina"), async (open) => {
    const call = await open();
    for (let i = 0; i < 1000; i++) check(await call(i), i, "reply");
    await setTimeout(1000);
    const before = process.cpuUsage();
    await setTimeout(2000);
    const { user, system } = process.cpuUsage(before);
    return { cpu: (user + system) / 20_000 };
  }),
};
