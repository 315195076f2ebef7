// Leaves two dead letters and a spilled backlog in the folder that it is given, then waits to be killed.
import { createSystem, lazyActor } from "ringstage";

const system = createSystem({ dataDir: process.argv[2], log: false });
const receive =
  "({ n }) => (n < 2 ? Promise.reject(Object.assign(new Error('no'), { code: 'E_NO', stack: 'Error: no' })) : new Promise(() => {}))";
const options = { name: "writer", args: { receive }, mailbox: { messages: 2, overflow: "spill" } };
const ref = await system.spawn(lazyActor(new URL("./puppet.js", import.meta.url)), options);
for (const n of [0, 1]) await ref.tell({ n, at: new Date(n), replyTo: ref });
await ref.flush().catch(() => {});
for (let n = 2; n < 25; n++) await ref.tell({ n, text: "é世", tags: new Set([n]), bytes: Buffer.of(n) });
await ref.tell({ n: 25, text: "the end" });
process.send?.("sent");
