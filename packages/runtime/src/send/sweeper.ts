import { type Timer, timedOut } from "#queue";
import { Notice } from "../mailbox/post.js";
import { MAIN } from "../mailbox/site.js";
import type { Stall } from "../policy/knot.js";
import { halted } from "../settle/errors.js";
import { DEFAULT_ASK_TIMEOUT_MS } from "./asks.js";
import { deadlock } from "./call-chain.js";
import type { Outbox } from "./outbox.js";
import { type Blocked, groupOf, type Owner } from "./owner.js";

export const SWEEP_MS = 250;
/** How long a worker must stand still before it is reported, and how long if its waits may not be its handlers'. */
const STALL_MS = 1500;
const DOUBTFUL_STALL_MS = 20_000;

/** The supervisor's answer to a report: this worker's waits on that group will never end. */
export interface DeadlockVerdict {
  readonly group: string;
  readonly waitsOn: string;
  readonly names: string[];
}

function groupsOf(call: Blocked): string[] {
  return call.waitsOn().flatMap((lane) => {
    const { id, previous } = lane.route;
    // Nobody takes from a scale's new lanes until every worker has finished the old.
    const partitions =
      previous === undefined || lane.retired ? [lane.partition] : [...previous.partitions.keys()];
    return partitions.map((partition) => groupOf(id, partition));
  });
}

/** One slow timer for all of a thread's blocked calls. It times out asks, and reports workers that have stalled. */
export class Sweeper {
  /** The tellSync that is blocking this thread, and with it every worker here. */
  frozenBy: Blocked | undefined;
  readonly #outbox: Outbox;
  #timer: Timer | undefined;
  #sweptAt = 0;
  /** For each worker with blocked calls: how it stood at the last sweep, and since when. */
  #standing = new Map<Owner, { started: number; busy: number; since: number }>();

  constructor(outbox: Outbox) {
    this.#outbox = outbox;
  }

  start(): void {
    this.#timer ??= this.#outbox.site.clock.after(SWEEP_MS, this.#tick).unref();
  }

  sweepIfDue(): void {
    if (this.#outbox.site.clock.now() - this.#sweptAt >= SWEEP_MS) this.sweep();
  }

  sweep(): void {
    const { asks, waiting } = this.#outbox;
    const time = this.#outbox.site.clock.now();
    this.#sweptAt = time;
    const blocked: Blocked[] = [...waiting, ...asks];
    for (const call of blocked) call.seenAt ||= time;
    for (const ask of asks) {
      const { route } = ask.lane;
      if (route.halted && !ask.underWay) ask.giveUp(halted(route.name));
      else if (ask.swept && time - ask.seenAt >= DEFAULT_ASK_TIMEOUT_MS) {
        ask.giveUp(timedOut(ask.waitingFor, DEFAULT_ASK_TIMEOUT_MS));
      }
    }
    const stalls = this.#stalls(blocked, time);
    if (stalls.length > 0) this.#outbox.post.send(MAIN, Notice.Stalls, 0, stalls);
    if (blocked.length > 0) this.start();
  }

  readonly #tick = (): void => {
    this.#timer = undefined;
    this.sweep();
  };

  /** Fails the calls that close a cycle, unless they have got through since they were reported. */
  break({ group, waitsOn, names }: DeadlockVerdict): void {
    const { asks, waiting } = this.#outbox;
    for (const call of [...waiting, ...asks]) {
      const holdsUp = call === this.frozenBy || (call.owner?.group === group && call.mayHoldUpOwner);
      const old = call.seenAt > 0 && this.#outbox.site.clock.now() - call.seenAt >= STALL_MS;
      if (holdsUp && old && groupsOf(call).includes(waitsOn)) call.giveUp(deadlock(names));
    }
  }

  #stalls(blocked: Blocked[], time: number): Stall[] {
    const { frozenBy } = this;
    if (frozenBy !== undefined) {
      if (time - frozenBy.seenAt < STALL_MS) return [];
      return [...this.#outbox.owners].map((owner) => describe(owner, 1, [frozenBy], false));
    }
    const calls = new Map<Owner, Blocked[]>();
    for (const call of blocked) {
      if (call.owner === undefined || !call.mayHoldUpOwner || call.owner.hopeful) continue;
      if (!calls.has(call.owner)) calls.set(call.owner, []);
      calls.get(call.owner)?.push(call);
    }
    const before = this.#standing;
    this.#standing = new Map();
    const stalls: Stall[] = [];
    for (const [owner, waits] of calls) {
      const { started, busy } = owner;
      const last = before.get(owner);
      const since = last?.started === started && last.busy === busy ? last.since : time;
      this.#standing.set(owner, { started, busy, since });
      const long = waits.filter(
        (call) => time - Math.max(since, call.seenAt) >= (owner.detached ? DOUBTFUL_STALL_MS : STALL_MS),
      );
      if (long.length > 0) stalls.push(describe(owner, busy, long, time - since >= DOUBTFUL_STALL_MS));
    }
    return stalls;
  }
}

/** Calls made after an await may all be one handler's. They count `apart` only once the stall is very long. */
function describe({ name, group, groupSize }: Owner, busy: number, calls: Blocked[], apart: boolean): Stall {
  const waits = calls.flatMap((call, i) => {
    return groupsOf(call).map((waitsOn) => ({
      group: waitsOn,
      handler: call.certain ? call.since : apart ? -1 - i : -1,
    }));
  });
  return { name, group, groupSize, busy, waits };
}
