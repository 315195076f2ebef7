const ASLEEP = 1;

/**
 * One shared word: an epoch, and a bit that says someone may be asleep.
 *
 * A sleeper sets the bit, looks for work once more, and waits on the value that it set. A notifier makes
 * the work visible, then reads the bit. One of the two sees the other, so no wake-up is lost. A notify wakes
 * every sleeper, so none can use up a wake-up that another needed.
 */
export class Doorbell {
  readonly #words: Int32Array;
  readonly #index: number;
  /** A waitAsync cannot be cancelled, so a thread keeps at most one on a word. */
  #listening = false;

  constructor(words: Int32Array, index: number) {
    this.#words = words;
    this.#index = index;
  }

  notify(): void {
    const seen = Atomics.load(this.#words, this.#index);
    if ((seen & ASLEEP) !== 0) this.#wake(seen);
  }

  /** Adding one clears the bit and advances the epoch. Whoever wins that owes the notify. */
  #wake(seen: number): void {
    if (Atomics.compareExchange(this.#words, this.#index, seen, seen + 1) === seen)
      Atomics.notify(this.#words, this.#index);
  }

  /** Wakes everyone whatever the bit says: a notifier may have died between clearing the bit and its Atomics.notify. */
  wakeAll(): void {
    this.notify();
    Atomics.notify(this.#words, this.#index);
  }

  /** The first step to sleep. Look for work after it, then pass its result to `wait` or `listen`. */
  announce(): number {
    return Atomics.or(this.#words, this.#index, ASLEEP) | ASLEEP;
  }

  /** Clears the bit, to spare notifiers a system call. Only for a doorbell that has one sleeper. */
  retract(): void {
    Atomics.and(this.#words, this.#index, ~ASLEEP);
  }

  /** Whether there has been a notify since the announcement that gave this ticket. */
  hasRung(ticket: number): boolean {
    return Atomics.load(this.#words, this.#index) !== ticket;
  }

  wait(ticket: number, timeoutMs: number): void {
    Atomics.wait(this.#words, this.#index, ticket, timeoutMs);
  }

  /**
   * Calls `woken` after the next notify. It is the same function every time. This keeps no thread alive.
   * False if there has been a notify already, and `woken` will run before the event loop turns.
   */
  listen(ticket: number, woken: () => void): boolean {
    if (this.#listening) return true;
    this.#listening = true;
    const waiting = Atomics.waitAsync(this.#words, this.#index, ticket);
    Promise.resolve(waiting.value).then(() => {
      this.#listening = false;
      woken();
    });
    return waiting.async;
  }
}
