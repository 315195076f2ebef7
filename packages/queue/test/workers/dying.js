// Pushes or pops once, and dies just before its nth atomic operation.
import { workerData } from "node:worker_threads";
import { attachQueue } from "@ringstage/queue";

const { handle, step, value } = workerData;
const queue = attachQueue(handle);
let steps = 0;
for (const name of ["load", "store", "compareExchange", "add", "or", "notify"]) {
  const real = Atomics[name];
  Atomics[name] = (...args) => (++steps === step ? process.exit(7) : real(...args));
}
if (value === undefined) queue.tryPop();
else queue.tryPush(value);
process.exit(0);
