import type { Failure, Held } from "../settle/letter.js";

/** The job's message has not been decoded, or the copy has been given to a handler. */
export const UNREAD: unique symbol = Symbol("unread");

/** A message that a worker has taken. It stays in its ring, under the worker's seat, until it ends. */
export class Job implements Held {
  message: unknown = UNREAD;
  key: unknown = undefined;
  /** Set if it brought its id with it. */
  id: string | undefined = undefined;
  /** Of the last attempt. */
  failure: Failure | undefined = undefined;

  constructor(
    readonly ring: number,
    readonly record: number,
    readonly position: number,
  ) {}
}
