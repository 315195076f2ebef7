import type { JobTimes, Selector } from "@ringstage/queue/park";
import type { BatchMembers, Consumer, Records, RingId, Rings, Shared, State } from "#mailbox";
import { filled, Miss, ringOfSignal } from "#mailbox";
import { FairQueue, type Share } from "#policy";
import type { Loop, Task } from "#schedule";
import { Job } from "./job.js";
import type { SettledPosition } from "./settled-position.js";

export type LaneReaderDeps = Shared<"rings" | "records" | "selector"> & { loop: Loop };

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
  readonly #selector: Selector;
  /** Set while other workers take from the same lanes. */
  jobTimes: JobTimes | undefined;

  constructor({ rings, records, selector, loop }: LaneReaderDeps, task: Task) {
    this.#selector = selector;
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
        if (job === undefined) this.#arm(lane);
        job ??= this.#takeFrom(lane, state);
        if (job !== undefined) {
          if (several) fair.charge(lane, 1);

          return job;
        }
      }
      fair.rest(lane);
    }
    if (this.jobTimes !== undefined) this.#caughtUp(this.jobTimes);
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

  /** Call it before each job. Unless the job is known to be quick, other threads get the work that would wait for it. */
  beforeJob(ring: number): void {
    const lane = this.jobTimes?.shouldHandOver === false ? this.#lanes.get(ring) : undefined;
    if (lane === undefined) this.#loop.handOver();
    // A lane that is out of the queue has been armed, and this worker will not look at it again.
    else if (lane.heapIndex >= 0) this.#loop.search(filled(ring), lane.consumer);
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
    if (first !== undefined) this.#arm(first);
  }

  /** For a worker that can take nothing now, but wants to hear of new mail. */
  watch(): void {
    const { first } = this.#fair;
    if (first !== undefined) this.#loop.watch(this.#task, filled(first.consumer.ring));
  }

  raised(signal: number): void {
    const lane = this.#lanes.get(ringOfSignal(signal));
    if (lane !== undefined) this.#fair.wake(lane);
  }

  #arm({ consumer }: LaneState): void {
    if (this.jobTimes === undefined) this.#loop.watch(this.#task, filled(consumer.ring));
    else this.#loop.compete(this.#task, filled(consumer.ring), consumer);
  }

  #caughtUp(jobTimes: JobTimes): void {
    const { first } = this.#fair;
    jobTimes.caughtUp();
    if (first !== undefined) this.#selector.caughtUp(filled(first.consumer.ring));
  }

  #takeFrom({ consumer, settledPosition }: LaneState, state: State.Held | State.Running): Job | undefined {
    const record = consumer.take(state);
    if (record <= 0) return undefined;
    const position = consumer.count - 1;
    settledPosition?.advance(position);
    this.#loop.spin.count();
    return new Job(consumer.ring, record, position);
  }
}
