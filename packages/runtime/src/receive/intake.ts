import { allowsNaps } from "@ringstage/queue/park";
import {
  type Consumer,
  Flag,
  filled,
  type Members,
  Miss,
  type Quota,
  type Records,
  type RingId,
  type Rings,
  ringOfSignal,
  type Shared,
  type State,
} from "#mailbox";
import { FairQueue, type Share } from "#policy";
import type { Loop, Task } from "#schedule";
import { Job } from "./job.js";
import type { Watermark } from "./watermark.js";

/** After this many tells in a row, a nap adds little to the time that they took. */
const STREAM = 256;

export interface IntakeDeps extends Shared<"rings" | "records"> {
  readonly loop: Loop;
}

interface Source extends Share {
  readonly consumer: Consumer;
  /** The worker may take no more from it until some of what it holds has gone. */
  held: boolean;
  readonly watermark: Watermark | undefined;
}

/** A worker's end of its lanes. It takes one message at a time, so nothing waits behind a slow handler. */
export class Intake {
  readonly #rings: Rings;
  readonly #records: Records;
  readonly #loop: Loop;
  readonly #task: Task;
  #sources = new Map<number, Source>();
  /** The lanes that may have work. Each of the others is armed, or paused. */
  #fair = new FairQueue<Source>([]);
  #inBurst = false;
  /** How many tells in a row have come from a sender in a burst. */
  #streak = 0;
  readonly #mayNap: boolean;

  constructor({ rings, records, loop }: IntakeDeps, task: Task, quota: Quota) {
    this.#mayNap = allowsNaps(quota);
    this.#rings = rings;
    this.#records = records;
    this.#loop = loop;
    this.#task = task;
  }

  /** Takes from these rings from now on. */
  serve(rings: readonly RingId[], weights: readonly number[], watermark: Watermark | undefined): void {
    if (rings.length === this.#sources.size && rings.every(({ id }) => this.#sources.has(id))) return;
    const strides = FairQueue.strides(weights);
    const sources = rings.map((ring, i): Source => {
      return {
        consumer: this.#rings.consumer(ring),
        stride: strides[i],
        rank: 0,
        heapIndex: -1,
        held: false,
        watermark: watermark?.ring === ring.id ? watermark : undefined,
      };
    });
    this.#sources = new Map(sources.map((source) => [source.consumer.ring, source]));
    this.#fair = new FairQueue(sources);
    for (const source of sources) this.#fair.wake(source);
  }

  /** Takes a message from the lane whose turn it is. */
  take(state: State.Held | State.Running): Job | undefined {
    const fair = this.#fair;
    const several = this.#sources.size > 1;
    // A lane that has just been sent something may be next.
    if (several) this.#loop.collect();
    for (let source = fair.first; source !== undefined; source = fair.first) {
      if (!source.held) {
        let job = this.#takeFrom(source, state);
        // The last lane is polled, and armed only when the loop is about to sleep.
        if (job === undefined && fair.size === 1) break;
        if (job === undefined) this.#loop.arm(this.#task, filled(source.consumer.ring));
        job ??= this.#takeFrom(source, state);
        if (job !== undefined) {
          if (several) fair.charge(source, 1);
          return job;
        }
      }
      fair.rest(source);
    }
    if (this.#inBurst) this.#loop.caughtUp = true;
    if (this.#inBurst && this.#mayNap && this.#streak >= STREAM) this.#loop.streamedTo = true;
    this.#inBurst = false;
    return undefined;
  }

  /** Adds up to `count` more messages of a lane to a batch, within `bytes`. Returns the bytes left, or -1 if they ran out. */
  takeMore(into: Members, count: number, bytes: number): number {
    const source = this.#sources.get(into.ring);
    if (source === undefined) return bytes;
    const { consumer } = source;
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
    this.#fair.charge(source, into.length - before);
    return left;
  }

  isHeld(ring: number): boolean {
    return this.#sources.get(ring)?.held === true;
  }

  hold(ring: number, held: boolean): void {
    const source = this.#sources.get(ring);
    if (source === undefined) return;
    if (source.held && !held) this.#fair.wake(source);
    source.held = held;
  }

  arm(): void {
    const { first } = this.#fair;
    if (first !== undefined) this.#loop.arm(this.#task, filled(first.consumer.ring));
  }

  raised(signal: number): void {
    const source = this.#sources.get(ringOfSignal(signal));
    if (source !== undefined) this.#fair.wake(source);
  }

  #takeFrom({ consumer, watermark }: Source, state: State.Held | State.Running): Job | undefined {
    const record = consumer.take(state);
    if (record <= 0) return undefined;
    const position = consumer.count - 1;
    watermark?.advance(position);
    this.#inBurst = this.#records.has(record, Flag.Burst);
    this.#streak = this.#inBurst && !this.#records.isAsk(record) ? Math.min(this.#streak + 1, STREAM) : 0;
    return new Job(consumer.ring, record, position);
  }
}
