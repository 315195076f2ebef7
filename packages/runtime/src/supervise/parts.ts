import type { StopDeadline } from "#schedule";
import type { DataDir, DeadLetterQueue } from "#storage";
import type { Streams } from "#streams";
import type { ThreadContext } from "#thread";
import type { Emit } from "./events.js";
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
