import { asError, RingstageError, show } from "@ringstage/base";
import { summary } from "#log";
import { ActorWord, Counter } from "#mailbox";
import { backoffMs, Health, Phase, RESTART_BACKOFF } from "#policy";
import type { ActorCell, WorkerHandle } from "./actor-cell.js";
import type { Parts } from "./parts.js";
import type { Starter } from "./starter.js";
import type { Stopper } from "./stopper.js";

type Deps = Parts<"clock" | "status" | "rings" | "counters" | "log" | "threads" | "emit"> & {
  starter: Starter;
  stopper: Stopper;
};

/** Restarts workers that have died, and halts and resumes actors. */
export class Restarter {
  constructor(readonly deps: Deps) {}

  /** Starts a worker that is down, with backoff, until it runs or its actor has used up its restarts. A resume has no cause. */
  async restart(worker: WorkerHandle, firstCause: Error | undefined): Promise<void> {
    const { status, log, clock, stopper, starter, emit } = this.deps;
    const { actor } = worker;
    const isWanted = (): boolean =>
      worker.state !== "removed" && actor.health < Health.Releasing && actor.phase < Phase.Closed;
    for (let cause = firstCause; isWanted();) {
      worker.apply("restart");
      this.#showRestarting(worker, true);
      // Its setup will spawn its children again, perhaps under the same names.
      const childrenStopped = stopper.stopChildren(worker);
      if (cause !== undefined && !this.#mayRestart(actor, cause)) break;
      worker.restarts++;
      status.set(actor.id.slot, ActorWord.Restarts, status.get(actor.id.slot, ActorWord.Restarts) + 1);
      if (cause !== undefined) {
        log().warn({ actor: actor.name, worker: worker.index, error: summary(cause) }, "restarting");
        emit("restart", actor.name, cause);
        const pauseMs = backoffMs(RESTART_BACKOFF, actor.restartLimit.recent, clock.random());
        await new Promise<void>((resolve) => clock.soon(pauseMs, resolve));
      }
      await childrenStopped;
      try {
        if (isWanted()) await starter.start(worker);
        break;
      } catch (error) {
        const died = error instanceof RingstageError && error.code === "ERR_CRASHED" && error.cause;
        cause = asError(died || error);
      }
    }
    if (worker.state !== "up") worker.apply("fail");
    this.#showRestarting(worker, false);
  }

  halt(actor: ActorCell, cause: Error): void {
    const { log, emit, threads } = this.deps;
    if (!actor.apply("halt")) return;
    actor.haltCause = cause;
    log().error({ actor: actor.name, error: summary(cause) }, "halted");
    emit("halt", actor.name, cause);
    for (const { host } of threads) host?.rejectAsks().catch(() => {});
  }

  async resume(actor: ActorCell): Promise<void> {
    if (actor.health === Health.Healthy) return;
    const portsLost = actor.args.ports.length > 0 && actor.workers[0].state === "down";
    if (portsLost || !actor.apply("resume")) {
      const problem = `${show(actor.name)} cannot resume: it is stopping, or has lost its MessagePorts`;
      throw new RingstageError("ERR_CLOSED", problem);
    }
    actor.restartLimit.forget();
    const down = actor.workers.filter(({ state }) => state === "down");
    const restarts = down.map((worker) => this.restart(worker, undefined));
    await Promise.all([actor.notifyWorkers("wake"), ...restarts]);
  }

  /** If not, this halts the actor. */
  #mayRestart(actor: ActorCell, cause: Error): boolean {
    const { max, withinMs } = actor.settings.restart;
    const portsLost = actor.args.ports.length > 0;
    if (!portsLost && actor.restartLimit.allows(this.deps.clock.now())) return true;
    const why = portsLost
      ? "cannot restart, since the MessagePorts in its args went with its thread; stop it and spawn it again"
      : `crashed again after ${max} restarts within ${withinMs} ms; fix the cause, then call resume()`;
    const problem = `${show(actor.name)} ${why}. The cause: ${cause.message}`;
    this.halt(actor, new RingstageError("ERR_HALTED", problem, { cause }));
    return false;
  }

  /** Lets `ref.state` on other threads say "restarting". */
  #showRestarting({ actor, thread }: WorkerHandle, isRestarting: boolean): void {
    const { rings, counters } = this.deps;
    const { delayRing } = actor.address;
    if (rings.isCurrent(delayRing))
      counters.set(thread.threadSlot, delayRing.id, Counter.Restarting, Number(isRestarting));
  }
}
