// The gateway's process. It reports to its parent, which can also make its disk and its memory misbehave.
import type { System } from "ringstage";
import { countAllocation } from "./allocation.js";
import { Disk } from "./disk.js";
import { startActors } from "./pipeline.js";
import { startPlain } from "./plain.js";
import { Store } from "./store.js";

export interface Config {
  readonly folder: string;
  readonly version: "actors" | "plain";
  readonly limitBytes?: number;
}
export type Command = "stall" | "leak" | "EIO" | "ENOSPC" | "stop";
export interface Summary {
  readonly why: string;
  readonly heapBytes: number;
  readonly collections: number;
  readonly peakMB: number;
  readonly spilled: number;
  readonly retried: number;
  readonly diverted: number;
}
export interface Report {
  readonly port?: number;
  readonly event?: string;
  readonly residentMB?: number;
  readonly summary?: Summary;
}

/** EX_TEMPFAIL: start it again. */
const EXIT_RED = 75;

const { folder, version, limitBytes }: Config = JSON.parse(process.argv[2]);
const report = (news: Report): Promise<unknown> => new Promise((resolve) => process.send?.(news, resolve));
const note = (event: string): Promise<unknown> =>
  report({ event, residentMB: process.memoryUsage.rss() / 2 ** 20 });
const disk = new Disk();
const store = new Store(folder, disk);
const allocation = new Float64Array(new SharedArrayBuffer(16));
const leaked: Buffer[] = [];
let leaking: NodeJS.Timeout | undefined;
let stopping = false;
// The kernel's own peak starts from that of the parent.
let peakBytes = 0;
setInterval(() => {
  peakBytes = Math.max(peakBytes, process.memoryUsage.rss());
}, 20);

function onSystem(system: System): void {
  system.on("pressure", (actor, under) => note(`${actor} ${under ? "under pressure" : "relieved"}`));
  system.on("halt", () => stop("halt", 1));
  system.on("memory", (level) => {
    note(level);
    if (level === "red") stop(level, EXIT_RED);
  });
}

async function stop(why: string, code: number): Promise<void> {
  if (stopping) return;
  stopping = true;
  clearInterval(leaking);
  disk.recover();
  const { front, drain } = await starting;
  front.pause("stopping", "all");
  const spilled = await drain();
  counted();
  await store.checkpoint();
  await front.close();
  const [heapBytes, collections] = allocation;
  await report({
    summary: {
      why,
      heapBytes,
      collections,
      peakMB: peakBytes / 2 ** 20,
      spilled,
      ...store.counts,
    },
  });
  process.exit(code);
}

const starting =
  version === "plain" ? startPlain(store) : startActors(store, { limitBytes, allocation, onSystem });
let counted = (): void => {};
const { front } = await starting;
counted = countAllocation(allocation);

for (const signal of ["SIGTERM", "SIGINT", "disconnect"]) process.on(signal, () => stop(signal, 0));
process.on("message", (command: Command) => {
  if (command === "stop") stop(command, 0);
  else if (command === "stall") disk.stall();
  else if (command === "leak") leaking = setInterval(() => leaked.push(Buffer.alloc(1 << 20, 1)), 20);
  else disk.faults.push(command);
});
if (!stopping) report({ port: await front.listen(0) });
