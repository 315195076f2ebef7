// Takes memory until the guard says red, lets it go, and prints the levels that were seen. It never drains.
import { on } from "node:events";
import { createSystem, lazyActor } from "ringstage";

const limitBytes = 400 * 1024 * 1024;
const system = createSystem({ log: false, memory: { limitBytes } });
const setup = "({ ctx, state }) => ctx.onMemory((level) => state.seen.push(level))";
const ref = await system.spawn(lazyActor(new URL("./puppet.js", import.meta.url)), { args: { setup } });

const seen = [];
const ballast = [Buffer.alloc(limitBytes * 0.85, 1)];
for await (const [level] of on(system, "memory")) {
  seen.push(level);
  if (level === "ok") break;
  if (level !== "red") continue;
  ballast.pop();
  globalThis.gc();
}
let actor = [];
while (actor.length < seen.length) actor = (await ref.ask("state")).seen;
console.log(JSON.stringify({ system: seen, actor }));
system.unref();
