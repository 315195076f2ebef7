/*
 * Lets a thread sleep on one doorbell for any number of signals.
 *
 *   | the signals | for each thread slot, and then for the monitor: |
 *                 | doorbell | any ready | summary: a bit per word below | ready: a bit per signal |
 *
 * Bits are set from the finest level to the coarsest and cleared the other way, so none is overlooked.
 */

import { reserve, wordsIn } from "../memory/view.js";
import { Doorbell } from "./doorbell.js";
import { Signals, takeBits, wordsFor } from "./signals.js";

export interface SelectorHandle {
  readonly buffer: SharedArrayBuffer;
  readonly threadSlots: number;
  readonly signals: number;
}

const enum ThreadSlot {
  Doorbell = 0,
  AnyReady = 1,
  /** One past the highest summary word that was ever used. */
  Reach = 2,
  /** In the monitor's slot: 1 while it runs. */
  Monitored = 3,
  Summary = 16,
}

function measure(threadSlots: number, signals: number): { first: number; ready: number; perThread: number } {
  const ready = ThreadSlot.Summary + wordsFor(wordsFor(signals));
  const perThread = (ready + wordsFor(signals) + 31) & ~31;
  return { first: Signals.wordsFor(threadSlots, signals), ready, perThread };
}

export function createSelector(threadSlots: number, signals: number): SelectorHandle {
  const { first, perThread } = measure(threadSlots, signals);
  return { buffer: reserve((first + (threadSlots + 1) * perThread) * 4), threadSlots, signals };
}

export class Selector extends Signals {
  /** By thread slot. The last is the monitor's. */
  readonly doorbells: Doorbell[];
  readonly #words: Int32Array;
  readonly #first: number;
  readonly #self: number;
  readonly #ready: number;
  readonly #perThread: number;
  readonly #monitor: number;

  /** The monitor gives `threadSlots` as its thread slot. */
  constructor({ buffer, threadSlots, signals }: SelectorHandle, threadSlot: number) {
    const words = wordsIn(buffer);
    super(words, threadSlots, threadSlot);
    const { first, ready, perThread } = measure(threadSlots, signals);
    this.#words = words;
    this.#first = first;
    this.#ready = ready;
    this.#perThread = perThread;
    this.#monitor = threadSlots;
    this.#self = this.#baseOf(threadSlot);
    // Any thread may tell the monitor of any signal.
    if (threadSlot === threadSlots) this.#reach(signals - 1);
    const doorbellOf = (slot: number): Doorbell =>
      new Doorbell(words, this.#baseOf(slot) + ThreadSlot.Doorbell);
    this.doorbells = Array.from({ length: threadSlots + 1 }, (_, slot) => doorbellOf(slot));
  }

  /** While this is false, a competitor must watch its signal too. Whoever clears it must then wake them all. */
  get monitored(): boolean {
    return Atomics.load(this.#words, this.#baseOf(this.#monitor) + ThreadSlot.Monitored) !== 0;
  }

  set monitored(isMonitored: boolean) {
    Atomics.store(this.#words, this.#baseOf(this.#monitor) + ThreadSlot.Monitored, Number(isMonitored));
  }

  override watch(signal: number): void {
    this.#reach(signal);
    super.watch(signal);
  }

  override compete(signal: number): void {
    this.#reach(signal);
    super.compete(signal);
  }

  /** Reports, and forgets, each signal that was raised for this thread. */
  collect(raised: (signal: number) => void): void {
    if (Atomics.load(this.#words, this.#self + ThreadSlot.AnyReady) !== 0) this.#collect(raised);
  }

  protected alert(threadSlot: number, signal: number): void {
    const words = this.#words;
    const base = this.#baseOf(threadSlot);
    Atomics.or(words, base + this.#ready + (signal >> 5), 1 << signal);
    Atomics.or(words, base + ThreadSlot.Summary + (signal >> 10), 1 << (signal >> 5));
    Atomics.store(words, base + ThreadSlot.AnyReady, 1);
    this.doorbells[threadSlot].notify();
  }

  protected leftAsleep(signal: number): void {
    this.alert(this.#monitor, signal);
  }

  #baseOf(threadSlot: number): number {
    return this.#first + threadSlot * this.#perThread;
  }

  #reach(signal: number): void {
    const at = this.#self + ThreadSlot.Reach;
    if (this.#words[at] <= signal >> 10) this.#words[at] = (signal >> 10) + 1;
  }

  #collect(raised: (signal: number) => void): void {
    const words = this.#words;
    const self = this.#self;
    Atomics.store(words, self + ThreadSlot.AnyReady, 0);
    takeBits(words, self + ThreadSlot.Summary, words[self + ThreadSlot.Reach], (word) => {
      takeBits(words, self + this.#ready + word, 1, (bit) => raised(word * 32 + bit));
    });
  }
}
