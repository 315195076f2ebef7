// Where each of the supervisor's threads begins.

import { Module } from "node:module";
import { workerData } from "node:worker_threads";
import type { SupervisorCalls } from "./contract/control.js";
import type { Tracer } from "./contract/tracing.js";
import { Site } from "./mailbox/site.js";
import type { ThreadData } from "./supervise/thread.js";
import { Host } from "./thread/host.js";
import { importFile } from "./thread/import-file.js";
import { connect, serve } from "./thread/link.js";

async function begin({ handle, seat, mainFile, toSupervisor, fromSupervisor }: ThreadData): Promise<void> {
  // This becomes `require.main`, by which some packages find the application's folder.
  if (mainFile !== undefined)
    process.mainModule = Object.assign(new Module(mainFile), { filename: mainFile });
  const { tracing } = handle.settings;
  if (tracing?.setup !== undefined) await importFile(tracing.setup);
  const tracer = tracing && (await importFile<{ default: Tracer }>(tracing.url)).default;
  const { calls } = connect<SupervisorCalls>(toSupervisor);
  serve(fromSupervisor, new Host(new Site(handle, seat, { tracer }), calls));
}

begin(workerData);
