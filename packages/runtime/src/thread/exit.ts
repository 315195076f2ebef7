import type { MessagePort } from "node:worker_threads";
import { delay, now, setTimeout } from "@ringstage/base";
import { STREAMS } from "./output.js";
import { flushSpans } from "./spans.js";

/** How long writes to files may go on, and then the work that a "beforeExit" listener starts. */
const FLUSH_MS = 2000;

/** A logger's stream issues its next write as the last one ends. */
function isUsingFiles(): boolean {
  return process.getActiveResourcesInfo().some((kind) => kind.startsWith("FSReq"));
}

/** Node has no event for these conditions. */
async function pollUntil(done: () => boolean): Promise<void> {
  while (!done()) await delay(1);
}

/** Ends this thread as a process ends, with the events on which loggers and agents flush. `port` is what keeps it alive. */
export async function exitThread(port: MessagePort): Promise<void> {
  await pollUntil(() => STREAMS.every((name) => process[name].writableLength === 0));
  const began = now();
  await Promise.all([flushSpans(), pollUntil(() => !isUsingFiles() || now() - began > FLUSH_MS)]);
  // Node would not emit it while an actor has left a socket or a timer open.
  if (!process.emit("beforeExit", 0)) process.exit(0);
  process.removeAllListeners("beforeExit");
  port.unref();
  setTimeout(() => process.exit(0), FLUSH_MS).unref();
}
