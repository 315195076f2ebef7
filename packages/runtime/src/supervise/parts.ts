import type { EventEmitter } from "node:events";
import { queueMicrotask } from "@ringstage/base";
import type { SystemEvents } from "#api";
import { isolate, type StopDeadline } from "#schedule";
import type { DataDir, DeadLetterQueue } from "#storage";
import type { Streams } from "#streams";
import type { ThreadContext } from "#thread";
import type { Offloads } from "./offloads.js";
import type { Registry } from "./registry.js";
import type { StopReport } from "./stop-report.js";
import type { Threads } from "./threads.js";
import type { Topics } from "./topics.js";
import type { Watchdog } from "./watchdog.js";

/** What the main thread has beside its ThreadContext, before the Supervisor makes the classes that act on actors. */
export interface MainParts extends Omit<ThreadContext, "senderFor"> {
  readonly emit: Emit;
  readonly dataDir: DataDir | undefined;
  readonly registry: Registry;
  readonly threads: Threads;
  readonly topics: Topics;
  readonly offloads: Offloads;
  readonly letters: DeadLetterQueue;
  readonly streams: Streams;
  readonly watchdog: Watchdog;
  readonly report: StopReport;
  /** When the drain must end. */
  readonly deadline: StopDeadline;
}

/** The parts that a class uses. */
export type Parts<Part extends keyof MainParts> = Pick<MainParts, Part>;

export type Emit = <E extends keyof SystemEvents>(event: E, ...args: SystemEvents[E]) => void;

/** Listeners run in a microtask of their own, so that one which throws cannot leave our work half done. */
export function emitterFor(events: EventEmitter): Emit {
  return (event, ...args) =>
    queueMicrotask(() => {
      for (const listener of events.rawListeners(event)) isolate(() => listener.apply(events, args));
    });
}
