// Drains the systems that have been unref'd, once the process has nothing else to do.

import { setTimeout } from "@ringstage/base";
import { SeatCount } from "../mailbox/status.js";
import { CachedStream } from "../streams/stream.js";
import { areQuiet } from "./quiet.js";
import type { Supervisor } from "./supervisor.js";

const LINGER_MS = 5;

const drains = new Map<Supervisor, () => void>();
/** The count of all their sends, if they were all out of work at the last look. */
let idleAt: number | undefined;

export function drainWhenIdle(supervisor: Supervisor, drain: () => void): void {
  if (drains.size === 0) process.on("beforeExit", look);
  drains.set(supervisor, drain);
}

export function forget(supervisor: Supervisor): void {
  if (drains.delete(supervisor) && drains.size === 0) process.off("beforeExit", look);
}

/** Node calls this each time that the event loop runs dry. The application may go on from an answer, or from a listener of its own. */
function look(): void {
  const supervisors = [...drains.keys()];
  const before = idleAt;
  idleAt = supervisors.every(isOutOfWork)
    ? supervisors.reduce((sum, { site }) => sum + site.status.total(SeatCount.Sends), 0)
    : undefined;
  if (idleAt !== undefined && idleAt === before) for (const drain of [...drains.values()]) drain();
  else setTimeout(() => {}, LINGER_MS);
}

/** Whether nothing more will happen unless the application acts. A halted actor counts, as does all that waits for one. */
function isOutOfWork({ quiet, streams, halted, registry, deadlocks, offloads, outbox }: Supervisor): boolean {
  const stuck =
    halted.size === 0
      ? new Set<string | undefined>()
      : deadlocks.stuckBehind([...halted].map(({ id }) => id));
  // An ask to a halted actor is about to be rejected, so that one does not count yet.
  for (const { lane } of outbox.asks) if (!stuck.has(lane.route.name)) return false;
  for (const { name } of halted) stuck.add(name);
  for (const { parts } of outbox.waiting)
    if (!parts.some(({ lane }) => stuck.has(lane.route.name))) return false;
  for (const stream of streams) {
    if (
      CachedStream.isBusy(stream) &&
      !Object.keys(stream.stats().subscribers).some((name) => stuck.has(name))
    )
      return false;
  }
  if (!outbox.loop.asleep || offloads.size > 0) return false;
  return halted.size === 0
    ? quiet.check()
    : areQuiet([...registry.actors.values()].filter(({ name }) => !stuck.has(name)));
}
