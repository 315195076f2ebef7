/*
 * Lets a thread sleep on one doorbell for any number of signals.
 *
 *   per thread   | doorbell | any ready | summary: a bit per word below | ready: a bit per signal |
 *   per signal   | any armed | armed: a bit per thread slot |
 *
 * Arming follows the doorbell's rule one level up: set the bit, then look for work once more.
 * Bits are set from the finest level to the coarsest and cleared the other way, so none is overlooked.
 */
import { reserve, wordsIn } from "../memory/view.js";
import { Doorbell } from "./doorbell.js";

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
  Summary = 16,
}

const wordsFor = (bits: number): number => (bits + 31) >> 5;

function measure(
  threadSlots: number,
  signals: number,
): { ready: number; perThread: number; perSignal: number } {
  const ready = ThreadSlot.Summary + wordsFor(wordsFor(signals));
  return { ready, perThread: (ready + wordsFor(signals) + 31) & ~31, perSignal: 1 + wordsFor(threadSlots) };
}

export function createSelector(threadSlots: number, signals: number): SelectorHandle {
  const { perThread, perSignal } = measure(threadSlots, signals);
  return { buffer: reserve((threadSlots * perThread + signals * perSignal) * 4), threadSlots, signals };
}

export class Selector {
  readonly doorbells: Doorbell[];
  readonly #words: Int32Array;
  readonly #threadSlot: number;
  readonly #self: number;
  readonly #ready: number;
  readonly #perThread: number;
  readonly #perSignal: number;
  readonly #signals: number;

  constructor({ buffer, threadSlots, signals }: SelectorHandle, threadSlot: number) {
    const { ready, perThread, perSignal } = measure(threadSlots, signals);
    this.#words = wordsIn(buffer);
    this.#threadSlot = threadSlot;
    this.#self = threadSlot * perThread;
    this.#ready = ready;
    this.#perThread = perThread;
    this.#perSignal = perSignal;
    this.#signals = threadSlots * perThread;
    const doorbellOf = (slot: number): Doorbell =>
      new Doorbell(this.#words, slot * perThread + ThreadSlot.Doorbell);
    this.doorbells = Array.from({ length: threadSlots }, (_, slot) => doorbellOf(slot));
  }

  /** Asks to be told, once, when the signal is next raised. */
  arm(signal: number): void {
    const words = this.#words;
    const at = this.#signals + signal * this.#perSignal;
    words[this.#self + ThreadSlot.Reach] = Math.max(words[this.#self + ThreadSlot.Reach], (signal >> 10) + 1);
    Atomics.or(words, at + 1 + (this.#threadSlot >> 5), 1 << this.#threadSlot);
    Atomics.store(words, at, 1);
  }

  raise(signal: number): void {
    const at = this.#signals + signal * this.#perSignal;
    if (Atomics.load(this.#words, at) !== 0) this.#alert(signal, at);
  }

  #alert(signal: number, at: number): void {
    const words = this.#words;
    Atomics.store(words, at, 0);
    this.#clear(at + 1, this.#perSignal - 1, (threadSlot) => {
      const base = threadSlot * this.#perThread;
      Atomics.or(words, base + this.#ready + (signal >> 5), 1 << signal);
      Atomics.or(words, base + ThreadSlot.Summary + (signal >> 10), 1 << (signal >> 5));
      Atomics.store(words, base + ThreadSlot.AnyReady, 1);
      this.doorbells[threadSlot].notify();
    });
  }

  /** Reports, and forgets, each signal that was raised for this thread. */
  collect(raised: (signal: number) => void): void {
    if (Atomics.load(this.#words, this.#self + ThreadSlot.AnyReady) !== 0) this.#collect(raised);
  }

  #collect(raised: (signal: number) => void): void {
    const self = this.#self;
    Atomics.store(this.#words, self + ThreadSlot.AnyReady, 0);
    this.#clear(self + ThreadSlot.Summary, this.#words[self + ThreadSlot.Reach], (word) => {
      this.#clear(self + this.#ready + word, 1, (bit) => raised(word * 32 + bit));
    });
  }

  #clear(first: number, count: number, each: (bit: number) => void): void {
    for (let i = 0; i < count; i++) {
      if (Atomics.load(this.#words, first + i) === 0) continue;
      for (let bits = Atomics.exchange(this.#words, first + i, 0); bits !== 0; bits &= bits - 1) {
        each(i * 32 + 31 - Math.clz32(bits & -bits));
      }
    }
  }
}
