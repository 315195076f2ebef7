import { RingstageError, show } from "@ringstage/base";
import type { SupervisorCalls } from "#api";
import { Counter, type Shared } from "#mailbox";
import type { Loop } from "#schedule";
import type { WorkerActivity } from "./caller.js";
import type { LaneWriter } from "./lane-writer.js";
import type { Route } from "./route.js";
import type { WaitingCall } from "./send-waiter.js";
import type { WaitingSends } from "./waiting-sends.js";

export interface FlushDeps extends Shared<"senderId"> {
  readonly loop: Loop;
  readonly waiting: WaitingSends;
  readonly supervisor: Pick<SupervisorCalls, "undelivered">;
}

/** One call of `flush`. */
export class Flush {
  constructor(
    readonly deps: FlushDeps,
    readonly worker: WorkerActivity | undefined,
    readonly signal: AbortSignal | undefined,
  ) {}

  /** Resolves when all that this thread has told the actor was handled, and rejects if any is a dead letter. */
  async cover(route: Route): Promise<void> {
    // A scale moves waiting tells to lanes that we had not checked, so go round again after one.
    for (let address: unknown = null; address !== route.address; route.refresh()) {
      address = route.address;
      await Promise.all(route.used.map((lane) => this.#settled(lane)));
    }
    if (!route.usedSupervisor && !route.meter.superseded && route.meter.total(Counter.Dead) === 0) return;
    const letters = await this.#undelivered(route);
    if (letters === 0) return;
    const problem = `${letters} of the messages that this thread told ${show(route.name)} are dead letters; replay or discard them`;
    throw new RingstageError("ERR_UNDELIVERED", problem);
  }

  async #settled(lane: LaneWriter): Promise<void> {
    let checkpoint = lane.checkpoint();
    const checkpointHere = (): boolean => {
      checkpoint = lane.checkpoint();
      return true;
    };
    // Tells that are still waiting for room count too, and later ones do not.
    if (!lane.clear()) await this.#waitAt(lane, { tryNow: checkpointHere });
    const isSettled = (): boolean => lane.isSettledUpTo(checkpoint);
    if (!isSettled())
      await this.#waitAt(lane, { watches: true, tryNow: isSettled, watched: () => lane.oldestTold });
  }

  /** Asks the supervisor. Delayed or spilled mail can make that slow, so it waits at a lane, where deadlock detection sees it. */
  async #undelivered(route: Route): Promise<number> {
    const { supervisor, senderId, loop } = this.deps;
    const letters = supervisor.undelivered(route.id, senderId);
    if (!route.usedSupervisor) return letters;
    let answered = false;
    const wake = (): void => {
      answered = true;
      loop.wake(route.delayRing);
    };
    letters.then(wake, wake);
    await this.#waitAt(route.delayRing, { watches: true, tryNow: () => answered });
    return letters;
  }

  #waitAt(lane: LaneWriter, call: WaitingCall): Promise<void> {
    return this.deps.waiting.waitAt(this.worker, lane, call, this.signal);
  }
}
