import type { Stats } from "#api";
import { summary } from "#log";
import type { Shared } from "#mailbox";
import type { ActorCell } from "./actor-cell.js";

/** Records what stops leave unfinished. A stop logs its own part at once, and a drain logs the whole at its end. */
export class StopReport {
  /** Some work, or a stop hook, was not allowed to finish. */
  cutShort = false;
  /** These three are for the drain, and go by the actors' names. */
  readonly lastStats = new Map<string, Stats>();
  readonly evicted = new Map<string, number>();
  readonly failedHooks: string[] = [];

  constructor(readonly deps: Shared<"status" | "log">) {}

  stopped({ name, evicted }: ActorCell, stats: Stats): void {
    const { status, log } = this.deps;
    if (status.draining) this.lastStats.set(name, stats);
    if (evicted === 0) return;
    if (status.draining) this.evicted.set(name, evicted + (this.evicted.get(name) ?? 0));
    else log().error({ actor: name, total: evicted }, "the stop left work unfinished");
  }

  hookFailed(actor: string, error: Error): void {
    this.cutShort = true;
    if (this.deps.status.draining) this.failedHooks.push(actor);
    this.deps.log().error({ actor, error: summary(error) }, "stop hook failed");
  }

  threadFailed(error: Error): void {
    this.cutShort = true;
    this.deps.log().error({ error: summary(error) }, "a thread failed as it was ending");
  }
}
