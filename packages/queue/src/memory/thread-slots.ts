import { type ArenaHandle, threadAddress } from "./arena.js";
import { ThreadWord } from "./layout.js";
import { wordsIn } from "./view.js";

/** Hands out thread slots to the threads of a bare queue. Each slot stores the id of its thread. */
export class ThreadSlots {
  readonly #words: Int32Array;
  readonly #count: number;

  constructor(handle: ArenaHandle) {
    this.#words = wordsIn(handle.words);
    this.#count = handle.shape.threadSlots;
  }

  /** Returns -1 if every thread slot is taken. */
  take(threadId: number, preferred: number): number {
    if (this.#swap(preferred, 0, threadId + 1)) return preferred;
    for (let threadSlot = 0; threadSlot < this.#count; threadSlot++)
      if (this.#swap(threadSlot, 0, threadId + 1)) return threadSlot;
    return -1;
  }

  /** Finds a slot of a thread that has ended, and bars other repairers from it. Returns -1 if none is left. */
  seize(threadId: number): number {
    for (let threadSlot = 0; threadSlot < this.#count; threadSlot++)
      if (this.#swap(threadSlot, threadId + 1, -1)) return threadSlot;
    return -1;
  }

  free(threadSlot: number): void {
    Atomics.store(this.#words, threadAddress(threadSlot) + ThreadWord.Thread, 0);
  }

  #swap(threadSlot: number, from: number, to: number): boolean {
    return (
      Atomics.compareExchange(this.#words, threadAddress(threadSlot) + ThreadWord.Thread, from, to) === from
    );
  }
}
