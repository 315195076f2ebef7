import type { Clock } from "@ringstage/base";
import type { Producer } from "#mailbox";

const PAUSE_MS = 1;
/** A lane is long if no worker could empty it in one pause: it has this many messages, or fewer that are this heavy. */
const LONG = { messages: 8192, heavyMessages: 1024, heavyBytes: 2 << 20 };
/** A pause has paid if it ends with room for this many. If not, the worker is slow or another thread takes the room. */
const WORTH = 16;
const MAX_SKIPS = 1024;

/**
 * Makes the senders at a long, full lane pause for a moment. If they filled each place as it came free, their thread
 * would be as busy as the worker's.
 */
export class SendBackoff {
  #state: "due" | "on" | "over" = "due";
  /** How many waits are to go without a pause, and what that number was after the last pause. */
  #skips = 0;
  #penalty = 0;

  constructor(
    readonly lane: Producer,
    readonly clock: Clock,
    readonly wake: () => void,
  ) {}

  /** No send is waiting, so the next one that has to wait may pause again. */
  reset(): void {
    if (this.#state === "over") this.#state = "due";
  }

  /** Call it when the first waiting send finds no room. If it returns true, `wake` will be called. */
  take(): boolean {
    if (this.#state !== "due") return this.#state === "on";
    const { queued, queuedBytes } = this.lane;
    this.#state = "over";
    if (queued < (queuedBytes >= LONG.heavyBytes ? LONG.heavyMessages : LONG.messages) || this.#skips-- > 0)
      return false;
    this.#state = "on";
    this.clock.soon(PAUSE_MS, () => {
      this.lane.look();
      this.#penalty = queued - this.lane.queued < WORTH ? Math.min(this.#penalty * 4 + 1, MAX_SKIPS) : 0;
      this.#skips = this.#penalty;
      this.#state = "over";
      this.wake();
    });
    return true;
  }
}
