// Small facts that the supervisor, or one thread, writes and that every thread reads.
import { Doorbell, type RingId, reserve, wordsIn } from "#queue";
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
  Restarts,
  /** Set by the sender that finds a lane at its high watermark, and cleared by the supervisor. */
  Pressure,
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
  /** Of the handler that is first to overrun: when the thread is to be killed, or 0; its record; and its actor's slot. */
  KillAt,
  KillRecord,
  KillSlot,
  Length = 16,
}

export const enum RingFact {
  /** The slot of its actor, and its partition there. */
  Owner,
  Partition,
  /** For a spare lane: the hash, which is odd, of the value that has it. Until then, twice its generation. */
  NameHash,
  /** One more than the name's length in bytes, then the name. */
  NameLength,
  Name,
  Length = 20,
}

const NAME_BYTES = (RingFact.Length - RingFact.Name) * 4;

const enum SystemWord {
  Draining = 0,
  Memory = 1,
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
    words: reserve((SystemWord.Length + slots * (ActorWord.Length + RingFact.Length)) * 4),
    counts: new SharedArrayBuffer(seats * SeatCount.Length * 8),
    slots,
  };
}

export class Status {
  /** Rung when a handler that has a timeout starts. */
  readonly watchdog: Doorbell;
  readonly #words: Int32Array;
  readonly #counts: Float64Array;
  readonly #rings: number;

  constructor(handle: StatusHandle) {
    this.#words = wordsIn(handle.words);
    this.#counts = new Float64Array(handle.counts);
    this.#rings = SystemWord.Length + handle.slots * ActorWord.Length;
    this.watchdog = new Doorbell(this.#words, SystemWord.Watchdog);
  }

  get draining(): boolean {
    return this.#words[SystemWord.Draining] !== 0;
  }

  beginDrain(): void {
    Atomics.store(this.#words, SystemWord.Draining, 1);
  }

  /** A place in MEMORY_LEVELS. */
  get memory(): number {
    return this.#words[SystemWord.Memory];
  }

  set memory(level: number) {
    Atomics.store(this.#words, SystemWord.Memory, level);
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

  fact(ring: number, fact: RingFact): number {
    return Atomics.load(this.#words, this.#rings + ring * RingFact.Length + fact);
  }

  assign({ id, generation }: RingId, owner: number, partition: number): void {
    this.#words.set([owner, partition, generation << 1, 0], this.#rings + id * RingFact.Length);
  }

  /** The hash that holds the lane once we have tried for it, or undefined if the ring is not the one that we knew. */
  claimName({ id, generation }: RingId, hash: number): number | undefined {
    const held = Atomics.compareExchange(
      this.#words,
      this.#rings + id * RingFact.Length + RingFact.NameHash,
      generation << 1,
      hash,
    );
    return held === generation << 1 ? hash : (held & 1) === 1 ? held : undefined;
  }

  setName(ring: number, name: string, hash: number): void {
    if (this.fact(ring, RingFact.NameHash) !== hash || this.fact(ring, RingFact.NameLength) !== 0) return;
    const fitting =
      Buffer.byteLength(name) <= NAME_BYTES ? name : `${name.slice(0, 18)}~${(hash >>> 0).toString(16)}`;
    Atomics.store(
      this.#words,
      this.#rings + ring * RingFact.Length + RingFact.NameLength,
      1 + this.#nameCell(ring).write(fitting),
    );
  }

  nameOf(ring: number): string | undefined {
    const length = this.fact(ring, RingFact.NameLength);
    return length === 0 ? undefined : this.#nameCell(ring).toString("utf8", 0, length - 1);
  }

  #nameCell(ring: number): Buffer {
    return Buffer.from(
      this.#words.buffer,
      (this.#rings + ring * RingFact.Length + RingFact.Name) * 4,
      NAME_BYTES,
    );
  }

  count(seat: number, count: SeatCount): number {
    return this.#counts[seat * SeatCount.Length + count];
  }

  add(seat: number, count: SeatCount, amount: number): void {
    this.#counts[seat * SeatCount.Length + count] += amount;
  }

  setCount(seat: number, count: SeatCount, value: number): void {
    this.#counts[seat * SeatCount.Length + count] = value;
  }

  addLetters(seat: number, letters: number, bytes: number): void {
    this.add(seat, SeatCount.Letters, letters);
    this.add(seat, SeatCount.LetterBytes, bytes);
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
