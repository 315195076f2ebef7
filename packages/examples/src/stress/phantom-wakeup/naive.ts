import { sharedInts } from "../scenario.js";

enum Word {
  Head,
  Tail,
  Permits,
  Slots,
}

/** A queue and a counting semaphore, with one fault put in on purpose. It is here to be caught. */
export class NaiveQueue {
  constructor(readonly words: Int32Array) {}

  static create(messages: number): Int32Array {
    return sharedInts(Word.Slots + messages + 1);
  }

  pushSync(message: number): void {
    const slot = Atomics.add(this.words, Word.Tail, 1);
    Atomics.store(this.words, Word.Slots + slot, message + 1);
    Atomics.add(this.words, Word.Permits, 1);
    Atomics.notify(this.words, Word.Permits, 1);
  }

  popSync(): number {
    for (;;) {
      this.#acquire();
      for (;;) {
        const head = Atomics.load(this.words, Word.Head);
        const value = Atomics.load(this.words, Word.Slots + head);
        // The fault. The permit came from a later producer, and this slot's is still writing. Going back to
        // sleep spends the permit, so two messages are left with one between them.
        if (value === 0) break;
        if (Atomics.compareExchange(this.words, Word.Head, head, head + 1) === head) return value - 1;
      }
    }
  }

  #acquire(): void {
    for (;;) {
      const permits = Atomics.load(this.words, Word.Permits);
      if (permits === 0) Atomics.wait(this.words, Word.Permits, 0);
      else if (Atomics.compareExchange(this.words, Word.Permits, permits, permits - 1) === permits) return;
    }
  }
}
