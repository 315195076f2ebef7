// A process that prints how long it took from importing a library to the first reply.
import { callers } from "../callers.js";

const began = performance.now();
await (await callers[process.argv[2]]())(1);
process.stdout.write(`${performance.now() - began}`, () => process.exit(0));
