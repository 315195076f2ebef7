import { allowsNaps } from "@ringstage/queue/park";
import type { BatchMembers, Consumer, Quota, Records, RingId, Rings, Shared, State } from "#mailbox";
import { Flag, filled, Miss, ringOfSignal } from "#mailbox";
import { FairQueue, type Share } from "#policy";
import type { Loop, Task } from "#schedule";
import { Job } from "./job.js";
import type { SettledPosition } from "./settled-position.js";

/** After this many tells of one burst, the loop may sleep briefly when the lane is empty. */
const STREAM = 256;

export type LaneReaderDeps = Shared<"rings" | "records"> & { loop: Loop };

interface LaneState extends Share {
  readonly consumer: Consumer;
  /** The worker may take no more from it until some of what it holds has gone. */
  paused: boolean;
  readonly settledPosition: SettledPosition | undefined;
}

/** A worker's end of its lanes. It takes one message at a time, so nothing waits behind a slow handler. */
export class LaneReader {
  readonly #rings: Rings;
  readonly #records: Records;
  readonly #loop: Loop;
  readonly #task: Task;
  #lanes = new Map<number, LaneState>();
  /** The lanes that may have work. Each of the others is armed, or paused. */
  #fair = new FairQueue<LaneState>([]);
  #inBurst = false;
  /** How many tells in a row have come from a sender in a burst. */
  #streak = 0;
  readonly #mayNap: boolean;

  constructor({ rings, records, loop }: LaneReaderDeps, task: Task, quota: Quota) {
    this.#mayNap = allowsNaps(quota);
    this.#rings = rings;
    this.#records = records;
    this.#loop = loop;
    this.#task = task;
  }

  /** Takes from these rings from now on. */
  serve(rings: readonly RingId[], weights: readonly number[], shared: SettledPosition | undefined): void {
    if (rings.length === this.#lanes.size && rings.every(({ id }) => this.#lanes.has(id))) return;
    const strides = FairQueue.strides(weights);
    const lanes = rings.map((ring, i): LaneState => {
      const settledPosition = shared?.ring === ring.id ? shared : undefined;
      const share = { stride: strides[i], rank: 0, heapIndex: -1 };
      return { consumer: this.#rings.consumer(ring), ...share, paused: false, settledPosition };
    });
    this.#lanes = new Map(lanes.map((lane) => [lane.consumer.ring, lane]));
    this.#fair = new FairQueue(lanes);
    for (const lane of lanes) this.#fair.wake(lane);
  }

  /** Takes a message from the lane whose turn it is. */
  take(state: State.Held | State.Running): Job | undefined {
    const fair = this.#fair;
    const several = this.#lanes.size > 1;
    // A lane that has just been sent something may be next.
    if (several) this.#loop.collect();
    for (let lane = fair.first; lane !== undefined; lane = fair.first) {
      if (!lane.paused) {
        let job = this.#takeFrom(lane, state);
        // The last lane is polled, and armed only when the loop is about to sleep.
        if (job === undefined && fair.size === 1) break;
        if (job === undefined) this.#loop.arm(this.#task, filled(lane.consumer.ring));
        job ??= this.#takeFrom(lane, state);
        if (job !== undefined) {
          if (several) fair.charge(lane, 1);
          return job;
        }
      }
      fair.rest(lane);
    }
    if (this.#inBurst) this.#loop.caughtUp = true;
    if (this.#inBurst && this.#mayNap && this.#streak >= STREAM) this.#loop.streamedTo = true;
    this.#inBurst = false;
    return undefined;
  }

  /** Adds up to `count` more messages of a lane to a batch, within `bytes`. Returns the bytes left, or -1 if they ran out. */
  takeMore(into: BatchMembers, count: number, bytes: number): number {
    const lane = this.#lanes.get(into.ring);
    if (lane === undefined) return bytes;
    const { consumer } = lane;
    const before = into.length;
    let left = bytes;
    while (into.length - before < count) {
      const record = consumer.takeNext(left);
      if (record === Miss.Full) left = -1;
      if (record <= 0) break;
      left -= this.#records.costOf(record);
      into.push(record, consumer.count - 1);
    }
    consumer.endRun();
    this.#fair.charge(lane, into.length - before);
    return left;
  }

  isPaused(ring: number): boolean {
    return this.#lanes.get(ring)?.paused === true;
  }

  setPaused(ring: number, paused: boolean): void {
    const lane = this.#lanes.get(ring);
    if (lane === undefined) return;
    if (lane.paused && !paused) this.#fair.wake(lane);
    lane.paused = paused;
  }

  arm(): void {
    const { first } = this.#fair;
    if (first !== undefined) this.#loop.arm(this.#task, filled(first.consumer.ring));
  }

  raised(signal: number): void {
    const lane = this.#lanes.get(ringOfSignal(signal));
    if (lane !== undefined) this.#fair.wake(lane);
  }

  #takeFrom({ consumer, settledPosition }: LaneState, state: State.Held | State.Running): Job | undefined {
    const record = consumer.take(state);
    if (record <= 0) return undefined;
    const position = consumer.count - 1;
    settledPosition?.advance(position);
    this.#inBurst = this.#records.has(record, Flag.Burst);
    this.#streak = this.#inBurst && !this.#records.isAsk(record) ? Math.min(this.#streak + 1, STREAM) : 0;
    return new Job(consumer.ring, record, position);
  }
}
