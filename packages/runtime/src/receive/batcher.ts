import type { Timer } from "@ringstage/base";
import type { ActorSettings, BatchSettings, Trigger } from "#api";
import { BatchMembers, Flag, membersOf, RingCount, type Shared, State, type Taken } from "#mailbox";
import { Job } from "./job.js";
import type { LaneReader } from "./lane-reader.js";
import type { Outcomes } from "./outcomes.js";

const COUNTS: Record<Trigger, RingCount> = {
  count: RingCount.ByCount,
  bytes: RingCount.ByBytes,
  time: RingCount.ByTime,
  pressure: RingCount.ByPressure,
  drain: RingCount.ByDrain,
};

/** A batch that is still gathering. */
interface Open {
  readonly members: BatchMembers;
  bytesLeft: number;
  /** Its time is up. Only its timer reads the clock, which would cost a polling worker too much. */
  due: boolean;
  timer: Timer | undefined;
}

export type BatcherDeps = Shared<"clock" | "records" | "ringCounts"> & { outcomes: Outcomes };

/** Gathers each lane's messages into a batch, until some trigger closes it. */
export class Batcher {
  readonly #open = new Map<number, Open>();
  /** Some open batch may be due. */
  #anyDue = false;
  #lastLength = 0;
  readonly #max: number;
  readonly #maxBytes: number;

  constructor(
    readonly deps: BatcherDeps,
    readonly laneReader: LaneReader,

    readonly settings: BatchSettings,
    readonly mailbox: ActorSettings["mailbox"],
    readonly wake: () => void,
  ) {
    // A batch holds no more than its lane could, or the mailbox would have no bound.
    this.#max = Math.min(settings.max, mailbox.messages);
    this.#maxBytes = Math.min(settings.maxBytes, mailbox.bytes);
  }

  get empty(): boolean {
    return this.#open.size === 0;
  }

  /** The first message of each batch that is still gathering. */
  get firsts(): Taken[] {
    return [...this.#open.values()].map(({ members }) => members.at(0));
  }

  /** The leader of a batch that is ready. With `closeNow`, none waits for more. */
  next(closeNow: Trigger | undefined): Job | undefined {
    if (closeNow !== undefined || this.#anyDue) {
      for (const [ring, open] of this.#open) {
        if ((closeNow !== undefined || open.due) && !this.laneReader.isPaused(ring))
          return this.#gather(open, closeNow);
      }
      this.#anyDue = this.#open.values().some(({ due }) => due);
    }
    for (
      let job = this.laneReader.take(State.Held);
      job !== undefined;
      job = this.laneReader.take(State.Held)
    ) {
      const last = this.#open.get(job.ring);
      const overflows = last !== undefined && this.deps.records.costOf(job.record) > last.bytesLeft;
      const sealed = overflows ? this.#seal(last, this.#byBytes) : undefined;
      const open = this.adopt(job);
      const leader = sealed ?? this.#gather(open, closeNow);
      if (leader !== undefined) return leader;
    }
    return undefined;
  }

  /** Adds a message that has been taken to its lane's open batch. */
  adopt({ ring, record, position }: Taken): Open {
    const open = this.#open.get(ring) ?? this.#begin(ring, record);
    open.members.push(record, position);
    open.bytesLeft -= this.deps.records.costOf(record);
    return open;
  }

  releaseJobs(): Taken[] {
    const all = [...this.#open.values()];
    for (const { timer } of all) timer?.close();
    this.#open.clear();
    return all.flatMap(({ members }) => membersOf({ ...members.at(0), batch: members }));
  }

  get #byBytes(): Trigger {
    return this.#maxBytes === this.settings.maxBytes ? "bytes" : "pressure";
  }

  #begin(ring: number, record: number): Open {
    const { maxWaitMs } = this.settings;
    const members = new BatchMembers(ring, this.#open.size === 0 ? this.#lastLength : 0);
    const open: Open = { members, bytesLeft: this.#maxBytes, due: false, timer: undefined };
    const ageMs = maxWaitMs && this.deps.records.ageOf(record, this.deps.clock.now());
    // Stamps are whole milliseconds, so the age may be one too high.
    this.#wait(open, maxWaitMs && this.deps.clock.now() + maxWaitMs - Math.max(0, ageMs - 1));
    this.#open.set(ring, open);
    return open;
  }

  /** Without a timer, the last messages before a lull would never leave. Timers may fire a little early. */
  #wait(open: Open, dueAt: number): void {
    const left = dueAt && dueAt - this.deps.clock.now();
    open.due = left <= 0;
    this.#anyDue ||= open.due;
    if (open.due) return;
    open.timer = this.deps.clock.after(Math.ceil(left), () => {
      this.#wait(open, dueAt);
      this.wake();
    });
  }

  #gather(open: Open, closeNow: Trigger | undefined): Job | undefined {
    const { members } = open;
    const { messages, bytes, highWatermark } = this.mailbox;
    open.bytesLeft = this.laneReader.takeMore(members, this.#max - members.length, open.bytesLeft);
    if (members.length >= this.#max)
      return this.#seal(open, this.#max === this.settings.max ? "count" : "pressure");
    if (open.bytesLeft <= 0) return this.#seal(open, this.#byBytes);
    if (closeNow === "drain" || open.due) return this.#seal(open, closeNow === "drain" ? closeNow : "time");
    // Had these messages stayed in their lane, they would have brought it under pressure.
    const high =
      members.length >= messages * highWatermark || this.#maxBytes - open.bytesLeft >= bytes * highWatermark;
    return high || closeNow !== undefined ? this.#seal(open, "pressure") : undefined;
  }

  #seal({ members, timer }: Open, trigger: Trigger): Job | undefined {
    const { records, outcomes, ringCounts } = this.deps;
    const { ring } = members;
    timer?.close();
    this.#open.delete(ring);
    let kept = 0;
    for (let i = 0; i < members.length; i++) {
      // A batch keeps its members from here on, so an ask in it counts as started.
      if (!records.start(members.records[i])) {
        outcomes.skip(members.at(i));
        continue;
      }
      // Flag the leader first. After a death, a follower with no leader would be taken for part of the last batch.
      records.flag(members.records[i], kept === 0 ? Flag.Leader : Flag.Follower);
      members.move(i, kept++);
    }
    members.length = this.#lastLength = kept;
    if (kept === 0) {
      this.wake();
      return undefined;
    }
    const leader = new Job(ring, members.records[0], members.positions[0]);
    leader.batch = members;
    leader.trigger = trigger;
    ringCounts.add(ring, COUNTS[trigger], 1);
    return leader;
  }
}
