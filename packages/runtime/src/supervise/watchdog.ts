import type { Timer } from "@ringstage/base";
import { handlerTimedOut } from "#api";
import { type Shared, ThreadStat } from "#mailbox";
import type { ActorCell } from "./actor-cell.js";
import type { Thread } from "./thread.js";

const LOOK_EVERY_MS = 25;

/** Terminates a thread whose handler has outlived its timeout. It sleeps while no timed handler is running. */
export class Watchdog {
  /** By slot. */
  readonly #actors = new Map<number, ActorCell>();
  #timer: Timer | undefined;

  constructor(
    readonly deps: Shared<"clock" | "status">,
    readonly threads: Iterable<Thread>,
  ) {}

  watch(actor: ActorCell): void {
    if (actor.settings.handlerTimeoutMs === undefined) return;
    this.#actors.set(actor.id.slot, actor);
    this.#lookSoon();
  }

  forget(actor: ActorCell): void {
    if (!this.#actors.delete(actor.id.slot) || this.#actors.size > 0) return;
    this.#timer?.close();
    this.#timer = undefined;
    this.deps.status.watchdog.wakeAll();
  }

  readonly #lookSoon = (): void => {
    if (this.#actors.size > 0) this.#timer ??= this.deps.clock.after(LOOK_EVERY_MS, this.#look).unref();
  };

  readonly #look = (): void => {
    const { status } = this.deps;
    this.#timer = undefined;
    const ticket = status.watchdog.announce();
    let running = false;
    for (const thread of this.threads) {
      const killAt = status.count(thread.threadSlot, ThreadStat.KillAt);
      running ||= killAt !== 0;
      if (killAt === 0 || killAt > this.deps.clock.now()) continue;
      const actor = this.#actors.get(status.count(thread.threadSlot, ThreadStat.KillSlot));
      if (actor === undefined) continue;
      const cause = handlerTimedOut(actor.name, actor.settings.handlerTimeoutMs);
      thread.kill({ cause, overdue: status.count(thread.threadSlot, ThreadStat.KillRecord) });
    }
    if (running) this.#lookSoon();
    else status.watchdog.listen(ticket, this.#lookSoon);
  };
}
