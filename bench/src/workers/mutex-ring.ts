const enum Word {
  Lock,
  Head,
  Tail,
  /** How many threads wait for the other end to move. */
  Sleepers,
  Length,
}

const CAPACITY = 16_384;

export function createMutexRing(): SharedArrayBuffer {
  return new SharedArrayBuffer(Word.Length * 4 + CAPACITY * 8);
}

/** The textbook ring: one futex lock round both ends, and a wait on the other end's counter. */
export class MutexRing {
  readonly #words: Int32Array;
  readonly #slots: Float64Array;

  constructor(buffer: SharedArrayBuffer) {
    this.#words = new Int32Array(buffer, 0, Word.Length);
    this.#slots = new Float64Array(buffer, Word.Length * 4);
  }

  pushSync(value: number): void {
    const words = this.#words;
    for (this.#lock(); words[Word.Tail] - words[Word.Head] === CAPACITY;) this.#await(Word.Head);
    this.#slots[words[Word.Tail]++ % CAPACITY] = value;
    this.#leave(Word.Tail);
  }

  popSync(): number {
    const words = this.#words;
    for (this.#lock(); words[Word.Tail] === words[Word.Head];) this.#await(Word.Tail);
    const value = this.#slots[words[Word.Head]++ % CAPACITY];
    this.#leave(Word.Head);
    return value;
  }

  #lock(): void {
    if (Atomics.compareExchange(this.#words, Word.Lock, 0, 1) === 0) return;
    while (Atomics.exchange(this.#words, Word.Lock, 2) !== 0) Atomics.wait(this.#words, Word.Lock, 2);
  }

  #unlock(): void {
    if (Atomics.exchange(this.#words, Word.Lock, 0) === 2) Atomics.notify(this.#words, Word.Lock, 1);
  }

  #leave(moved: Word): void {
    const sleepers = this.#words[Word.Sleepers];
    this.#unlock();
    if (sleepers > 0) Atomics.notify(this.#words, moved, 1);
  }

  #await(counter: Word): void {
    const seen = this.#words[counter];
    this.#words[Word.Sleepers]++;
    this.#unlock();
    Atomics.wait(this.#words, counter, seen);
    this.#lock();
    this.#words[Word.Sleepers]--;
  }
}
