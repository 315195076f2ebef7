// What the supervisor posts on the bulletin, so that a ref need carry no more than an id and a name.
import type { RingId, Schema } from "#queue";
import type { Overflow } from "../contract/options.js";

export interface MailboxAddress {
  readonly generation: number;
  readonly name: string;
  readonly key: string | undefined;
  readonly schema: Schema | undefined;
  readonly overflow: Overflow;
  readonly concurrency: number;
  /** Where each worker runs. */
  readonly seats: number[];
  /** One ring that all workers take from or, with a key, one for each worker. */
  readonly rings: RingId[];
}

export interface TopicAddress {
  readonly generation: number;
  /** Each one's slot, then its generation. */
  readonly subscribers: Int32Array;
}

/** The seats of the workers that take from a partition. */
export function consumersOf(address: MailboxAddress, partition: number): number[] {
  return address.key === undefined ? address.seats : [address.seats[partition]];
}
