// Where each of the supervisor's threads begins.
import { workerData } from "node:worker_threads";
import type { SupervisorCalls } from "./contract/control.js";
import { Site } from "./mailbox/site.js";
import type { ThreadData } from "./supervise/thread.js";
import { Host } from "./thread/host.js";
import { connect, serve } from "./thread/link.js";

const { handle, seat, toSupervisor, fromSupervisor } = workerData as ThreadData;

serve(fromSupervisor, new Host(new Site(handle, seat), connect<SupervisorCalls>(toSupervisor).calls));
