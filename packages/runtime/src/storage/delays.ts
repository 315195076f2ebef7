import { Heap, List, type ListNode, type Ranked, slice, type Timer } from "@ringstage/base";
import { compact } from "@ringstage/queue/memory";
import { type Extras, RingCount } from "#mailbox";
import type { LaneWriter, RoutingKey } from "#send";
import { type DeferredMessage, Forwarder, type StopReason } from "./forwarder.js";

/** Its rank is the time when it is due. */
interface Delayed extends DeferredMessage, Ranked {
  readonly number: number;
  readonly routingKey: RoutingKey;
  node?: ListNode<Delayed>;
}

/** Keeps an actor's delayed messages until they are due. However many there are, it has one timer. */
export class Delays extends Forwarder {
  protected hasRoom = true;
  readonly #pending = new Heap<Delayed>();
  /** The messages that are due, and wait for room. */
  readonly #due = new Map<LaneWriter, List<Delayed>>();
  /** All the messages, by sender id, in the order that they came. */
  readonly #bySenderId = new Map<number, List<Delayed>>();
  #numbered = 0;
  #timer: Timer | undefined;
  #timerFor = Infinity;
  /** No message is due later than this. */
  #latest = 0;

  /** Dead-letters those that would not be due before a stop's deadline. */
  expire(deadline: number, reason: StopReason): void {
    if (this.#latest <= deadline) return;
    this.#latest = deadline;
    const late = this.#pending.items.filter(({ rank }) => rank > deadline);
    for (const message of late.sort((a, b) => a.number - b.number)) {
      this.#pending.remove(message);
      this.#deadLetter(message, reason);
    }
    this.checkFlushes();
    this.#setTimer();
  }

  async deadLetterAll(reason: StopReason): Promise<void> {
    this.hasRoom = false;
    for (const waiting of this.#due.values())
      for (const message of waiting) this.#deadLetter(message, reason);
    this.#due.clear();
    this.expire(-1, reason);
    this.checkFlushes();
  }

  protected keep(record: number): void {
    const extras = this.deps.records.extrasOf(record) as Required<Extras>;
    const { due, routingKey } = extras;
    const senderId = this.deps.records.senderOf(record);
    const payload = compact(this.payloadOf(record, extras));
    const order = { rank: due, heapIndex: -1, number: this.#numbered++ };
    const message: Delayed = { senderId, payload, stamp: due | 0, id: extras.id, routingKey, ...order };
    message.node = this.#bySenderId.getOrInsertComputed(senderId, () => new List()).push(message);
    this.#pending.push(message);
    this.#latest = Math.max(this.#latest, due);
    this.deps.ringCounts.add(this.ring.id, RingCount.DelayedBytes, payload.length * 4);
  }

  protected release(): boolean {
    const { items } = this.#pending;
    let worked = false;
    const time = items.length > 0 ? this.deps.clock.now() : 0;
    for (; items[0]?.rank <= time && !(worked && slice.step()); worked = true) {
      this.#enqueue(items[0]);
      this.#pending.remove(items[0]);
    }
    this.route.refresh();
    for (const [lane, waiting] of this.#due) {
      // A scale has replaced the lane. The map's iterator will come to the new ones.
      while (lane.replaced && waiting.size > 0) this.#enqueue(waiting.shift() as Delayed);
      while (waiting.size > 0 && this.forward(lane, waiting.first as Delayed)) {
        this.#forget(waiting.shift() as Delayed);
        worked = true;
      }
      if (waiting.size === 0) this.#due.delete(lane);
    }
    this.#setTimer();
    return worked;
  }

  protected blockedAt(): Iterable<LaneWriter> {
    return this.#due.keys();
  }

  protected checkpoint(): number {
    return this.#numbered;
  }

  protected hasReleased(senderId: number, checkpoint: number): boolean {
    return (this.#bySenderId.get(senderId)?.first?.number ?? checkpoint) >= checkpoint;
  }

  #enqueue(message: Delayed): void {
    const lane = this.route.laneAt(message.routingKey);
    this.#due.getOrInsertComputed(lane, () => new List()).push(message);
  }

  #deadLetter(message: Delayed, reason: StopReason): void {
    this.deadLetter(message, reason, message.rank);
    this.#forget(message);
  }

  #forget({ senderId, node, payload }: Delayed): void {
    const list = this.#bySenderId.get(senderId) as List<Delayed>;
    list.remove(node as ListNode<Delayed>);
    if (list.size === 0) this.#bySenderId.delete(senderId);
    this.deps.ringCounts.add(this.ring.id, RingCount.DelayedBytes, -payload.length * 4);
  }

  #setTimer(): void {
    const due = this.#pending.items[0]?.rank ?? Infinity;
    if (due === this.#timerFor) return;
    this.#timer?.close();
    this.#timerFor = due;
    if (due === Infinity) return;
    this.#timer = this.deps.clock.after(Math.max(0, Math.ceil(due - this.deps.clock.now())), () => {
      this.#timerFor = 0;
      this.wake();
    });
  }
}
