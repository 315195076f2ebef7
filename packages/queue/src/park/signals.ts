/*
 * Decides which threads to wake. A thread waits for a signal in one of two ways. Every *watcher* is woken. Of the
 * *competitors*, which all want the same work, one is woken, and becomes a *searcher*.
 *
 *   per thread   | busy |
 *   per signal   | state | last woken | wakes | and a bit per thread slot for: watchers | competitors | searchers |
 *
 * No other competitor is woken while there is a searcher. A search ends when its thread competes again, having found no
 * work, or hands over. A searcher may die or be stuck, so whoever lets threads compete must also look, on a timer, for work
 * that waits. docs/wake-ups.md has the argument.
 */

const enum State {
  /** There may be a watcher. */
  Watched = 1,
  /** There is no searcher, so the next offer must wake a competitor. */
  Wanted = 2,
  /** Set by `isStalled`. A searcher that catches up clears it, and so does a change of searcher. */
  Marked = 4,
}

const enum SignalWord {
  State,
  LastWoken,
  Wakes,
  Watchers,
}

/** Which competitor to wake. */
export const enum Order {
  /** The one in the lowest thread slot that is not busy. Work then stays on a few threads, whose code V8 has compiled. */
  Lowest,
  /** Each in turn, so that none starves. */
  InTurn,
  /** This thread, which is awake already. */
  Self,
}

export const wordsFor = (bits: number): number => (bits + 31) >> 5;

/** The signals begin on a cache line of their own. */
const headerWords = (threadSlots: number): number => (threadSlots + 31) & ~31;

/** Clears `count` words, and calls `each` with the number of every bit that was set. */
export function takeBits(words: Int32Array, first: number, count: number, each: (bit: number) => void): void {
  for (let i = 0; i < count; i++) {
    if (Atomics.load(words, first + i) === 0) continue;
    for (let bits = Atomics.exchange(words, first + i, 0); bits !== 0; bits &= bits - 1)
      each(i * 32 + lowestBit(bits));
  }
}

export const lowestBit = (bits: number): number => 31 - Math.clz32(bits & -bits);

/** One thread's view of the signals. After `watch`, `compete` or `release`, the caller must look for work once more. */
export abstract class Signals {
  readonly #words: Int32Array;
  readonly #threadSlots: number;
  readonly #maskWords: number;
  readonly #first: number;
  readonly #perSignal: number;

  /** The signals take the first `Signals.wordsFor` of `words`. */
  constructor(
    words: Int32Array,
    threadSlots: number,
    readonly threadSlot: number,
  ) {
    this.#words = words;
    this.#threadSlots = threadSlots;
    this.#maskWords = wordsFor(threadSlots);
    this.#first = headerWords(threadSlots);
    this.#perSignal = SignalWord.Watchers + this.#maskWords * 3;
  }

  static wordsFor(threadSlots: number, signals: number): number {
    return (
      (headerWords(threadSlots) + signals * (SignalWord.Watchers + wordsFor(threadSlots) * 3) + 31) & ~31
    );
  }

  /** Tells a thread that the signal was raised. */
  protected abstract alert(threadSlot: number, signal: number): void;

  /** Competitors are being left asleep because there is a searcher. */
  protected abstract leftAsleep(signal: number): void;

  /** Asks to be woken, once, when the signal is next raised or offered. */
  watch(signal: number): void {
    const at = this.#at(signal);
    this.#join(at + SignalWord.Watchers, this.threadSlot);
    Atomics.or(this.#words, at, State.Watched);
  }

  /** Asks to be among those of whom an offer wakes one. This ends the caller's search. */
  compete(signal: number): void {
    this.#join(this.#competitors(this.#at(signal)), this.threadSlot);
    this.release(signal);
  }

  /** Stops competing. */
  withdraw(signal: number): void {
    this.#leave(this.#competitors(this.#at(signal)), this.threadSlot);
  }

  /** Ends this thread's search. If the caller then finds work that it will not do soon, it must offer it. */
  release(signal: number): void {
    const at = this.#at(signal);
    // Leave first and count second: of two searchers that end together, at least one sees that it was the last.
    this.#leave(this.#searchers(at), this.threadSlot);
    if (this.#count(this.#searchers(at)) === 0) Atomics.or(this.#words, at, State.Wanted);
    else this.leftAsleep(signal);
  }

  /** Ends every search, as its searchers may be dead or stuck. */
  releaseAll(signal: number): void {
    const at = this.#at(signal);
    takeBits(this.#words, this.#searchers(at), this.#maskWords, () => {});
    Atomics.or(this.#words, at, State.Wanted);
  }

  /** Makes the caller, which is awake, a searcher. */
  search(signal: number): void {
    const at = this.#at(signal);
    Atomics.and(this.#words, at, ~State.Wanted);
    this.#join(this.#searchers(at), this.threadSlot);
    this.leftAsleep(signal);
  }

  /** Wakes the watchers. */
  raise(signal: number): void {
    const at = this.#at(signal);
    if ((Atomics.load(this.#words, at) & State.Watched) !== 0) this.#wakeWatchers(signal, at);
  }

  /**
   * There is new work. Wakes the watchers and, unless there is a searcher, one competitor. If a `head` is given, nobody is
   * woken for work that has gone already, or that lies behind a claim: that claim's producer has yet to make its own offer.
   */
  offer(signal: number, order: Order, head?: { mayHaveWork(): boolean }): void {
    const at = this.#at(signal);
    const state = Atomics.load(this.#words, at);
    if ((state & State.Watched) !== 0) this.#wakeWatchers(signal, at);
    if ((state & State.Wanted) !== 0 && head?.mayHaveWork() !== false) this.#wakeOne(signal, at, order);
  }

  /** Wakes the watchers and every competitor. None of them becomes a searcher. */
  broadcast(signal: number): void {
    const at = this.#at(signal);
    this.releaseAll(signal);
    this.#wakeWatchers(signal, at);
    this.#wakeEach(this.#competitors(at), signal);
  }

  /** A busy thread is chosen only if all the other competitors are busy too. This is a hint, so a plain write will do. */
  set busy(isBusy: boolean) {
    if (this.#words[this.threadSlot] !== Number(isBusy)) this.#words[this.threadSlot] = Number(isBusy);
  }

  /** Changes each time that an offer wakes a competitor. */
  wakeCount(signal: number): number {
    return this.#words[this.#at(signal) + SignalWord.Wakes];
  }

  /** The caller has found no work, so none is waiting for the searcher. */
  caughtUp(signal: number): void {
    const at = this.#at(signal);
    if ((this.#words[at] & State.Marked) !== 0) Atomics.and(this.#words, at, ~State.Marked);
  }

  /** Whether competitors are asleep because there is a searcher. */
  isSearching(signal: number): boolean {
    const at = this.#at(signal);
    return (Atomics.load(this.#words, at) & State.Wanted) === 0 && this.countCompetitors(signal) > 0;
  }

  /** Whether the searcher of the last call is still the searcher, and has not caught up since. */
  isStalled(signal: number): boolean {
    return (
      (Atomics.or(this.#words, this.#at(signal), State.Marked) & (State.Marked | State.Wanted)) ===
      State.Marked
    );
  }

  countCompetitors(signal: number): number {
    return this.#count(this.#competitors(this.#at(signal)));
  }

  #count(first: number): number {
    let count = 0;
    for (let i = 0; i < this.#maskWords; i++)
      for (let bits = Atomics.load(this.#words, first + i); bits !== 0; bits &= bits - 1) count++;
    return count;
  }

  #at(signal: number): number {
    return this.#first + signal * this.#perSignal;
  }

  #competitors(at: number): number {
    return at + SignalWord.Watchers + this.#maskWords;
  }

  #searchers(at: number): number {
    return at + SignalWord.Watchers + this.#maskWords * 2;
  }

  #join(mask: number, threadSlot: number): void {
    Atomics.or(this.#words, mask + (threadSlot >> 5), 1 << threadSlot);
  }

  #leave(mask: number, threadSlot: number): void {
    Atomics.and(this.#words, mask + (threadSlot >> 5), ~(1 << threadSlot));
  }

  #wakeWatchers(signal: number, at: number): void {
    Atomics.and(this.#words, at, ~State.Watched);
    this.#wakeEach(at + SignalWord.Watchers, signal);
  }

  #wakeEach(mask: number, signal: number): void {
    takeBits(this.#words, mask, this.#maskWords, (threadSlot) => this.alert(threadSlot, signal));
  }

  /** Whoever clears Wanted owes the wake-up. A thread that joins after the choice sets Wanted again, and looks for itself. */
  #wakeOne(signal: number, at: number, order: Order): void {
    const words = this.#words;
    if ((Atomics.and(words, at, ~(State.Wanted | State.Marked)) & State.Wanted) === 0) return;
    const mask = this.#competitors(at);
    let count = 0;
    let chosen = -1;
    let least = Infinity;
    for (let i = 0; i < this.#maskWords; i++) {
      for (let bits = Atomics.load(words, mask + i); bits !== 0; bits &= bits - 1, count++) {
        const threadSlot = i * 32 + lowestBit(bits);
        const distance = this.#distance(threadSlot, at, order);
        if (distance >= least) continue;
        least = distance;
        chosen = threadSlot;
      }
    }
    // They are all busy, so none has to be roused, and whichever is free first takes the work.
    if (chosen < 0) this.#wakeEach(mask, signal);
    else {
      words[at + SignalWord.LastWoken] = chosen;
      words[at + SignalWord.Wakes]++;
      this.#leave(mask, chosen);
      this.#join(this.#searchers(at), chosen);
      this.alert(chosen, signal);
      if (count > 1) this.leftAsleep(signal);
    }
  }

  /** The competitor with the least is woken. */
  #distance(threadSlot: number, at: number, order: Order): number {
    if (order === Order.Lowest) return this.#words[threadSlot] === 0 ? threadSlot : Infinity;
    const first = order === Order.Self ? this.threadSlot : this.#words[at + SignalWord.LastWoken] + 1;
    return (threadSlot - first + this.#threadSlots) % this.#threadSlots;
  }
}
