// Where each of the supervisor's threads begins.

import { workerData } from "node:worker_threads";
import type { SupervisorCalls } from "./contract/control.js";
import type { Tracer } from "./contract/tracing.js";
import { Site } from "./mailbox/site.js";
import type { ThreadData } from "./supervise/thread.js";
import { Host } from "./thread/host.js";
import { connect, serve } from "./thread/link.js";
import { importFile } from "./thread/load.js";

const { handle, seat, toSupervisor, fromSupervisor } = workerData as ThreadData;

const { tracing } = handle.settings;
if (tracing?.setup !== undefined) await importFile(tracing.setup);
const tracer = tracing && (await importFile<{ default: Tracer }>(tracing.url)).default;
serve(
  fromSupervisor,
  new Host(new Site(handle, seat, { tracer }), connect<SupervisorCalls>(toSupervisor).calls),
);
