import {
  type Arena,
  type Format,
  payloadStart,
  payloadView,
  type Schema,
  type Struct,
  structOf,
} from "#queue";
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
    const { arena } = this;
    const decoded = job.decoded?.[index];
    if (decoded !== undefined) {
      (job.decoded as unknown[])[index] = undefined;
      return decoded;
    }
    const record = job.recordAt(index);
    if (hasFlag(arena, record, Flag.Laden)) job.rentals ??= [];
    const extension = job.rentals === undefined ? this.sender : this.sender.noting(job.rentals);
    return this.#format.decode(payloadView(arena, record), payloadStart(arena, record), extension);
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
      const message = this.read(job, index) as Record<string, unknown>;
      job.decoded ??= [];
      // No handler may ever come for it, so it must not be left owning a buffer.
      job.decoded[index] = job.rentals?.length ? undefined : message;
      return message[key];
    } catch {
      // It fails again when it is run, and is then dead-lettered.
      return job;
    } finally {
      this.revoke(job);
    }
  }
}
