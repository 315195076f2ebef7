// Drains the systems that have been unref'd, once the process has nothing else to do.

import { setTimeout, sum } from "@ringstage/base";
import type { Deadlocks } from "#deadlock";
import { ThreadStat } from "#mailbox";
import { CachedStream } from "#streams";
import type { Parts } from "./parts.js";
import { areQuiet, type Quiet } from "./quiet.js";

const LINGER_MS = 5;

export interface IdleDeps
  extends Parts<"status" | "loop" | "asks" | "waiting" | "registry" | "streams" | "offloads"> {
  readonly deadlocks: Deadlocks;
  readonly quiet: Quiet;
}

const drains = new Map<IdleDeps, () => void>();
/** The count of all their sends, if they were all out of work at the last look. */
let idleAt: number | undefined;

export function drainWhenIdle(system: IdleDeps, drain: () => void): void {
  if (drains.size === 0) process.on("beforeExit", look);
  drains.set(system, drain);
}

export function cancelIdleDrain(system: IdleDeps): void {
  if (drains.delete(system) && drains.size === 0) process.off("beforeExit", look);
}

/** Node calls this each time that the event loop runs dry. The application may go on from an answer, or from a listener of its own. */
function look(): void {
  const systems = [...drains.keys()];
  const before = idleAt;
  idleAt = systems.every(isOutOfWork)
    ? sum(systems, ({ status }) => status.total(ThreadStat.Sends))
    : undefined;
  if (idleAt !== undefined && idleAt === before) for (const drain of [...drains.values()]) drain();
  else setTimeout(() => {}, LINGER_MS);
}

/** Whether nothing more will happen unless the application acts. A halted actor counts, as does all that waits for one. */
function isOutOfWork(system: IdleDeps): boolean {
  const { quiet, streams, registry, deadlocks, offloads, loop, asks, waiting } = system;
  const { halted } = registry;
  const stuck =
    halted.length === 0 ? new Set<string | undefined>() : deadlocks.stuckBehind(halted.map(({ id }) => id));
  // Check the asks before adding the halted actors: an ask to one is about to be rejected, and its caller will go on.
  for (const { lane } of asks) if (!stuck.has(lane.route.name)) return false;
  for (const { name } of halted) stuck.add(name);
  for (const { sends } of waiting.all)
    if (!sends.some(({ lane }) => stuck.has(lane.route.name))) return false;
  const isStuck = (stream: CachedStream): boolean =>
    Object.keys(stream.stats().subscribers).some((name) => stuck.has(name));
  for (const stream of streams) if (CachedStream.isBusy(stream) && !isStuck(stream)) return false;
  if (!loop.asleep || offloads.size > 0) return false;
  return halted.length === 0
    ? quiet.check()
    : areQuiet([...registry.actors.values()].filter(({ name }) => !stuck.has(name)));
}
