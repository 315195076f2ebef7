import { createSystem, lazyActor } from "ringstage";

const system = createSystem();
const ref = await system.spawn(lazyActor(new URL("./counter.js", import.meta.url)), { args: 40 });
console.log(await ref.ask(2));
await system.drain();
