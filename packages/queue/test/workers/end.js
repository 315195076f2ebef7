// One end of a queue. Message n from producer p is [p, n, padding].
import { parentPort, workerData } from "node:worker_threads";
import { attachQueue } from "@ringstage/queue";

const { handle, role, mode, id, count, maxPadding } = workerData;
const queue = attachQueue(handle);
const padding = (n) => "x".repeat((n * 7919) % (maxPadding ?? 1));

if (role === "producer") {
  for (let n = 0; n < count; n++) {
    if (mode === "sync") queue.pushSync([id, n, padding(n)]);
    else await queue.push([id, n, padding(n)]);
  }
} else {
  const seen = [];
  const note = ([producer, n, text]) => seen.push([producer, text === padding(n) ? n : "corrupt"]);
  parentPort.postMessage("ready");
  if (mode === "async") for await (const message of queue) note(message);
  else {
    try {
      for (;;) note(queue.popSync());
    } catch (error) {
      if (error.code !== "ERR_CLOSED") throw error;
    }
  }
  parentPort.postMessage(seen);
}
