import type { MessagePort } from "node:worker_threads";
import { setTimeout } from "#queue";
import { until } from "../schedule/until.js";
import { isLoadingActor } from "./load.js";
import { STREAMS } from "./output.js";
import { flushSpans } from "./spans.js";

/** How long the work that a "beforeExit" listener starts may go on. */
const BEFORE_EXIT_MS = 2000;

/** Ends this thread as a process ends, with the events on which loggers and agents flush. `link` is what keeps it alive. */
export async function exitThread(link: MessagePort): Promise<void> {
  // Node 20 and 22 abort the process if a thread is stopped as it enters a file with a top-level await.
  await until(() => !isLoadingActor() && STREAMS.every((name) => process[name].writableLength === 0));
  await flushSpans();
  // Node would not emit it while an actor has left a socket or a timer open.
  if (!process.emit("beforeExit", 0)) process.exit(0);
  link.unref();
  setTimeout(() => process.exit(0), BEFORE_EXIT_MS).unref();
}
