import type { Timer } from "#queue";
import type { Site } from "../mailbox/site.js";
import { Tally } from "../mailbox/tally.js";
import { handlerTimedOut } from "../settle/errors.js";
import type { Supervised } from "./actor.js";

const LOOK_EVERY_MS = 25;

/** Terminates a thread whose handler has outlived its timeout. It sleeps while no timed handler is running. */
export class Watchdog {
  readonly #site: Site;
  readonly #actors = new Set<Supervised>();
  #timer: Timer | undefined;

  constructor(site: Site) {
    this.#site = site;
  }

  watch(actor: Supervised): void {
    if (actor.settings.handlerTimeoutMs === undefined) return;
    this.#actors.add(actor);
    this.#lookSoon();
  }

  forget(actor: Supervised): void {
    if (!this.#actors.delete(actor) || this.#actors.size > 0) return;
    this.#timer?.close();
    this.#timer = undefined;
    this.#site.status.watchdog.hammer();
  }

  readonly #lookSoon = (): void => {
    if (this.#actors.size > 0) this.#timer ??= this.#site.clock.after(LOOK_EVERY_MS, this.#look).unref();
  };

  readonly #look = (): void => {
    const { arena, status } = this.#site;
    this.#timer = undefined;
    const ticket = status.watchdog.announce();
    let running = false;
    for (const { instances, address, name, settings } of this.#actors) {
      for (const { thread } of instances) {
        const killAt = arena.get(thread.seat, address.annex.id, Tally.KillAt);
        running ||= killAt !== 0;
        if (killAt === 0 || killAt > this.#site.clock.now()) continue;
        thread.kill({
          cause: handlerTimedOut(name, settings.handlerTimeoutMs),
          overdue: arena.get(thread.seat, address.annex.id, Tally.KillFor),
        });
      }
    }
    if (running) this.#lookSoon();
    else status.watchdog.listen(ticket, this.#lookSoon);
  };
}
