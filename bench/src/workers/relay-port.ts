// One stage of a pipeline. It passes each message on or, if it is the last, adds up their marks.
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { mark } from "../payloads.js";

const { from, to, batched } = workerData as { from: MessagePort; to?: MessagePort; batched: boolean };
let sum = 0;

from.on("message", (value: unknown) => {
  if (to !== undefined) to.postMessage(value);
  else if (value === null) {
    parentPort?.postMessage(sum);
    sum = 0;
  } else for (const item of batched ? (value as unknown[]) : [value]) sum += mark(item);
});
