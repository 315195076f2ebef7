// A producer or a consumer. At each word from its parent it moves `count` numbers, and a consumer answers with their sum.
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { attachQueue } from "ringstage/queue";
import { MutexRing } from "./mutex-ring.js";

const { produces, count, handle, mutex } = workerData;
const ports: MessagePort[] | undefined = workerData.ports;
const ring = handle ? attachQueue<number>(handle) : mutex && new MutexRing(mutex);
let [sum, received] = [0, 0];

function receive(value: number): void {
  sum += value;
  if (++received < count) return;
  parentPort?.postMessage(sum);
  sum = received = 0;
}

if (!produces) for (const port of ports ?? []) port.on("message", receive);
parentPort?.on("message", () => {
  if (produces && ports) for (let i = 0; i < count; i++) ports[i % ports.length].postMessage(i);
  else if (produces) for (let i = 0; i < count; i++) ring.pushSync(i);
  else if (!ports) for (let i = 0; i < count; i++) receive(ring.popSync());
});
