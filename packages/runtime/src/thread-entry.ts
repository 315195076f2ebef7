// Where each of the supervisor's threads begins.

import { workerData } from "node:worker_threads";
import type { SupervisorCalls } from "./contract/control.js";
import type { Tracer } from "./contract/tracing.js";
import { Site } from "./mailbox/site.js";
import type { ThreadData } from "./supervise/thread.js";
import { Host } from "./thread/host.js";
import { connect, serve } from "./thread/link.js";
import { importFile } from "./thread/load.js";

async function begin({ handle, seat, toSupervisor, fromSupervisor }: ThreadData): Promise<void> {
  const { tracing } = handle.settings;
  if (tracing?.setup !== undefined) await importFile(tracing.setup);
  const tracer = tracing && (await importFile<{ default: Tracer }>(tracing.url)).default;
  const { calls } = connect<SupervisorCalls>(toSupervisor);
  serve(fromSupervisor, new Host(new Site(handle, seat, { tracer }), calls));
}

// No top-level await: Node 20 and 22 abort the process if a thread is terminated as it enters a module that has one.
begin(workerData);
