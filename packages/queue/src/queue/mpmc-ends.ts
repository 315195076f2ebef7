import { threadId } from "node:worker_threads";
import { RingstageError, setImmediate } from "@ringstage/base";
import type { Format } from "../codec/format.js";
import { Arena, type ArenaHandle } from "../memory/arena.js";
import { ThreadSlots } from "../memory/thread-slots.js";
import type { Payload } from "../memory/view.js";
import type { RingId } from "../ring/cursor.js";
import { Head, Miss } from "../ring/head.js";
import { payloadStart, payloadView, State } from "../ring/record.js";
import { repair } from "../ring/repair.js";
import { publish, settle } from "../ring/settle.js";
import { Tail } from "../ring/tail.js";
import type { EndSignal } from "./end-signal.js";
import { EMPTY, type Ends, FINISHED } from "./ends.js";

const POPPED_COUNTER = 1;

interface ThreadSlot {
  readonly arena: Arena;
  readonly head: Head;
  readonly tail: Tail;
}

export class MpmcEnds implements Ends {
  readonly #threadSlots: ThreadSlots;
  #threadSlot: ThreadSlot | undefined;
  #lastThreadSlot: ThreadSlot | undefined;

  constructor(
    readonly handle: ArenaHandle,
    readonly ring: RingId,
    readonly format: Format,
    readonly notEmpty: EndSignal,
    readonly notFull: EndSignal,
  ) {
    this.#threadSlots = new ThreadSlots(handle);
  }

  get size(): number {
    const { tail } = this.#threadSlot ?? this.#takeThreadSlot();
    // The tail first, so that the answer never passes the quota.
    tail.find();
    tail.head.front();
    return Math.max(0, tail.count - tail.head.count);
  }

  get mayHaveMessage(): boolean {
    return (this.#threadSlot ?? this.#takeThreadSlot()).head.mayHaveWork();
  }

  get closed(): boolean {
    return !(this.#threadSlot ?? this.#takeThreadSlot()).tail.find();
  }

  push(payload: Payload): true | Miss.Full | Miss.Closed {
    const { arena, tail } = this.#threadSlot ?? this.#takeThreadSlot();
    let claim: number;
    try {
      claim = tail.claim(payload);
    } catch (error) {
      this.notEmpty.notify();
      throw error;
    }
    // Memory runs out only while consumers hold large messages, and they notify when they release one.
    if (claim < 0) return claim === Miss.Closed ? Miss.Closed : Miss.Full;
    publish(arena, claim);
    this.notEmpty.notify(tail.head);
    return true;
  }

  pop(): unknown {
    const { arena, head } = this.#threadSlot ?? this.#takeThreadSlot();
    const record = head.take(State.Settled);
    if (record <= 0) {
      if (head.hasSkipped()) this.notFull.notify();
      return record === Miss.Closed ? FINISHED : EMPTY;
    }
    const hasBlob = arena.words[record] < 0;
    try {
      return this.format.decode(payloadView(arena, record), payloadStart(arena, record));
    } finally {
      if (hasBlob) settle(arena, record, POPPED_COUNTER);
      this.notFull.notify();
    }
  }

  lostRaces(end: "head" | "tail"): number {
    return (end === "head" ? this.#threadSlot?.head : this.#threadSlot?.tail)?.lostRaces ?? 0;
  }

  close(): void {
    (this.#threadSlot ?? this.#takeThreadSlot()).tail.close();
  }

  repair(deadThread: number): void {
    const { arena } = this.#threadSlot ?? this.#takeThreadSlot();
    for (
      let threadSlot = this.#threadSlots.seize(deadThread);
      threadSlot >= 0;
      threadSlot = this.#threadSlots.seize(deadThread)
    ) {
      // A message is its consumer's from the moment that it is taken.
      for (const { record } of repair(arena, threadSlot)) settle(arena, record, POPPED_COUNTER);
      this.#threadSlots.free(threadSlot);
    }
  }

  /** A thread slot is held for one turn of the event loop, so a thread that is ended while idle leaves nothing behind. */
  #takeThreadSlot(): ThreadSlot {
    const number = this.#threadSlots.take(threadId, this.#lastThreadSlot?.arena.threadSlot ?? 0);
    if (number < 0) {
      const problem = `${this.handle.shape.threadSlots} threads are using this queue, or ended while using it; call queue.watch(worker) for each`;
      throw new RingstageError("ERR_OVERLOADED", problem);
    }
    let threadSlot = this.#lastThreadSlot;
    if (threadSlot?.arena.threadSlot !== number) {
      const arena = new Arena(this.handle, number);
      threadSlot = { arena, head: new Head(arena, this.ring), tail: new Tail(arena, this.ring) };
    }
    const { arena } = threadSlot;
    setImmediate(() => {
      this.#threadSlot = undefined;
      arena.unpinAll();
      this.#threadSlots.free(number);
    });
    this.#threadSlot = this.#lastThreadSlot = threadSlot;
    return threadSlot;
  }
}
