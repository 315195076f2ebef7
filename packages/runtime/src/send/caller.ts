import type { Extension } from "@ringstage/queue/codec";
import type { Id } from "#api";
import type { Status } from "#mailbox";

/** A worker, as the sends that it makes see it. */
export interface WorkerActivity {
  readonly id: Id;
  readonly name: string;
  readonly parent: Id | undefined;
  /** Handlers in progress. Its setup counts as one. */
  readonly busy: number;
  /** Handlers are numbered as they start. These are the latest, and the oldest in progress or Infinity. */
  readonly started: number;
  readonly oldest: number;
}

/** On whose behalf a ref sends. As an Extension, it packs and unpacks the refs in a message. */
export interface Caller extends Extension {
  /** Undefined for the application. */
  readonly worker: WorkerActivity | undefined;
  /** Packs rented buffers too, and so is only for a message with one receiver. */
  readonly withBuffers: Extension;
}

/** Knows who is sending on this thread, and whether they still may. */
export class Callers {
  /** The worker whose handler is on the stack. After the handler's first await, nothing says which one is running. */
  current: WorkerActivity | undefined = undefined;
  /** The thread has crashed in a test, where code that was running cannot be stopped. */
  dead = false;

  constructor(readonly status: Status) {}

  /** A draining system takes messages only from its actors. */
  admits(worker: WorkerActivity | undefined): boolean {
    return !this.dead && (worker !== undefined || !this.status.draining || this.current !== undefined);
  }
}

/** A call that is waiting on other actors: an ask, a send to a full mailbox, or a flush. */
export interface Blocked {
  readonly worker: WorkerActivity | undefined;
  /** The worker's `started` when the call was made. */
  readonly since: number;
}

/** Whether a handler that was in progress when the call was made still is. */
export function mayHoldUpHandler({ worker, since }: Blocked): boolean {
  return worker !== undefined && worker.oldest <= since;
}
