// A consumer that answers each message with its own id. After "stick", its thread is stuck beside a waiting pop.
import { parentPort, workerData } from "node:worker_threads";
import { attachQueue } from "@ringstage/queue";

const { handle, mode, id } = workerData;
const queue = attachQueue(handle);
const stick = () => {
  parentPort.postMessage(id);
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
};

for (;;) {
  const message = mode === "sync" ? queue.popSync() : await queue.pop();
  if (message !== "stick") parentPort.postMessage(id);
  else if (mode === "sync") stick();
  else setImmediate(stick);
}
