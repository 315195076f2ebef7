import { BACKLOG_SHARE, checkBacklog, type Wait } from "@ringstage/base";
import { Copy, type Payload } from "@ringstage/queue/memory";
import { type Shared, ThreadStat } from "#mailbox";
import type { WorkerActivity } from "./caller.js";
import type { LaneWriter } from "./lane-writer.js";
import { costOfWaiting, type PendingSend, pendingSend } from "./pending-send.js";
import type { Route, RoutingKey } from "./route.js";
import { SendWaiter, type SendWaiterDeps, type WaitingCall } from "./send-waiter.js";

/** This thread's calls that wait at a lane. */
export class WaitingSends {
  readonly all = new Set<SendWaiter>();
  /** The lanes in which some of them wait for room. */
  readonly lanes = new Set<LaneWriter>();
  /** The tellSync that is blocking this thread, and with it every worker here. */
  blocking: SendWaiter | undefined;

  constructor(readonly deps: SendWaiterDeps & Shared<"settings">) {}

  /** What is left of the memory that all threads' waiting sends may take. */
  readonly spareBacklog = (): number =>
    this.deps.settings.memory.limitBytes * BACKLOG_SHARE - this.deps.status.total(ThreadStat.WaitingBytes);

  /** Gives the sends copies of their payloads, so that they can wait. It throws if too much is waiting already. */
  copy(sends: PendingSend[]): PendingSend[] {
    checkBacklog(costOfWaiting(sends), this.spareBacklog);
    const copies = sends.length > 1 ? new Map<Payload, Payload>() : undefined;
    for (const send of sends) {
      const { lane, routingKey, payload } = send;
      send.payload = copies ? (copies.get(payload) ?? new Copy(payload)) : lane.copy(payload);
      copies?.set(payload, send.payload);
      send.routingKey = lane.route.keepRoutingKey(routingKey as RoutingKey);
      if (lane.replaced) send.lane = lane.route.laneAt(send.routingKey);
    }
    return sends;
  }

  /** Resolves when the call has had its turn and succeeded. */
  wait(
    worker: WorkerActivity | undefined,
    call: WaitingCall,
    sends: readonly PendingSend[],
    wait?: Wait,
  ): Promise<void> {
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    new SendWaiter(this.deps, worker, call, sends, resolve, reject, wait);
    return promise;
  }

  /** The same for a call that has no message. */
  waitAt(
    worker: WorkerActivity | undefined,
    lane: LaneWriter,
    call: WaitingCall,
    signal?: AbortSignal,
  ): Promise<void> {
    return signal?.aborted
      ? Promise.reject(signal.reason)
      : this.wait(worker, call, [pendingSend(lane)], signal && { signal });
  }

  /** Moves the sends to an actor that has scaled to their new lanes. */
  follow(route: Route): void {
    for (const call of [...this.all]) call.follow(route);
  }
}
