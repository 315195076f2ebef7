// Where the monitor's thread begins.

import { workerData } from "node:worker_threads";
import { Monitor } from "@ringstage/queue/park";

new Monitor(workerData).run();
