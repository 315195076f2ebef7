import type { Id } from "../contract/control.js";
import type { Lane } from "./lane.js";

/** A worker, as the sends that it makes see it. */
export interface Owner {
  readonly id: Id;
  readonly name: string;
  readonly parent: Id | undefined;
  /** It and the workers that take from the same rings, any of which could end a wait on them. */
  readonly group: string;
  readonly groupSize: number;
  /** Handlers in progress. Its setup counts as one. */
  readonly busy: number;
  /** It will start another handler without help: it has a free slot, or a retry to come. */
  readonly hopeful: boolean;
  /** Handlers are numbered as they start. These are the latest, and the oldest in progress or Infinity. */
  readonly started: number;
  readonly oldest: number;
  /** It has been seen to wait outside its handlers, so a wait of its may be holding none of them up. */
  detached: boolean;
}

export function groupOf(actor: Id, partition: number): string {
  return `${actor.generation}/${partition}`;
}

/** The handler whose synchronous part is on the stack. After an await, nothing says which one is running. */
export class Current {
  owner: Owner | undefined = undefined;
  record = 0;
}

/** A call that is waiting on other actors: an ask, a send to a full mailbox, or a flush. */
export abstract class Blocked {
  /** The lanes whose workers have to move before it can end. */
  abstract waitsOn(): Lane[];
  abstract giveUp(reason: unknown): void;
  readonly owner: Owner | undefined;
  /** The owner's `started` when the call was made, and whether that very handler made it. */
  readonly since: number;
  readonly certain: boolean;
  /** When a sweep first saw it. Reading the clock for each call would cost too much. */
  seenAt = 0;

  constructor(owner: Owner | undefined, current: Current) {
    this.owner = current.owner ?? owner;
    this.since = this.owner === undefined ? 0 : this.owner.started;
    this.certain = current.owner !== undefined;
  }

  /** Whether a handler that was in progress when the call was made is still so. */
  get mayHoldUpOwner(): boolean {
    return this.owner !== undefined && this.owner.oldest <= this.since;
  }

  protected noteEnd(): void {
    if (this.owner !== undefined && !this.mayHoldUpOwner) this.owner.detached = true;
  }
}
