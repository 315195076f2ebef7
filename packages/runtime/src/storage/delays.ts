import { Heap, type Link, List, type Ranked, slice, type Timer } from "@ringstage/base";
import { compact } from "@ringstage/queue/memory";
import { type Extras, RingCount } from "#mailbox";
import type { Lane, Place } from "#send";
import { Custodian, type StrandReason, type Ward } from "./custodian.js";

/** Its rank is the time when it is due. */
interface Delayed extends Ward, Ranked {
  readonly number: number;
  readonly place: Place;
  link?: Link<Delayed>;
}

/** Keeps an actor's delayed messages until they are due. However many there are, it has one timer. */
export class Delays extends Custodian {
  protected hasRoom = true;
  readonly #pending = new Heap<Delayed>();
  /** The messages that are due, and wait for room. */
  readonly #due = new Map<Lane, List<Delayed>>();
  /** All the messages, by sender id, in the order that they came. */
  readonly #byOrigin = new Map<number, List<Delayed>>();
  #numbered = 0;
  #timer: Timer | undefined;
  #timerFor = Infinity;
  /** No message is due later than this. */
  #latest = 0;

  /** Dead-letters those that would not be due before a stop's deadline. */
  expire(deadline: number, reason: StrandReason): void {
    if (this.#latest <= deadline) return;
    this.#latest = deadline;
    for (const ward of this.#pending.items
      .filter(({ rank }) => rank > deadline)
      .sort((a, b) => a.number - b.number)) {
      this.#pending.remove(ward);
      this.#bury(ward, reason);
    }
    this.checkFlushes();
    this.#setTimer();
  }

  async strand(reason: StrandReason): Promise<void> {
    this.hasRoom = false;
    for (const waiting of this.#due.values()) for (const ward of waiting) this.#bury(ward, reason);
    this.#due.clear();
    this.expire(-1, reason);
    this.checkFlushes();
  }

  protected keep(record: number): void {
    const extras = this.deps.records.extrasOf(record) as Required<Extras>;
    const { due, place } = extras;
    const origin = this.deps.records.senderOf(record);
    const payload = compact(this.payloadOf(record, extras));
    const ward: Delayed = {
      origin,
      payload,
      stamp: due | 0,
      id: extras.id,
      rank: due,
      heapIndex: -1,
      number: this.#numbered++,
      place,
    };
    if (!this.#byOrigin.has(origin)) this.#byOrigin.set(origin, new List());
    ward.link = this.#byOrigin.get(origin)?.push(ward);
    this.#pending.push(ward);
    this.#latest = Math.max(this.#latest, due);
    this.deps.ringCounts.add(this.ring.id, RingCount.HeldBytes, payload.length * 4);
  }

  protected release(): boolean {
    const { items } = this.#pending;
    let worked = false;
    for (
      const time = items.length > 0 ? this.deps.clock.now() : 0;
      items[0]?.rank <= time && !(worked && slice.step());
      worked = true
    ) {
      this.#enqueue(items[0]);
      this.#pending.remove(items[0]);
    }
    this.route.refresh();
    for (const [lane, waiting] of this.#due) {
      // A scale has replaced the lane. The map's iterator will come to the new ones.
      while (lane.retired && waiting.size > 0) this.#enqueue(waiting.shift() as Delayed);
      for (let ward = waiting.first; ward !== undefined && this.forward(lane, ward); ward = waiting.first) {
        this.#forget(waiting.shift() as Delayed);
        worked = true;
      }
      if (waiting.size === 0) this.#due.delete(lane);
    }
    this.#setTimer();
    return worked;
  }

  protected blockedAt(): Iterable<Lane> {
    return this.#due.keys();
  }

  protected markOf(): number {
    return this.#numbered;
  }

  protected hasReleased(origin: number, mark: number): boolean {
    return (this.#byOrigin.get(origin)?.first?.number ?? mark) >= mark;
  }

  #enqueue(ward: Delayed): void {
    const lane = this.route.laneAt(ward.place);
    if (!this.#due.has(lane)) this.#due.set(lane, new List());
    this.#due.get(lane)?.push(ward);
  }

  #bury(ward: Delayed, reason: StrandReason): void {
    this.bury(ward, reason, ward.rank);
    this.#forget(ward);
  }

  #forget({ origin, link, payload }: Delayed): void {
    const list = this.#byOrigin.get(origin) as List<Delayed>;
    list.remove(link as Link<Delayed>);
    if (list.size === 0) this.#byOrigin.delete(origin);
    this.deps.ringCounts.add(this.ring.id, RingCount.HeldBytes, -payload.length * 4);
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
