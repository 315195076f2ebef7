// Pops numbers as fast as it can. A negative one asks for the sum so far.
import { parentPort, workerData } from "node:worker_threads";
import { RingBuffer } from "ringbuf.js";
import { attachQueue } from "ringstage/queue";

const { handle, storage, batch } = workerData;
const into = new Float64Array(batch);
let sum = 0;

function add(value: number): void {
  if (value >= 0) sum += value;
  else {
    parentPort?.postMessage(sum);
    sum = 0;
  }
}

/** Each batch is marked by its last number alone, so that the copy is what is timed. */
function addBatches(pop: () => number): never {
  for (;;) for (let i = 0, count = pop(); i < count; i += batch) add(into[Math.min(i + batch, count) - 1]);
}

if (storage !== undefined) {
  const ring = new RingBuffer(storage, Float64Array);
  addBatches(() => ring.pop(into));
}
const queue = attachQueue<number>(handle);
if (batch > 1) addBatches(() => queue.tryPopMany(into));
for (;;) add(queue.popSync());
