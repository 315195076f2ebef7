import { type Extension, type Format, type Schema, type Struct, structOf } from "@ringstage/queue/codec";
import type { Rental } from "#buffers";
import { Flag, type Records, type Shared } from "#mailbox";
import type { Sender } from "#send";
import type { Job } from "./job.js";

/** Reads a worker's messages where they lie in its rings. */
export class MessageReader {
  readonly #records: Records;
  readonly struct: Struct | undefined;
  readonly #format: Format;

  constructor(
    { records, formatFor }: Shared<"records" | "formatFor">,
    readonly sender: Sender,
    readonly schema: Schema | undefined,
  ) {
    this.#records = records;
    this.struct = structOf(schema);
    this.#format = formatFor(schema);
  }

  /** Each call returns a new copy, since a handler may change the one that it is given. */
  read(job: Job, index: number): unknown {
    const decoded = job.decoded?.[index];
    if (decoded !== undefined) {
      (job.decoded as unknown[])[index] = undefined;
      return decoded;
    }
    if (!this.hasBuffers(job, index)) return this.#decode(job, index, this.sender);
    job.rentals ??= [];
    const isRetry = this.#records.has(job.record, Flag.Ran);
    return this.#decode(job, index, this.sender.collecting(job.rentals, isRetry));
  }

  hasBuffers(job: Job, index: number): boolean {
    return this.#records.has(job.recordAt(index), Flag.HasBuffers);
  }

  /** One field of a message. Any buffers stay with the message. */
  peek(job: Job, index: number, field: PropertyKey): unknown {
    const rentals: Rental[] = [];
    try {
      return Object(this.#decode(job, index, this.sender.collecting(rentals, false)))[field];
    } finally {
      for (const rental of rentals) rental.letGo("revoked");
    }
  }

  /** Takes back the buffers that were read, which stay with their messages. */
  revoke(job: Job): void {
    for (const rental of job.rentals?.splice(0) ?? []) rental.letGo("revoked");
  }

  keyOf(job: Job, index: number, key: string): unknown {
    const record = job.recordAt(index);
    if (this.struct !== undefined)
      return this.struct.readField(key, this.#records.viewOf(record).data, this.#records.startOf(record) * 4);
    try {
      if (this.hasBuffers(job, index)) return this.peek(job, index, key);
      job.decoded ??= [];
      job.decoded[index] = this.#decode(job, index, this.sender);
      return (job.decoded[index] as Record<string, unknown>)[key];
    } catch {
      // It fails again when it is run, and is then dead-lettered.
      return job;
    }
  }

  #decode(job: Job, index: number, extension: Extension): unknown {
    const record = job.recordAt(index);
    return this.#format.decode(this.#records.viewOf(record), this.#records.startOf(record), extension);
  }
}
