// Fills a thread's line of waiting sends, and prints what that took and what became of them.
import { createSystem, lazyActor } from "ringstage";
import { Gate } from "../gate.js";

const gate = new Gate();
const system = createSystem({ memory: { limitBytes: 2 ** 33 } });
const receive =
  "(n, { gates, state }) => void (n < 0 ? gates[0].passBlocking() : (state.next = n === (state.next ?? 0) ? n + 1 : -1))";
const ref = await system.spawn(lazyActor(new URL("./puppet.js", import.meta.url)), {
  args: { receive, gates: [gate.buffer] },
});
await Promise.all([ref.tell(-1), gate.arrived()]);
while (ref.tryTell(-1) === "ok");

const used = () => {
  globalThis.gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
};
const before = used();
for (let n = 0; n < 2 ** 20; n++) ref.tell(n);
const bytesEach = (used() - before) / 2 ** 20;
const refusal = await ref.tell(-1).catch(({ code }) => code);
gate.open();
await ref.flush();
console.log(JSON.stringify({ bytesEach, refusal, inOrder: (await ref.ask("state")).next }));
await system.drain();
