import { threadId } from "node:worker_threads";
import { RingstageError, setImmediate } from "@ringstage/base";
import type { Format } from "../codec/format.js";
import { Arena, type ArenaHandle } from "../memory/arena.js";
import { Seats } from "../memory/seats.js";
import type { Payload } from "../memory/view.js";
import type { Doorbell } from "../park/doorbell.js";
import type { RingId } from "../ring/cursor.js";
import { Head, Miss } from "../ring/head.js";
import { payloadStart, payloadView, State } from "../ring/record.js";
import { repair } from "../ring/repair.js";
import { publish, settle } from "../ring/settle.js";
import { Tail } from "../ring/tail.js";
import { EMPTY, type Ends, FINISHED } from "./ends.js";

const POPPED_TALLY = 1;

interface Seat {
  readonly arena: Arena;
  readonly head: Head;
  readonly tail: Tail;
}

export class MpmcEnds implements Ends {
  readonly #seats: Seats;
  #seat: Seat | undefined;
  #lastSeat: Seat | undefined;

  constructor(
    readonly handle: ArenaHandle,
    readonly ring: RingId,
    readonly format: Format,
    readonly notEmpty: Doorbell,
    readonly notFull: Doorbell,
  ) {
    this.#seats = new Seats(handle);
  }

  get size(): number {
    const { tail } = this.#seat ?? this.#sit();
    // The tail first, so that the answer never passes the quota.
    tail.find();
    tail.head.front();
    return Math.max(0, tail.count - tail.head.count);
  }

  get closed(): boolean {
    return !(this.#seat ?? this.#sit()).tail.find();
  }

  push(payload: Payload): true | Miss.Full | Miss.Closed {
    const { arena, tail } = this.#seat ?? this.#sit();
    let claim: number;
    try {
      claim = tail.claim(payload);
    } catch (error) {
      this.notEmpty.ring();
      throw error;
    }
    // Memory runs out only while consumers hold large messages, and they ring when they let go.
    if (claim < 0) return claim === Miss.Closed ? Miss.Closed : Miss.Full;
    publish(arena, claim);
    this.notEmpty.ring();
    return true;
  }

  pop(): unknown {
    const { arena, head } = this.#seat ?? this.#sit();
    const record = head.take(State.Settled);
    if (record <= 0) {
      if (head.hasSkipped()) this.notFull.ring();
      return record === Miss.Closed ? FINISHED : EMPTY;
    }
    const hasBlob = arena.words[record] < 0;
    try {
      return this.format.decode(payloadView(arena, record), payloadStart(arena, record));
    } finally {
      if (hasBlob) settle(arena, record, POPPED_TALLY);
      this.notFull.ring();
    }
  }

  wasCrowdedOut(end: "head" | "tail"): boolean {
    const seat = this.#seat;
    return seat !== undefined && (end === "head" ? seat.head : seat.tail).wasCrowdedOut();
  }

  close(): void {
    (this.#seat ?? this.#sit()).tail.close();
  }

  repair(deadThread: number): void {
    const { arena } = this.#seat ?? this.#sit();
    for (let seat = this.#seats.seize(deadThread); seat >= 0; seat = this.#seats.seize(deadThread)) {
      // A message is its consumer's from the moment that it is taken.
      for (const { record } of repair(arena, seat)) settle(arena, record, POPPED_TALLY);
      this.#seats.free(seat);
    }
  }

  /** A seat is held for one turn of the event loop, so a thread that is ended while idle leaves nothing behind. */
  #sit(): Seat {
    const number = this.#seats.take(threadId, this.#lastSeat?.arena.seat ?? 0);
    if (number < 0) {
      throw new RingstageError(
        "ERR_OVERLOADED",
        `${this.handle.shape.seats} threads are using this queue, or ended while using it; call queue.watch(worker) for each`,
      );
    }
    let seat = this.#lastSeat;
    if (seat?.arena.seat !== number) {
      const arena = new Arena(this.handle, number);
      seat = { arena, head: new Head(arena, this.ring), tail: new Tail(arena, this.ring) };
    }
    const { arena } = seat;
    setImmediate(() => {
      this.#seat = undefined;
      arena.unpinAll();
      this.#seats.free(number);
    });
    this.#seat = this.#lastSeat = seat;
    return seat;
  }
}
