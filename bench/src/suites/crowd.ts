import { createSystem, lazyActor } from "ringstage";
import { check, type Figures, type Suite, workerFile } from "../measure.js";

const ACTORS = 10_000;

export const crowd: Suite = {
  about: "10,000 actors on shared threads, and two among them that are busy",
  figures: { size: { unit: "KiB each", more: false }, kept: { unit: "% of the pair's rate", more: true } },
  contenders: {
    async ringstage() {
      const system = createSystem();
      const echo = lazyActor(workerFile("echo-actor"));
      const driver = await system.spawn(lazyActor(workerFile("driver-actor")), {
        thread: "shared",
        args: await system.spawn(echo, { thread: "shared" }),
      });
      const pairRate = async (): Promise<number> => ((await driver.ask(null)) as Figures).rate;
      const alone = await pairRate();
      const before = process.memoryUsage.rss();
      const refs = [];
      for (let i = 0; i < ACTORS; i++) {
        refs.push(await system.spawn(echo, { thread: "shared" }));
        check(await refs[i].ask(i), i, "reply");
      }
      const size = (process.memoryUsage.rss() - before) / ACTORS / 1024;
      return { size, kept: ((await pairRate()) * 100) / alone };
    },
  },
};
