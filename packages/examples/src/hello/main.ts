import { createSystem } from "ringstage";
import counter from "./counter.js";

const system = createSystem();
const ref = await system.spawn(counter, { args: 0 }); // on a thread of its own

for (let i = 0; i < 1_000_000; i++) await ref.tell(1);
console.log(await ref.ask(0));
await system.drain();
