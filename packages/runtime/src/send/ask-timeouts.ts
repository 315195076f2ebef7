import { RingstageError } from "@ringstage/base";
import { isPending, type RingId, State, stateOf } from "@ringstage/queue/ring";
import { STANDSTILL_MS } from "../api/rules.js";
import type { MailboxAddress } from "../mailbox/address.js";
import { Flag, failuresOf, hasFlag } from "../mailbox/envelope.js";
import { Meter } from "../mailbox/meter.js";
import { halted } from "../settle/errors.js";
import type { Ask } from "./asks.js";
import type { Lane } from "./lane.js";

/** A count that grows as mail moves, when it last changed, and when it was last read. */
interface Motion {
  count: number;
  movedAt: number;
  readAt: number;
  /** A worker holds some of the mail. */
  inHand: boolean;
}

/** Applies the default timeout, which counts time from the first attempt, and time in a queue only while the queue stands still. */
export class AskTimeouts {
  /** Of lanes, partitions and whole mailboxes. */
  readonly #motions = new WeakMap<object, Motion>();

  /** What a sweep at that time does with each ask. */
  checkerAt(time: number): (ask: Ask) => void {
    return (ask) => {
      const { arena } = ask.sender.outbox.site;
      const lane = ask.waiting?.parts[0].lane ?? ask.lane;
      const accepted = ask.waiting === undefined;
      if (accepted && !isPending(arena, ask)) return;
      const state = accepted ? stateOf(arena.words[ask.record]) : undefined;
      const running = state === State.Running;
      ask.sweptAt ||= time;
      if (running || (accepted && failuresOf(arena, ask.record) > 0)) ask.startedAt ||= time;
      if (lane.route.halted && !running) ask.giveUp(halted(lane.route.name));
      if ((lane.route.halted && !running) || !ask.swept) return;
      const stuck = accepted && hasFlag(arena, ask.record, Flag.Stuck);
      const since =
        ask.startedAt || Math.max(ask.sweptAt, stuck ? 0 : this.#movedAt(lane, state === State.Held, time));
      if (time - since >= STANDSTILL_MS) ask.giveUp(timedOut(ask));
    };
  }

  #movedAt(lane: Lane, isTaken: boolean, time: number): number {
    const { route, ring, partition } = lane;
    const meter = (rings: RingId[]): Meter => new Meter(route.outbox.site, rings);
    // While a keyed actor scales, its new lanes wait for the old.
    if (route.previous !== undefined || lane.retired)
      return this.#read(route, time, () => route.meter).movedAt;
    const own = this.#read(lane, time, () => meter([ring]));
    const lanes = (route.address as MailboxAddress).layout.partitions[partition];
    if ((own.inHand && !isTaken) || lanes.length === 1) return own.movedAt;
    // Nothing in its own lane holds it up, so it is waiting for its turn.
    return this.#read(lanes, time, () => meter(lanes.map((each) => each.ring))).movedAt;
  }

  #read(mail: object, time: number, meter: () => Meter): Motion {
    const last = this.#motions.get(mail);
    if (last?.readAt === time) return last;
    const { ended, taken } = meter();
    const count = taken + ended;
    const motion = {
      count,
      movedAt: last?.count === count ? last.movedAt : time,
      readAt: time,
      inHand: taken > ended,
    };
    this.#motions.set(mail, motion);
    return motion;
  }
}

function timedOut({ startedAt, waitingFor }: Ask): RingstageError {
  const why = startedAt === 0 ? "its mail has stood still" : "its handler, with any retries, has gone on";
  return new RingstageError(
    "ERR_TIMEOUT",
    `Gave up waiting for ${waitingFor}, as ${why} for ${STANDSTILL_MS} ms; set timeoutMs to allow longer`,
  );
}
