// Ending a worker that has no work left, and then its thread.

import { asError } from "@ringstage/base";
import { summary } from "../log/logger.js";
import { SeatCount } from "../mailbox/status.js";
import type { Deadline } from "../schedule/deadline.js";
import { awaitUnless, until } from "../schedule/until.js";
import type { Instance } from "./actor.js";
import { reclaim } from "./evict.js";
import { stopChildren } from "./stop.js";
import type { Supervisor } from "./supervisor.js";
import type { Thread } from "./thread.js";

/** Past the deadline each stop hook still gets a little time, so that one slow actor does not cost the rest theirs. */
const HOOK_GRACE_MS = 500;
const ALL_HOOKS_GRACE_MS = 2000;

/** Ends a worker that has no work left: its children, its hook, and then its thread if that is its own. */
export async function dismiss(supervisor: Supervisor, instance: Instance, deadline: Deadline): Promise<void> {
  await stopChildren(supervisor, instance);
  await runHook(supervisor, instance, overdue(supervisor, deadline));
  instance.thread.instances.delete(instance);
  await retire(supervisor, instance.thread, overdue(supervisor, deadline));
}

/** For a step of the stop that begins now. */
function overdue(supervisor: Supervisor, deadline: Deadline): () => boolean {
  const began = supervisor.now();
  return () =>
    supervisor.now() >=
    Math.min(Math.max(deadline.at, began + HOOK_GRACE_MS), deadline.at + ALL_HOOKS_GRACE_MS);
}

async function runHook(supervisor: Supervisor, instance: Instance, late: () => boolean): Promise<void> {
  const { actor, thread } = instance;
  if (thread.host === undefined) return;
  try {
    if (await awaitUnless(thread.host.finish(actor.id), late)) return;
    await reclaim(supervisor, instance);
    throw new Error(
      `It was still running at the deadline, past which a hook gets ${HOOK_GRACE_MS} ms; raise timeoutMs`,
    );
  } catch (error) {
    supervisor.cutShort = true;
    if (supervisor.site.status.draining) supervisor.failedHooks.push(actor.name);
    supervisor.site.log().error({ actor: actor.name, error: summary(asError(error)) }, "stop hook failed");
  }
}

/** Ends an actor's own thread once no worker is left on it, or with `shared`, any thread. */
export async function retire(
  supervisor: Supervisor,
  thread: Thread,
  late: () => boolean,
  shared = false,
): Promise<void> {
  if (thread.instances.size > 0 || thread.kind === "main" || (thread.kind === "shared" && !shared)) return;
  // Sends that its actor did not await are still to go through.
  await until(() => supervisor.site.status.count(thread.seat, SeatCount.Waiting) === 0, late);
  await thread.end(late).catch((error) => {
    supervisor.cutShort = true;
    supervisor.site.log().error({ error: summary(error) }, "a thread failed as it was ending");
  });
  supervisor.threads.vacate(thread);
}
