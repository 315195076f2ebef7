import { threadId } from "node:worker_threads";
import { Doorbell } from "../park/doorbell.js";
import { type Order, Signals } from "../park/signals.js";

/** Threads whose ids differ by this share a doorbell, and are woken together. */
const SLOTS = 32;
const DOORBELLS = Signals.wordsFor(SLOTS, 1);
export const SLEEPERS_WORDS: number = DOORBELLS + SLOTS;

/** Each end of a queue has just this signal. */
export const SIGNAL = 0;

/** The threads that sleep at one end of a queue. */
export class Sleepers extends Signals {
  /** This thread's. */
  readonly doorbell: Doorbell;
  readonly #doorbells: Doorbell[];
  readonly #order: Order;

  constructor(words: Int32Array, order: Order) {
    super(words, SLOTS, threadId % SLOTS);
    this.#doorbells = Array.from({ length: SLOTS }, (_, slot) => new Doorbell(words, DOORBELLS + slot));
    this.doorbell = this.#doorbells[this.threadSlot];
    this.#order = order;
  }

  /** There is a message, or room for one. */
  notify(): void {
    this.offer(SIGNAL, this.#order);
  }

  /** It trusts no mask, since a notifier may have died between any two of its steps. */
  wakeAll(): void {
    for (const doorbell of this.#doorbells) doorbell.wakeAll();
  }

  protected alert(threadSlot: number): void {
    this.#doorbells[threadSlot].notify();
  }
}
