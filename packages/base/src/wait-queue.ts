import { joinBacklog, leaveBacklog } from "./backlog.js";
import { realClock } from "./clock.js";
import { type Cancellable, Deadline, type Wait } from "./deadline.js";
import { List, type ListNode } from "./list.js";

/** What a waiter's `tryNow` returns when it has to go on waiting. */
export const NOT_YET: unique symbol = Symbol("not yet");

/** A call that waits for its turn. It leaves its queues exactly once: when it succeeds, throws or gives up. */
export abstract class Waiter implements Cancellable {
  abstract readonly waitingFor: string;
  deadline: Deadline | undefined = undefined;
  /** For code that watches for long waits: when it first saw this one, or 0. */
  seenAt = 0;
  isWaiting = true;

  /** `cost` is what the call adds to this thread's backlog while it waits. */
  constructor(
    readonly cost: number | undefined,
    readonly resolve: ((value: never) => void) | undefined,
    readonly reject: ((reason: unknown) => void) | undefined,
  ) {
    if (cost !== undefined) joinBacklog(cost);
  }

  /** Does the call's work and returns its result, or returns NOT_YET. It may throw. */
  protected abstract tryNow(): unknown;
  /** Takes the call out of its queues. */
  protected abstract unlink(): void;

  /** Tries the call once. True if it has stopped waiting. */
  advance(): boolean {
    let value: unknown;
    try {
      value = this.tryNow();
    } catch (error) {
      this.giveUp(error);
      return true;
    }
    if (value === NOT_YET) return false;
    this.leave();
    this.resolve?.(value as never);
    return true;
  }

  giveUp(reason: unknown): void {
    if (this.leave()) this.reject?.(reason);
  }

  /** Stops waiting, and leaves the promise unsettled. False if the call had left already. */
  leave(): boolean {
    if (!this.isWaiting) return false;
    this.isWaiting = false;
    if (this.cost !== undefined) leaveBacklog(this.cost);
    this.deadline?.end();
    this.unlink();
    return true;
  }
}

/** A call that waits in a single queue. */
export interface QueuedCall<T> {
  readonly waitingFor: string;
  readonly cost?: number | undefined;
  tryNow(): T | typeof NOT_YET;
  /** Runs when the call has left the queue, for whatever reason. */
  left?(): void;
}

class QueuedWaiter<T> extends Waiter {
  readonly waitingFor: string;
  readonly #node: ListNode<Waiter>;

  constructor(
    readonly queue: WaitQueue,
    readonly call: QueuedCall<T>,
    { resolve, reject }: PromiseWithResolvers<T>,
  ) {
    super(call.cost, resolve, reject);
    this.waitingFor = call.waitingFor;
    this.#node = queue.push(this);
  }

  protected tryNow(): T | typeof NOT_YET {
    return this.call.tryNow();
  }

  protected unlink(): void {
    this.queue.remove(this.#node);
    this.call.left?.();
  }
}

/** Calls that are served in the order they were made, so that small ones cannot starve a large one. */
export class WaitQueue extends List<Waiter> {
  /** How many calls `serve` has taken from the front. */
  served = 0;

  /** Its owner calls this whenever the first call might succeed. True if no call is left. */
  serve(): boolean {
    while (this.first?.advance()) this.served++;
    return this.size === 0;
  }

  join<T>(call: QueuedCall<T>, wait?: Wait, clock = realClock): Promise<T> {
    const result = Promise.withResolvers<T>();
    const waiter = new QueuedWaiter(this, call, result);
    waiter.deadline = wait && new Deadline(waiter, wait, clock);
    return result.promise;
  }
}
