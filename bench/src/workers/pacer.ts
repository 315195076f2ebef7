// A process that writes a byte at even intervals. No timer of Node's is finer than a millisecond.
import { writeSync } from "node:fs";

const [perSecond, count] = process.argv.slice(2).map(Number);
const never = new Int32Array(new SharedArrayBuffer(4));
const start = performance.now();
for (let i = 0; i < count; i++) {
  Atomics.wait(never, 0, 0, start + (i * 1000) / perSecond - performance.now());
  writeSync(1, ".");
}
