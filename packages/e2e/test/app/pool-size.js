import { createSystem } from "ringstage";
import counter from "./counter.js";

const system = createSystem();
for (const args of [1, 2, 3, 4]) await system.spawn(counter, { args, thread: "shared" });
console.log(system.stats().threads.filter(({ kind }) => kind === "shared").length);
await system.drain();
