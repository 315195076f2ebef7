import type { Patience } from "@ringstage/base";
import type { Id } from "../api/control.js";

/** A worker, as the sends that it makes see it. */
export interface Owner {
  readonly id: Id;
  readonly name: string;
  readonly parent: Id | undefined;
  /** Handlers in progress. Its setup counts as one. */
  readonly busy: number;
  /** Handlers are numbered as they start. These are the latest, and the oldest in progress or Infinity. */
  readonly started: number;
  readonly oldest: number;
}

/** The handler whose synchronous part is on the stack. After an await, nothing says which one is running. */
export class Current {
  owner: Owner | undefined = undefined;
}

/** A call that is waiting on other actors: an ask, a send to a full mailbox, or a flush. */
export abstract class Blocked {
  /** Fulfils the promise that the caller was given. Undefined for the wait of an ask, which has its own. */
  abstract readonly resolve: ((value: never) => void) | undefined;
  /** Set if it was given a timeout or a signal. */
  abstract readonly patience: Patience | undefined;
  abstract giveUp(reason: unknown): void;
  readonly owner: Owner | undefined;
  /** The owner's `started` when the call was made. */
  readonly since: number;
  /** When a look for deadlocks first saw it, by `clock.elapsed`. Reading the clock for each call would cost too much. */
  seenAt = 0;

  constructor(owner: Owner | undefined, current: Current) {
    this.owner = current.owner ?? owner;
    this.since = this.owner === undefined ? 0 : this.owner.started;
  }

  /** Whether a handler that was in progress when the call was made is still so. */
  get mayHoldUpOwner(): boolean {
    return this.owner !== undefined && this.owner.oldest <= this.since;
  }
}
