import { RingstageError } from "@ringstage/base";
import { halted, STANDSTILL_MS } from "#api";
import { Flag, type MailboxAddress, type Meter, type RingId, type Shared, State } from "#mailbox";
import type { Ask } from "./asks.js";
import type { LaneWriter } from "./lane-writer.js";

/** A count that grows as mail is taken and settled, when it last changed, and when it was last read. */
interface Motion {
  count: number;
  changedAt: number;
  readAt: number;
  /** A worker holds some of the mail. */
  isAnyTaken: boolean;
}

export type AskTimeoutsDeps = Shared<"records" | "rings">;

/** Applies the default timeout. It counts all time since the first attempt, but time in a queue only while the queue stands still. */
export class AskTimeouts {
  /** Of lanes, partitions and whole mailboxes. */
  readonly #motions = new WeakMap<object, Motion>();

  constructor(readonly deps: AskTimeoutsDeps) {}

  /** Returns what a sweep at that time does with each ask. */
  checkerAt(time: number): (ask: Ask) => void {
    const { records } = this.deps;
    return (ask) => {
      const lane = ask.waiting?.sends[0].lane ?? ask.lane;
      const accepted = ask.waiting === undefined;
      if (accepted && !records.isPending(ask)) return;
      const state = accepted ? records.holderOf(ask.record).state : undefined;
      const running = state === State.Running;
      ask.sweptAt ||= time;
      if (running || (accepted && records.attempts(ask.record) > 0)) ask.startedAt ||= time;
      if (lane.route.halted && !running) ask.giveUp(halted(lane.route.name));
      if ((lane.route.halted && !running) || !ask.swept) return;
      const stuck = accepted && records.has(ask.record, Flag.Stuck);
      const since =
        ask.startedAt || Math.max(ask.sweptAt, stuck ? 0 : this.#changedAt(lane, state === State.Held, time));
      if (time - since >= STANDSTILL_MS) ask.giveUp(timedOut(ask));
    };
  }

  #changedAt(lane: LaneWriter, isTaken: boolean, time: number): number {
    const { route, ring, partition } = lane;
    const meter = (rings: RingId[]): Meter => this.deps.rings.meter(rings);
    route.refresh();
    // While a keyed actor scales, its new lanes wait for the old.
    if (route.address?.previous !== undefined || lane.replaced)
      return this.#read(route, time, () => route.meter).changedAt;
    const own = this.#read(lane, time, () => meter([ring]));
    const lanes = (route.address as MailboxAddress).layout.partitions[partition];
    if ((own.isAnyTaken && !isTaken) || lanes.length === 1) return own.changedAt;
    // Nothing in its own lane holds it up, so it is waiting for its turn.
    return this.#read(lanes, time, () => meter(lanes.map((each) => each.ring))).changedAt;
  }

  #read(mail: object, time: number, meter: () => Meter): Motion {
    const last = this.#motions.get(mail);
    if (last?.readAt === time) return last;
    const { ended, taken } = meter();
    const count = taken + ended;
    const changedAt = last?.count === count ? last.changedAt : time;
    const motion = { count, changedAt, readAt: time, isAnyTaken: taken > ended };
    this.#motions.set(mail, motion);
    return motion;
  }
}

function timedOut({ startedAt, waitingFor }: Ask): RingstageError {
  const why = startedAt === 0 ? "its mail has stood still" : "its handler, with any retries, has gone on";
  const problem = `Gave up waiting for ${waitingFor}, as ${why} for ${STANDSTILL_MS} ms; set timeoutMs to allow longer`;
  return new RingstageError("ERR_TIMEOUT", problem);
}
