import { Deadline, type ListNode, NOT_YET, show, type Wait, Waiter, type WaitQueue } from "@ringstage/base";
import type { Copy } from "@ringstage/queue/memory";
import { Counter, type RecordRef, type Shared, type Staged, ThreadStat, UNBLOCKED } from "#mailbox";
import type { Loop } from "#schedule";
import type { Blocked, Callers, WorkerActivity } from "./caller.js";
import type { LaneWriter } from "./lane-writer.js";
import { costOfWaiting, type PendingSend } from "./pending-send.js";
import type { Route } from "./route.js";

/** What a call does when its turn comes. A million may wait, so all the tells to one target share one of these. */
export interface WaitingCall {
  /** It only watches the lane, as a flush does, and holds up no send. */
  readonly watches?: boolean;
  /** True once it has succeeded. It may throw. */
  tryNow(sends: readonly PendingSend[]): boolean;
  /** Whether it still needs the lane. */
  needs?(lane: LaneWriter): boolean;
  /** The record whose end it is watching for. */
  watched?(): RecordRef | undefined;
  /** Runs if it fails or gives up. */
  refused?(reason: unknown): void;
}

export interface SendWaiterDeps
  extends Shared<"threadSlot" | "clock" | "status" | "selector" | "rings" | "counters"> {
  readonly loop: Loop;
  readonly callers: Callers;
  readonly waiting: { readonly all: Set<SendWaiter>; readonly lanes: Set<LaneWriter> };
  readonly sweeper: { start(): void };
}

/**
 * A call that waits its turn in one or more lanes. It goes when it is first in all of them. A call joins all its lanes
 * in one step, so their queues agree on the order, and the oldest call is never held up.
 */
export class SendWaiter extends Waiter implements Blocked {
  readonly worker: WorkerActivity | undefined;
  readonly since: number;

  /** The payloads are copies, from `WaitingSends.copy`. An ask has its own promise, and gives no `resolve`. */
  constructor(
    private readonly deps: SendWaiterDeps,
    worker: WorkerActivity | undefined,
    readonly call: WaitingCall,
    readonly sends: readonly PendingSend[],
    resolve?: () => void,
    reject?: (reason: unknown) => void,
    wait?: Wait,
  ) {
    const cost = costOfWaiting(sends);
    super(cost, resolve, reject);
    const { status, threadSlot, clock, callers, waiting, sweeper } = deps;
    this.worker = callers.current ?? worker;
    this.since = this.worker?.started ?? 0;
    status.add(threadSlot, ThreadStat.WaitingBytes, cost);
    for (const each of sends[0].payload.transferables ?? []) each.wait();
    for (const send of sends) send.node = this.#join(send.lane);
    this.deadline = wait && new Deadline(this, wait, clock);
    status.add(threadSlot, ThreadStat.Sends, 1);
    waiting.all.add(this);
    sweeper.start();
  }

  get waitingFor(): string {
    const names = this.sends.flatMap(({ lane, node }) => (node ? show(lane.route.name) : []));
    return `room at ${names.join(" and ")}`;
  }

  /** The lanes whose workers have to take a message before this call can end. */
  waitsOn(): LaneWriter[] {
    const lanes = this.sends.flatMap(({ lane, node, routingKey, payload }) => {
      if (node === undefined) return [];
      const first = this.#queueOf(lane).first as SendWaiter;
      // A publish ahead of us may be waiting for some other actor altogether.
      if (first !== this && !this.call.watches) return first.waitsOn();
      return routingKey === undefined || lane.lacksRoom(payload) ? [lane] : [];
    });
    return [...new Set(lanes)];
  }

  /** Moves out of a lane that a `scale` has replaced. A call with no message has no new lane, and is resolved. */
  follow(route: Route): void {
    const send = this.sends.find(({ lane, node }) => node && lane.route === route && lane.replaced);
    if (send === undefined || this.call.watches) return;
    if (send.routingKey === undefined) {
      if (this.leave()) this.resolve?.(undefined as never);
      return;
    }
    const lane = route.laneAt(send.routingKey);
    // Join, then leave, so that a drain never finds it in neither.
    const node = this.#join(lane);
    this.#leaveLane(send);
    send.lane = lane;
    send.node = node;
  }

  override giveUp(reason: unknown): void {
    if (!this.leave()) return;
    this.call.refused?.(reason);
    this.reject?.(reason);
  }

  protected tryNow(): undefined | typeof NOT_YET {
    const { call, sends } = this;
    for (const send of sends) if (send.node && call.needs?.(send.lane) === false) this.#leaveLane(send);
    for (const { lane, node } of sends) if (node && this.#queueOf(lane).first !== this) return NOT_YET;
    return call.tryNow(sends) ? undefined : NOT_YET;
  }

  protected unlink(): void {
    const { waiting, status, threadSlot } = this.deps;
    waiting.all.delete(this);
    status.add(threadSlot, ThreadStat.WaitingBytes, -(this.cost as number));
    for (const each of this.sends[0].payload.transferables ?? []) each.endWait();
    for (const send of this.sends) {
      if (send.routingKey !== undefined) (send.payload as Copy | Staged).release();
      if (send.node !== undefined) this.#leaveLane(send);
    }
  }

  #join(lane: LaneWriter): ListNode<Waiter> {
    const queue = this.#queueOf(lane);
    if (queue === lane.senders && queue.size === 0) this.deps.waiting.lanes.add(lane);
    this.#count(lane, 1);
    this.deps.loop.wake(lane);
    return queue.push(this);
  }

  #leaveLane(send: PendingSend): void {
    const { lane } = send;
    const queue = this.#queueOf(lane);
    queue.remove(send.node as ListNode<Waiter>);
    send.node = undefined;
    this.#count(lane, -1);
    this.deps.selector.raise(UNBLOCKED);
    // The next call there was waiting for this one, and no ring will signal that it has gone.
    if (queue.size > 0) this.deps.loop.wake(lane);
    else if (queue === lane.senders) this.deps.waiting.lanes.delete(lane);
  }

  #queueOf(lane: LaneWriter): WaitQueue {
    return this.call.watches ? lane.watchers : lane.senders;
  }

  /** A drain and a stop wait for these counts. They fall only after the message is in the ring. */
  #count(lane: LaneWriter, change: number): void {
    const { rings, counters, status, threadSlot } = this.deps;
    if (this.call.watches) return;
    status.add(threadSlot, ThreadStat.Waiting, change);
    if (rings.isCurrent(lane.ring)) counters.add(lane.ring.id, Counter.Incoming, change);
  }
}
