import { asError, RingstageError, show } from "@ringstage/base";
import { summary } from "../log/logger.js";
import { ActorWord, Phase } from "../mailbox/status.js";
import { Tally } from "../mailbox/tally.js";
import { backoffMs } from "../policy/backoff.js";
import { RESTART_BACKOFF } from "../policy/restart-limit.js";
import type { Instance, Supervised } from "./actor.js";
import { start } from "./start.js";
import { stopChildren } from "./stop.js";
import type { Supervisor } from "./supervisor.js";

/** Brings a worker back, with backoff, until it runs or its actor has used up its restarts. */
export async function restart(
  supervisor: Supervisor,
  instance: Instance,
  firstCause: Error | undefined,
): Promise<void> {
  const { actor } = instance;
  const { status, log, clock } = supervisor.site;
  const wanted = (): boolean => !actor.relieved && !instance.dismissed && actor.route.phase < Phase.Closed;
  instance.restarting = true;
  for (let cause = firstCause; wanted(); ) {
    showDown(supervisor, instance);
    // Its setup will spawn them anew, perhaps under the same names.
    const childrenStopped = stopChildren(supervisor, instance);
    if (cause !== undefined && !mayRestart(supervisor, actor, cause)) break;
    instance.restarts++;
    status.set(actor.id.slot, ActorWord.Restarts, status.get(actor.id.slot, ActorWord.Restarts) + 1);
    if (cause !== undefined) {
      log().warn({ actor: actor.name, worker: instance.index, error: summary(cause) }, "restarting");
      supervisor.emit("restart", actor.name, cause);
      await new Promise<void>((resolve) =>
        clock.soon(backoffMs(RESTART_BACKOFF, actor.restartLimit.recent, clock.random()), resolve),
      );
    }
    await childrenStopped;
    try {
      if (wanted()) await start(supervisor, instance);
      break;
    } catch (error) {
      const died = error instanceof RingstageError && error.code === "ERR_CRASHED" && error.cause;
      cause = asError(died || error);
    }
  }
  instance.restarting = false;
  showDown(supervisor, instance);
}

function mayRestart(supervisor: Supervisor, actor: Supervised, cause: Error): boolean {
  const { max, withinMs } = actor.settings.restart;
  const portsLost = actor.args.ports.length > 0;
  if (!portsLost && actor.restartLimit.allows(supervisor.now())) return true;
  const why = portsLost
    ? "cannot restart, since the MessagePorts in its args went with its thread; stop it and spawn it again"
    : `crashed again after ${max} restarts within ${withinMs} ms; fix the cause, then call resume()`;
  halt(
    supervisor,
    actor,
    new RingstageError("ERR_HALTED", `${show(actor.name)} ${why}. The cause: ${cause.message}`, { cause }),
  );
  return false;
}

function showDown({ site: { arena } }: Supervisor, { actor, thread, restarting }: Instance): void {
  const { annex } = actor.address;
  if (arena.isCurrent(annex)) arena.set(thread.seat, annex.id, Tally.Down, Number(restarting));
}

/** Its workers start nothing more, and it keeps its mail. */
export function halt(supervisor: Supervisor, actor: Supervised, cause: Error): void {
  const { status, log } = supervisor.site;
  if (actor.route.halted) return;
  status.set(actor.id.slot, ActorWord.Halted, 1);
  supervisor.halted.add(actor);
  actor.haltCause = cause;
  log().error({ actor: actor.name, error: summary(cause) }, "halted");
  supervisor.emit("halt", actor.name, cause);
  for (const { host } of supervisor.threads) host?.rejectAsks().catch(() => {});
}

export async function resume(supervisor: Supervisor, actor: Supervised): Promise<void> {
  if (!actor.route.halted) return;
  const portsLost = actor.args.ports.length > 0 && actor.instances[0].state === "down";
  if (portsLost || actor.relieved) {
    throw new RingstageError(
      "ERR_CLOSED",
      `${show(actor.name)} cannot resume: it is stopping, or has lost its MessagePorts`,
    );
  }
  supervisor.site.status.set(actor.id.slot, ActorWord.Halted, 0);
  supervisor.halted.delete(actor);
  actor.restartLimit.forget();
  await Promise.all(
    actor.instances.map((instance) => {
      if (instance.state === "down" && !instance.restarting) return restart(supervisor, instance, undefined);
      // If its thread dies meanwhile, the restart does the same.
      return instance.thread.host?.resume(actor.id).catch(() => {});
    }),
  );
}
