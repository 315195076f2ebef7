import { type ArenaHandle, seatAddress } from "./arena.js";
import { SeatWord } from "./layout.js";
import { wordsIn } from "./view.js";

/** Seats for threads that have no supervisor to hand them out. Each names the thread that holds it. */
export class Seats {
  readonly #words: Int32Array;
  readonly #count: number;

  constructor(handle: ArenaHandle) {
    this.#words = wordsIn(handle.words);
    this.#count = handle.shape.seats;
  }

  /** Returns -1 if every seat is taken. */
  take(threadId: number, preferred: number): number {
    if (this.#swap(preferred, 0, threadId + 1)) return preferred;
    for (let seat = 0; seat < this.#count; seat++) if (this.#swap(seat, 0, threadId + 1)) return seat;
    return -1;
  }

  /** Finds a seat of a thread that has ended, and bars other repairers from it. Returns -1 if none is left. */
  seize(threadId: number): number {
    for (let seat = 0; seat < this.#count; seat++) if (this.#swap(seat, threadId + 1, -1)) return seat;
    return -1;
  }

  free(seat: number): void {
    Atomics.store(this.#words, seatAddress(seat) + SeatWord.Thread, 0);
  }

  #swap(seat: number, from: number, to: number): boolean {
    return Atomics.compareExchange(this.#words, seatAddress(seat) + SeatWord.Thread, from, to) === from;
  }
}
