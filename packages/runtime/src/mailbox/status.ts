// Small facts that the supervisor, or one thread, writes and that every thread reads.
import { Doorbell } from "#queue";
import type { Id } from "../contract/control.js";

export const enum Phase {
  Open,
  /** Only the actors that are stopping with it may send to it. */
  Stopping,
  /** Its workers start nothing more. */
  Closed,
  Stopped,
}

export const enum ActorWord {
  /** The generation, with the phase in the low 2 bits. */
  Life,
  Halted,
  /** While it is stopping: the generation of the actor, itself or an ancestor, whose stop this is. */
  Family,
  /** Workers that are down. */
  Down,
  Restarts,
  Length,
}

/** Each seat's own f64 counters. */
export const enum SeatCount {
  /** Which of the seat's threads is the live one. The supervisor writes it. */
  Incarnation,
  /** Sends begun. While the sum over all seats stands still, a quiet system stays quiet. */
  Sends = 8,
  Waiting,
  /** Dead letters that it has posted. The supervisor takes off those that leave the store from its own. */
  Letters,
  LetterBytes,
  Length = 16,
}

const enum SystemWord {
  Draining = 0,
  Watchdog = 16,
  Length = 32,
}

export interface StatusHandle {
  readonly words: SharedArrayBuffer;
  readonly counts: SharedArrayBuffer;
  readonly slots: number;
}

export function createStatus(seats: number, slots: number): StatusHandle {
  return {
    words: new SharedArrayBuffer((SystemWord.Length + slots * (ActorWord.Length + 1)) * 4),
    counts: new SharedArrayBuffer(seats * SeatCount.Length * 8),
    slots,
  };
}

export class Status {
  /** Rung when a handler that has a timeout starts. */
  readonly watchdog: Doorbell;
  readonly #words: Int32Array;
  readonly #counts: Float64Array;
  readonly #owners: number;

  constructor(handle: StatusHandle) {
    this.#words = new Int32Array(handle.words);
    this.#counts = new Float64Array(handle.counts);
    this.#owners = SystemWord.Length + handle.slots * ActorWord.Length;
    this.watchdog = new Doorbell(this.#words, SystemWord.Watchdog);
  }

  get draining(): boolean {
    return this.#words[SystemWord.Draining] !== 0;
  }

  beginDrain(): void {
    Atomics.store(this.#words, SystemWord.Draining, 1);
  }

  /** A plain read. The supervisor follows each write that must be seen with a signal or a call. */
  get(slot: number, word: ActorWord): number {
    return this.#words[SystemWord.Length + slot * ActorWord.Length + word];
  }

  set(slot: number, word: ActorWord, value: number): void {
    Atomics.store(this.#words, SystemWord.Length + slot * ActorWord.Length + word, value);
  }

  phase(id: Id): Phase {
    const life = this.get(id.slot, ActorWord.Life) ^ (id.generation << 2);
    return life >>> 2 === 0 ? life : Phase.Stopped;
  }

  setPhase(id: Id, phase: Phase): void {
    this.set(id.slot, ActorWord.Life, (id.generation << 2) | phase);
  }

  /** The slot of the actor that a ring belongs to. */
  ownerOf(ring: number): number {
    return this.#words[this.#owners + ring];
  }

  setOwner(ring: number, slot: number): void {
    this.#words[this.#owners + ring] = slot;
  }

  count(seat: number, count: SeatCount): number {
    return this.#counts[seat * SeatCount.Length + count];
  }

  add(seat: number, count: SeatCount, amount: number): void {
    this.#counts[seat * SeatCount.Length + count] += amount;
  }

  total(count: SeatCount): number {
    let sum = 0;
    for (let i: number = count; i < this.#counts.length; i += SeatCount.Length) sum += this.#counts[i];
    return sum;
  }

  /** How envelopes name the thread that is in the seat now. */
  origin(seat: number): number {
    return ((this.count(seat, SeatCount.Incarnation) + 1) << 8) | seat;
  }
}
