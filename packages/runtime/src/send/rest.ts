import type { Clock } from "@ringstage/base";
import type { Tail } from "@ringstage/queue/ring";

const REST_MS = 1;
/** No worker gets through this many in one rest, nor through that many that are heavy. */
const LONG = { messages: 8192, heavyMessages: 1024, heavyBytes: 2 << 20 };
/** A rest has paid if it ends with room for this many. If not, the worker is slow or another thread takes the room. */
const WORTH = 16;
const MAX_SKIPS = 1024;

/**
 * Lets the senders at a long, full lane look away for a moment. Taking each place as it came free would keep their
 * thread as busy as the worker's.
 */
export class Rest {
  #state: "due" | "on" | "over" = "due";
  /** Waits that are to go without a rest, and how many that was after the last one. */
  #skips = 0;
  #penalty = 0;

  constructor(
    readonly tail: Tail,
    readonly clock: Clock,
    readonly wake: () => void,
  ) {}

  /** The line has emptied, so the next send that waits may rest again. */
  reset(): void {
    if (this.#state === "over") this.#state = "due";
  }

  /** Call it when the line cannot move. If it returns true, `wake` will be called. */
  take(): boolean {
    if (this.#state !== "due") return this.#state === "on";
    this.#state = "over";
    if (!this.#isLong() || this.#skips-- > 0) return false;
    const before = this.#queued;
    this.#state = "on";
    this.clock.soon(REST_MS, () => {
      this.tail.find();
      this.tail.head.front();
      this.#penalty = before - this.#queued < WORTH ? Math.min(this.#penalty * 4 + 1, MAX_SKIPS) : 0;
      this.#skips = this.#penalty;
      this.#state = "over";
      this.wake();
    });
    return true;
  }

  get #queued(): number {
    return this.tail.count - this.tail.head.count;
  }

  #isLong(): boolean {
    const heavy = this.tail.bytes - this.tail.head.bytes >= LONG.heavyBytes;
    return this.#queued >= (heavy ? LONG.heavyMessages : LONG.messages);
  }
}
