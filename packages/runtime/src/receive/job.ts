import type { Trigger } from "../contract/behavior.js";
import type { Failure, Held } from "../settle/letter.js";

/** The job's message has not been decoded, or the copy has been given to a handler. */
export const UNREAD: unique symbol = Symbol("unread");

/**
 * A message that a worker has taken. It stays in its ring, under the worker's seat, until it ends.
 * The first message of a batch stands for the whole: its state and its count of failures are the batch's.
 */
export class Job implements Held {
  message: unknown = UNREAD;
  followers: Job[] | undefined = undefined;
  trigger: Trigger = "time";
  /** The keys of all its messages, and how many of those it is still waiting for. */
  keys: Iterable<unknown> | undefined = undefined;
  locksAwaited = 0;
  /** Set if it brought its id with it. */
  id: string | undefined = undefined;
  /** Of the last attempt. */
  failure: Failure | undefined = undefined;

  constructor(
    readonly ring: number,
    readonly record: number,
    readonly position: number,
  ) {}

  get members(): Job[] {
    return this.followers === undefined ? [this] : [this, ...this.followers];
  }
}
