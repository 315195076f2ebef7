import { invalidOption, RingstageError, show } from "@ringstage/base";
import { codecFor } from "@ringstage/queue/codec";
import type { View } from "@ringstage/queue/memory";
import type { Batch, Trigger } from "#api";
import type { BatchMembers } from "#mailbox";
import type { Attempt } from "./attempt.js";
import { orderRecords, orderValues } from "./order.js";

/** One attempt's view of a batch. The messages stay in the ring, and each is decoded when it is first read. */
export class BatchView implements Batch<unknown> {
  readonly length: number;
  readonly trigger: Trigger;
  readonly #attempt: Attempt;
  /** The messages that have been decoded, by member. Sorted views share it. */
  readonly #read: unknown[];
  /** Which member is at each index, if the view is sorted. */
  readonly #order: Int32Array | undefined;

  constructor(attempt: Attempt, read: unknown[] = [], order?: Int32Array) {
    this.#attempt = attempt;
    this.#read = read;
    this.#order = order;
    this.length = attempt.job.size;
    this.trigger = attempt.job.trigger;
  }

  at(index: number): unknown {
    const member = this.#memberAt(index);
    return member === undefined ? undefined : this.#message(member);
  }

  idAt(index: number): string {
    const member = this.#memberAt(index);
    if (member === undefined) throw invalidOption(`A batch of ${this.length} has no index ${index}`);
    const { worker } = this.#attempt;
    return worker.records.idOf(this.#members.at(member), worker.id);
  }

  *[Symbol.iterator](): Iterator<unknown> {
    for (let i = 0; i < this.length; i++) yield this.at(i);
  }

  sortedBy(name: PropertyKey): BatchView {
    const members = this.#members;
    const { job, worker } = this.#attempt;
    const { reader, records } = worker;
    const { struct, schema } = reader;
    const field = struct?.field(String(name));
    if (schema !== undefined && field === undefined)
      throw invalidOption(`The codec has no field ${show(name)}`);
    const order = this.#order?.slice() ?? new Int32Array(this.length);
    if (this.#order === undefined) for (let i = 0; i < order.length; i++) order[i] = i;
    const fieldOf = (_: unknown, member: number): unknown =>
      reader.hasBuffers(job, member) ? reader.peek(job, member, name) : Object(this.#message(member))[name];
    if (field === undefined) orderValues(Array.from(order, fieldOf), String(name), order);
    else orderRecords(records, members, field, order);
    return new BatchView(this.#attempt, this.#read, order);
  }

  bytes(into?: Uint8Array): Uint8Array {
    const members = this.#members;
    const { records, schema } = this.#attempt.worker;
    const { length } = members;
    if (schema === undefined)
      throw invalidOption("Only records have bytes; spawn the actor with codec: struct({ ... })");
    const size = codecFor(schema).byteLength;
    const total = size * length;
    const out = into ?? Buffer.allocUnsafeSlow(total);
    if (!(out instanceof Uint8Array) || out.length < total)
      throw invalidOption(`This batch needs a Uint8Array of ${total} bytes, not ${show(out)}`);
    const data = new DataView(out.buffer, out.byteOffset, total);
    const order = this.#order;
    for (let i = 0; i < length; i++) {
      const record = members.records[order === undefined ? i : order[i]];
      copyRecord(records.viewOf(record), records.startOf(record), data, i * size, size);
    }
    return out.subarray(0, total);
  }

  get #members(): BatchMembers {
    if (!this.#attempt.over) return this.#attempt.job.batch as BatchMembers;
    const problem = "A batch is valid only until its handler settles; copy what you need with [...batch]";
    throw new RingstageError("ERR_CLOSED", problem);
  }

  #memberAt(index: number): number | undefined {
    const { length } = this.#members;
    const at = index < 0 ? index + length : index;
    return Number.isInteger(at) && at >= 0 && at < length ? (this.#order?.[at] ?? at) : undefined;
  }

  #message(member: number): unknown {
    const { worker, job } = this.#attempt;
    // At its full length from the start, or reading in a sorted order would make it a dictionary.
    if (this.#read.length === 0) this.#read.length = this.length;
    this.#read[member] ??= worker.reader.read(job, member);
    return this.#read[member];
  }
}

function copyRecord({ words, bytes }: View, start: number, to: DataView, at: number, size: number): void {
  const whole = size >> 2;
  for (let i = 0; i < whole; i++) to.setInt32(at + i * 4, words[start + i], true);
  for (let i = whole * 4; i < size; i++) to.setUint8(at + i, bytes[start * 4 + i]);
}
