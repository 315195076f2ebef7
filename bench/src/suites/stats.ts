import { setImmediate } from "node:timers/promises";
import { createSystem, lazyActor } from "ringstage";
import { check, percentile, type Suite, workerFile } from "../measure.js";

const ACTORS = 2000;

export const stats: Suite = {
  about: "system.stats() with 2,000 actors",
  figures: {
    "all busy": { unit: "ms", more: false },
    "1% busy": { unit: "ms", more: false },
  },
  contenders: {
    async ringstage() {
      const system = createSystem();
      const echo = lazyActor(workerFile("echo-actor"));
      const refs = await Promise.all(
        Array.from({ length: ACTORS }, () => system.spawn(echo, { thread: "shared" })),
      );
      /** Before each reading, that many of the actors handle a message. */
      async function time(busy: number): Promise<number> {
        const times: number[] = [];
        for (let round = 0; round < 15; round++) {
          await Promise.all(refs.slice(0, busy).map((ref) => ref.ask(round)));
          await setImmediate();
          const began = performance.now();
          const { actors } = system.stats();
          times.push(performance.now() - began);
          check(actors[refs[0].name].done, refs[0].stats().done, "done");
        }
        return percentile(times, 0.5);
      }
      return { "all busy": await time(ACTORS), "1% busy": await time(ACTORS / 100) };
    },
  },
};
