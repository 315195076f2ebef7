import { threadId } from "node:worker_threads";
import { invalidOption } from "@ringstage/base";
import type { Format } from "../codec/format.js";
import type { Payload } from "../memory/view.js";
import { Miss } from "../ring/head.js";
import type { SpscRing } from "../ring/spsc.js";
import type { EndSignal } from "./end-signal.js";
import { EMPTY, type Ends, FINISHED } from "./ends.js";
import { ControlWord } from "./handle.js";

/** The first thread to push is the producer, and the first to pop is the consumer, until it is repaired. */
export class SpscEnds implements Ends {
  #producing = false;
  #consuming = false;

  constructor(
    readonly ring: SpscRing,
    readonly control: Int32Array,
    readonly format: Format,
    readonly notEmpty: EndSignal,
    readonly notFull: EndSignal,
  ) {}

  get size(): number {
    return this.ring.size;
  }

  get mayHaveMessage(): boolean {
    return this.size > 0;
  }

  get closed(): boolean {
    return this.ring.closed;
  }

  push(payload: Payload): true | Miss.Full | Miss.Closed {
    if (!this.#producing) this.#produce();
    const result = this.ring.push(payload);
    if (result === true) this.notEmpty.notify();
    return result;
  }

  pop(): unknown {
    if (!this.#consuming) this.#consume();
    const at = this.ring.front();
    if (at <= 0) return at === Miss.Closed ? FINISHED : EMPTY;
    try {
      return this.format.decode(this.ring.view, at);
    } finally {
      this.ring.shift();
      this.notFull.notify();
    }
  }

  pushFloats(values: Float64Array): number {
    if (!this.#producing) this.#produce();
    const count = this.ring.pushFloats(values);
    if (count > 0) this.notEmpty.notify();
    return count;
  }

  popFloats(into: Float64Array): number {
    if (!this.#consuming) this.#consume();
    const count = this.ring.popFloats(into);
    if (count > 0) this.notFull.notify();
    return count;
  }

  close(): void {
    this.ring.close();
  }

  repair(deadThread: number): void {
    Atomics.compareExchange(this.control, ControlWord.Consumer, deadThread + 1, 0);
    // Hold the producer's end while recounting, so that no new producer starts meanwhile.
    if (Atomics.compareExchange(this.control, ControlWord.Producer, deadThread + 1, -1) !== deadThread + 1)
      return;
    this.ring.recount();
    Atomics.store(this.control, ControlWord.Producer, 0);
  }

  #produce(): void {
    this.#hold(ControlWord.Producer, "producer");
    this.ring.becomeProducer();
    this.#producing = true;
  }

  #consume(): void {
    this.#hold(ControlWord.Consumer, "consumer");
    this.ring.becomeConsumer();
    this.#consuming = true;
  }

  #hold(end: ControlWord, role: string): void {
    const holder = Atomics.compareExchange(this.control, end, 0, threadId + 1);
    if (holder !== 0 && holder !== threadId + 1) {
      const problem = `This "spsc" queue already has a ${role}, thread ${holder - 1}; use kind "mpmc" for several`;
      throw invalidOption(problem);
    }
  }
}
