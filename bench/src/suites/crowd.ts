import { createSystem, lazyActor, type Ref } from "ringstage";
import { check, type Figures, type Suite, workerFile } from "../measure.js";

const ACTORS = 10_000;

export const crowd: Suite = {
  about: "10,000 actors on shared threads, and two among them that are busy",
  figures: {
    size: { unit: "KiB each", more: false },
    kept: { unit: "% of the pair's rate", more: true },
    more: { unit: "KiB each", more: false },
  },
  contenders: {
    async ringstage() {
      const system = createSystem();
      const echo = lazyActor(workerFile("echo-actor"));
      const driver = await system.spawn(lazyActor(workerFile("driver-actor")), {
        thread: "shared",
        args: await system.spawn(echo, { thread: "shared" }),
      });
      const pairRate = async (): Promise<number> => ((await driver.ask(null)) as Figures).rate;
      const alone = await pairRate().then(pairRate);
      const refs: Ref<unknown>[] = [];
      async function grow(): Promise<number> {
        const before = process.memoryUsage.rss();
        for (let i = 0; i < ACTORS; i++) {
          const ref = await system.spawn(echo, { thread: "shared" });
          check(await ref.ask(i), i, "reply");
          refs.push(ref);
        }
        return (process.memoryUsage.rss() - before) / ACTORS / 1024;
      }
      const size = await grow();
      const kept = ((await pairRate()) * 100) / alone;
      return { size, kept, more: await grow() };
    },
  },
};
