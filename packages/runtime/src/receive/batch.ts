import { RingstageError } from "#queue";
import type { Batch, Trigger } from "../contract/behavior.js";
import type { Attempt } from "./attempt.js";
import type { Job } from "./job.js";

/** One attempt's view of a batch. The messages stay in the ring, and each is decoded when it is first read. */
export class BatchView implements Batch<unknown> {
  readonly length: number;
  readonly trigger: Trigger;
  readonly #attempt: Attempt;
  readonly #members: Job[];
  readonly #read: unknown[] = [];

  constructor(attempt: Attempt) {
    this.#attempt = attempt;
    this.#members = attempt.job.members;
    this.length = this.#members.length;
    this.trigger = attempt.job.trigger;
  }

  at(index: number): unknown {
    const at = index < 0 ? index + this.length : index;
    const job = this.#member(at);
    if (job !== undefined) this.#read[at] ??= this.#attempt.handler.read(job);
    return this.#read[at];
  }

  idAt(index: number): string {
    const job = this.#member(index < 0 ? index + this.length : index);
    if (job === undefined)
      throw new RingstageError("ERR_INVALID_OPTION", `A batch of ${this.length} has no index ${index}`);
    return this.#attempt.handler.outbox.outcomes.idOf(job, this.#attempt.handler);
  }

  *[Symbol.iterator](): Iterator<unknown> {
    for (let i = 0; i < this.length; i++) yield this.at(i);
  }

  #member(index: number): Job | undefined {
    if (!this.#attempt.over) return this.#members[index];
    throw new RingstageError(
      "ERR_CLOSED",
      "A batch is valid only until its handler settles; copy what you need with [...batch]",
    );
  }
}
