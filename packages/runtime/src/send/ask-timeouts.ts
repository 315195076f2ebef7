import { isPending, RingstageError, State, stateOf } from "#queue";
import { STANDSTILL_MS } from "../contract/rules.js";
import { Flag, hasFlag, isStarted } from "../mailbox/envelope.js";
import { Meter } from "../mailbox/meter.js";
import { halted } from "../settle/errors.js";
import type { Ask } from "./asks.js";
import type { Lane } from "./lane.js";

/** Applies the default timeout, which counts time in a handler, and time in a queue only while the queue stands still. */
export class AskTimeouts {
  /** For each lane: a count that grows as it moves, when that last changed, and when it was last read. */
  readonly #motion = new WeakMap<Lane, { count: number; movedAt: number; readAt: number }>();

  /** What a sweep at that time does with each ask. */
  checkerAt(time: number): (ask: Ask) => void {
    return (ask) => {
      const { arena } = ask.sender.outbox.site;
      const lane = ask.waiting?.parts[0].lane ?? ask.lane;
      const accepted = ask.waiting === undefined;
      ask.sweptAt ||= time;
      if (accepted && !isPending(arena, ask)) return;
      if (accepted && isStarted(arena, ask.record)) ask.startedAt ||= time;
      const running = accepted && stateOf(arena.words[ask.record]) === State.Running;
      const stuck = accepted && hasFlag(arena, ask.record, Flag.Stuck);
      if (lane.route.halted && !running) ask.giveUp(halted(lane.route.name));
      if ((lane.route.halted && !running) || !ask.swept) return;
      const since = ask.startedAt || (stuck ? ask.sweptAt : Math.max(ask.sweptAt, this.#movedAt(lane, time)));
      if (time - since >= STANDSTILL_MS) ask.giveUp(timedOut(ask));
    };
  }

  #movedAt(lane: Lane, time: number): number {
    const last = this.#motion.get(lane);
    if (last?.readAt === time) return last.movedAt;
    const { route } = lane;
    // While a keyed actor scales, its new lanes wait for the old.
    const meter = route.previous === undefined ? new Meter(route.outbox.site, [lane.ring]) : route.meter;
    const count = meter.taken + meter.ended;
    const movedAt = last?.count === count ? last.movedAt : time;
    this.#motion.set(lane, { count, movedAt, readAt: time });
    return movedAt;
  }
}

function timedOut({ startedAt, waitingFor }: Ask): RingstageError {
  const why = startedAt === 0 ? "its mail has stood still" : "its handler has been at work";
  return new RingstageError(
    "ERR_TIMEOUT",
    `Gave up waiting for ${waitingFor}, as ${why} for ${STANDSTILL_MS} ms; set timeoutMs to allow longer`,
  );
}
