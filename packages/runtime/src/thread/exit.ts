import { createHook } from "node:async_hooks";
import type { MessagePort } from "node:worker_threads";
import { delay, now, setTimeout } from "@ringstage/base";
import { STREAMS } from "./output.js";
import { flushSpans } from "./spans.js";

/** How long writes to files may go on, and then the work that a "beforeExit" listener starts. */
const FLUSH_MS = 2000;

/** Files count as idle once no operation on one has begun for this long. */
const IDLE_MS = 50;

const countActive = (kinds: RegExp): number =>
  process.getActiveResourcesInfo().filter((kind) => kinds.test(kind)).length;

/** Node has no event for these conditions. */
async function pollUntil(done: () => boolean): Promise<void> {
  while (!done()) await delay(1);
}

/** A logger issues its next write as the last one ends. Node does not list a `writeFile` as active, so watch for its start too. */
async function filesIdle(): Promise<void> {
  let usedAt = now();
  const until = usedAt + FLUSH_MS;
  const init = (_id: number, type: string): void => {
    if (type.startsWith("FSREQ")) usedAt = now();
  };
  const hook = createHook({ init }).enable();
  await pollUntil(() => now() > until || (now() - usedAt > IDLE_MS && countActive(/^FSReq/) === 0));
  hook.disable();
}

/** Ends this thread as a process ends, with the events on which loggers and agents flush. `port` is what keeps it alive. */
export async function exitThread(port: MessagePort): Promise<void> {
  await pollUntil(() => STREAMS.every((name) => process[name].writableLength === 0));
  await flushSpans();
  // With a socket or a timer left open, the event loop would never run dry, and Node would not emit "beforeExit".
  const isHeldOpen = countActive(/^(?!FSReq|Immediate)/) > 1;
  if (isHeldOpen) {
    await filesIdle();
    if (!process.emit("beforeExit", 0)) process.exit(0);
    process.removeAllListeners("beforeExit");
  } else process.once("beforeExit", () => process.removeAllListeners("beforeExit"));
  port.unref();
  setTimeout(() => process.exit(0), isHeldOpen ? FLUSH_MS : 2 * FLUSH_MS).unref();
}
