import { List, RingstageError } from "@ringstage/base";

/** A freed number is not reused until this many others are free, so that a stopped actor's stats stay readable for a while. */
const RESTING = 1024;

/** Hands out the numbers of slots, or of rings. */
export class IdAllocator {
  readonly #freed = new List<number>();
  #next: number;

  constructor(
    first: number,
    readonly limit: number,
  ) {
    this.#next = first;
  }

  take(): number {
    if (this.#next === this.limit && this.#freed.size === 0) {
      const problem =
        "The system has no room for more actors, lanes or topics; stop some, lower lanes.max, or raise maxSharedBytes";
      throw new RingstageError("ERR_OVERLOADED", problem);
    }
    return this.#freed.size > RESTING || this.#next === this.limit
      ? (this.#freed.shift() as number)
      : this.#next++;
  }

  give(number: number): void {
    this.#freed.push(number);
  }
}
