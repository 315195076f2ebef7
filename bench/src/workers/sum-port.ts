import { BroadcastChannel, parentPort, workerData } from "node:worker_threads";
import { mark } from "../payloads.js";

let sum = 0;

function receive(value: unknown): void {
  if (value === null) {
    parentPort?.postMessage(sum);
    sum = 0;
  } else if (workerData === "batched") for (const item of value as unknown[]) sum += mark(item);
  else sum += mark(value);
}

if (workerData === "broadcast")
  new BroadcastChannel("bench").onmessage = (event) => receive((event as MessageEvent).data);
else parentPort?.on("message", receive);
if (workerData === "broadcast") parentPort?.postMessage("listening");
