// Small facts that the supervisor, or one thread, writes and that every thread reads.
import { reserve, wordsIn } from "@ringstage/queue/memory";
import { Doorbell } from "@ringstage/queue/park";
import type { RingId } from "@ringstage/queue/ring";
import type { Id } from "#api";
import { type Health, type Life, Phase } from "#policy";
import { threadSlotOfSender } from "./envelope.js";

/** The supervisor's thread slot. */
export const MAIN = 0;

export const enum ActorWord {
  /** The actor's generation, then its `Health` in 2 bits, then its `Phase` in the low 2 bits. */
  Life,
  /** While it is stopping: the generation of the actor, itself or an ancestor, whose stop this is. */
  Family,
  Restarts,
  /** Set by the sender that finds a lane at its high watermark, and cleared by the supervisor. */
  Pressure,
  Length,
}

/** Each thread slot's own f64 counters. */
export const enum ThreadStat {
  /** Which of the thread slot's threads is the live one. The supervisor writes it. */
  Incarnation,
  /** The record of the suspect that it started last. */
  Suspect,
  /** Sends begun. While the sum over all thread slots stands still, a quiet system stays quiet. */
  Sends = 8,
  /** Sends that wait for room, and what they are charged. */
  Waiting,
  WaitingBytes,
  /** Dead letters that it has sent. For each that leaves the store, the main thread subtracts from its own count. */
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
  Actor,
  Partition,
  /** For a spare lane: the hash, which is odd, of the value that has it. Until then, twice its generation. */
  NameHash,
  /** For a shared lane: how often the spare lanes beside it have been reassigned. */
  Reassignments,
  /** The hash whose name follows, the name's length in bytes, and the name. */
  NameFor,
  NameLength,
  Name,
  /** Entries of the hash table of values that have mail in the shared lane. A partition's rings each store some. */
  SharedLaneValues = Name + 16,
  Length = SharedLaneValues + 24,
}

/** Mail in the shared lane. If its messages differ in hash or in sender id, that word is `SEVERAL`. */
export const enum ValueWord {
  Hash,
  SenderId,
  /** The position after its last message, modulo 2 ** 32. */
  End,
  Length,
}

/** No hash of a value, and no sender id, is 0. */
export const SEVERAL = 0;

const VALUES_PER_RING = (RingFact.Length - RingFact.SharedLaneValues) / ValueWord.Length;
const NAME_BYTES = (RingFact.SharedLaneValues - RingFact.Name) * 4;

const enum SystemWord {
  Draining = 0,
  Memory = 1,
  Closing = 2,
  DiskFull = 3,
  Watchdog = 16,
  Length = 32,
}

export interface StatusHandle {
  readonly words: SharedArrayBuffer;
  readonly counts: SharedArrayBuffer;
  readonly slots: number;
}

export function createStatus(threadSlots: number, slots: number): StatusHandle {
  return {
    words: reserve((SystemWord.Length + slots * (ActorWord.Length + RingFact.Length)) * 4),
    counts: new SharedArrayBuffer(threadSlots * ThreadStat.Length * 8),
    slots,
  };
}

export class Status {
  /** Notified when a handler that has a timeout starts. */
  readonly watchdog: Doorbell;
  readonly #words: Int32Array;
  readonly #bytes: Buffer;
  readonly #counts: Float64Array;
  readonly #rings: number;

  constructor(handle: StatusHandle) {
    this.#words = wordsIn(handle.words);
    this.#bytes = Buffer.from(handle.words, 0, handle.words.byteLength);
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

  /** The drain has begun to stop the actors. */
  get closing(): boolean {
    return this.#words[SystemWord.Closing] !== 0;
  }

  beginClosing(): void {
    Atomics.store(this.#words, SystemWord.Closing, 1);
  }

  /** The disk is refusing dead letters, so every thread treats the store as full. */
  get diskFull(): boolean {
    return this.#words[SystemWord.DiskFull] !== 0;
  }

  set diskFull(isFull: boolean) {
    Atomics.store(this.#words, SystemWord.DiskFull, Number(isFull));
  }

  /** An index into MEMORY_LEVELS. */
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
    return this.#life(id) & 3;
  }

  health(id: Id): Health {
    return this.#life(id) >> 2;
  }

  setLife(id: Id, { phase, health }: Life): void {
    this.set(id.slot, ActorWord.Life, (id.generation << 4) | (health << 2) | phase);
  }

  /** An actor whose slot has been reused has stopped. */
  #life(id: Id): number {
    const life = this.get(id.slot, ActorWord.Life) ^ (id.generation << 4);
    return life >>> 4 === 0 ? life : Phase.Stopped;
  }

  #at(ring: number, fact: RingFact): number {
    return this.#rings + ring * RingFact.Length + fact;
  }

  fact(ring: number, fact: RingFact): number {
    return Atomics.load(this.#words, this.#at(ring, fact));
  }

  assign({ id, generation }: RingId, slot: number, partition: number): void {
    const at = this.#at(id, 0);
    this.#words.fill(0, at, at + RingFact.Length).set([slot, partition, generation << 1], at);
  }

  /** A plain read, as each send makes one. */
  nameHash(ring: number): number {
    return this.#words[this.#at(ring, RingFact.NameHash)];
  }

  /** Gives a spare lane to another hash, unless it has been reassigned since it was seen to have `from`. */
  reassign(ring: number, from: number, to: number): boolean {
    return Atomics.compareExchange(this.#words, this.#at(ring, RingFact.NameHash), from, to) === from;
  }

  /** Returns the count before. */
  countReassignment(ring: number): number {
    return Atomics.add(this.#words, this.#at(ring, RingFact.Reassignments), 1);
  }

  setName(ring: number, name: string, hash: number): void {
    if (this.fact(ring, RingFact.NameHash) !== hash || this.fact(ring, RingFact.NameFor) === hash) return;
    const at = this.#at(ring, 0);
    const fitting =
      Buffer.byteLength(name) <= NAME_BYTES ? name : `${name.slice(0, 18)}~${(hash >>> 0).toString(16)}`;
    this.#words[at + RingFact.NameLength] = this.#bytes.write(fitting, (at + RingFact.Name) * 4, NAME_BYTES);
    Atomics.store(this.#words, at + RingFact.NameFor, hash);
  }

  nameOf(ring: number): string | undefined {
    if (this.fact(ring, RingFact.NameFor) !== this.fact(ring, RingFact.NameHash)) return undefined;
    const start = this.#at(ring, RingFact.Name) * 4;
    return this.#bytes.toString("utf8", start, start + this.fact(ring, RingFact.NameLength));
  }

  /** The entry of the table for a hash, as an index for `valueWord` and `setValueWord`. */
  valueEntryOf(rings: readonly RingId[], hash: number): number {
    const entry = hash >>> 1;
    const { id } = rings[Math.floor(entry / VALUES_PER_RING) % rings.length];
    return this.#at(id, RingFact.SharedLaneValues) + (entry % VALUES_PER_RING) * ValueWord.Length;
  }

  valueWord(entry: number, word: ValueWord): number {
    return Atomics.load(this.#words, entry + word);
  }

  setValueWord(entry: number, word: ValueWord, value: number): void {
    Atomics.store(this.#words, entry + word, value);
  }

  count(threadSlot: number, count: ThreadStat): number {
    return this.#counts[threadSlot * ThreadStat.Length + count];
  }

  add(threadSlot: number, count: ThreadStat, amount: number): void {
    this.#counts[threadSlot * ThreadStat.Length + count] += amount;
  }

  setCount(threadSlot: number, count: ThreadStat, value: number): void {
    this.#counts[threadSlot * ThreadStat.Length + count] = value;
  }

  addLetters(threadSlot: number, letters: number, bytes: number): void {
    this.add(threadSlot, ThreadStat.Letters, letters);
    this.add(threadSlot, ThreadStat.LetterBytes, bytes);
  }

  total(count: ThreadStat): number {
    let sum = 0;
    for (let i: number = count; i < this.#counts.length; i += ThreadStat.Length) sum += this.#counts[i];
    return sum;
  }

  /** The sender id of the thread that is in the slot now. */
  senderId(threadSlot: number): number {
    return ((this.count(threadSlot, ThreadStat.Incarnation) + 1) << 8) | threadSlot;
  }

  /** Whether the thread with that sender id is still running. */
  isAlive(senderId: number): boolean {
    return this.senderId(threadSlotOfSender(senderId)) === senderId;
  }
}
