import { type Extension, type Format, type Schema, type Struct, structOf } from "@ringstage/queue/codec";
import type { Arena } from "@ringstage/queue/memory";
import { payloadStart, payloadView } from "@ringstage/queue/ring";
import type { Rental } from "../buffers/rented.js";
import { Flag, hasFlag } from "../mailbox/envelope.js";
import type { Sender } from "../send/sender.js";
import type { Job } from "./job.js";

/** Reads a worker's messages where they lie in its rings. */
export class MessageReader {
  readonly arena: Arena;
  readonly struct: Struct | undefined;
  readonly #format: Format;

  constructor(
    readonly sender: Sender,
    readonly schema: Schema | undefined,
  ) {
    const { site } = sender.outbox;
    this.arena = site.arena;
    this.struct = structOf(schema);
    this.#format = site.formatFor(schema);
  }

  /** A copy of its own for each caller, since a handler may change the one that it is given. */
  read(job: Job, index: number): unknown {
    const decoded = job.decoded?.[index];
    if (decoded !== undefined) {
      (job.decoded as unknown[])[index] = undefined;
      return decoded;
    }
    if (!this.isLaden(job, index)) return this.#decode(job, index, this.sender);
    job.rentals ??= [];
    return this.#decode(
      job,
      index,
      this.sender.noting(job.rentals, hasFlag(this.arena, job.record, Flag.Ran)),
    );
  }

  isLaden(job: Job, index: number): boolean {
    return hasFlag(this.arena, job.recordAt(index), Flag.Laden);
  }

  /** One field of a message. Any buffers stay with the message. */
  peek(job: Job, index: number, field: PropertyKey): unknown {
    const rentals: Rental[] = [];
    try {
      return Object(this.#decode(job, index, this.sender.noting(rentals, false)))[field];
    } finally {
      for (const rental of rentals) rental.letGo("revoked");
    }
  }

  /** Takes back the buffers that were read, which stay with their messages. */
  revoke(job: Job): void {
    for (const rental of job.rentals?.splice(0) ?? []) rental.letGo("revoked");
  }

  keyOf(job: Job, index: number, key: string): unknown {
    const { arena } = this;
    const record = job.recordAt(index);
    if (this.struct !== undefined)
      return this.struct.readField(key, payloadView(arena, record).data, payloadStart(arena, record) * 4);
    try {
      if (this.isLaden(job, index)) return this.peek(job, index, key);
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
    return this.#format.decode(payloadView(this.arena, record), payloadStart(this.arena, record), extension);
  }
}
