import { threadId } from "node:worker_threads";
import { Doorbell } from "../park/doorbell.js";
import { type Order, Signals } from "../park/signals.js";
import type { Head } from "../ring/head.js";

/** Threads whose ids differ by this share a doorbell, and are woken together. */
const SLOTS = 32;
const DOORBELLS = Signals.wordsFor(SLOTS, 1);
export const END_SIGNAL_WORDS: number = DOORBELLS + SLOTS;

/** Each end of a queue has just this signal. */
export const SIGNAL = 0;

/** The signal at one end of a queue, with the doorbells of the threads that sleep there. */
export class EndSignal extends Signals {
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
  notify(head?: Head): void {
    this.offer(SIGNAL, this.#order, head);
  }

  /** It also forgets any thread that has died. Every doorbell rings, since a notifier may have died between two steps. */
  wakeAll(): void {
    this.broadcast(SIGNAL);
    for (const doorbell of this.#doorbells) doorbell.wakeAll();
  }

  protected alert(threadSlot: number): void {
    this.#doorbells[threadSlot].notify();
  }

  /** Each competitor has a timer of its own, so nobody has to be told. */
  protected leftAsleep(): void {}
}
