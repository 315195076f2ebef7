import type { Arena } from "@ringstage/queue/memory";
import type { Selector } from "@ringstage/queue/park";
import type { Orphan, Quota, RingId } from "@ringstage/queue/ring";
import { destroyRing, openRing, repair, Tail } from "@ringstage/queue/ring";
import type { MailboxAddress, MailboxLayout, PastCounts } from "./address.js";
import { fixedLanes, ringsOfLane } from "./address.js";
import { Consumer } from "./consumer.js";
import { consumed, filled, type RingCounts } from "./counters.js";
import { type LaneMeter, Meter } from "./meter.js";
import type { Status } from "./status.js";
import type { Timings } from "./timings.js";

/** Works on rings as wholes: opens, closes and measures them, and repairs them after a death. */
export class Rings {
  constructor(
    readonly arena: Arena,
    readonly deps: { status: Status; selector: Selector; ringCounts: RingCounts; timings: Timings },
  ) {}

  /** How many rings there can be. Those with the lowest numbers are the inboxes. */
  get limit(): number {
    return this.arena.shape.rings;
  }

  isInbox(ring: number): boolean {
    return ring < this.arena.shape.threadSlots;
  }

  /** False once the ring's number, and with it its counters, belongs to a later ring. */
  isCurrent(ring: RingId): boolean {
    return this.arena.isCurrent(ring);
  }

  /** Opens a ring for a partition of the actor in `slot`. Undefined if shared memory is spent. */
  open(number: number, quota: Quota, slot: number, partition: number): RingId | undefined {
    const ring = openRing(this.arena, number, quota);
    if (ring === undefined) return undefined;
    this.deps.status.assign(ring, slot, partition);
    this.deps.ringCounts.clear(number);
    return ring;
  }

  /** Refuses every later send, and wakes the sends that wait so that they find out. */
  close(rings: readonly RingId[]): void {
    for (const ring of rings) new Tail(this.arena, ring).close();
    this.wake(rings);
  }

  /** The rings must be closed and empty. */
  destroy(rings: readonly RingId[]): void {
    this.wake(rings);
    for (const ring of rings) {
      destroyRing(this.arena, ring);
      this.deps.timings.clear(ring.id);
    }
  }

  /** Wakes all that waits at either end. */
  wake(rings: readonly RingId[]): void {
    for (const { id } of rings)
      for (const signal of [filled, consumed]) this.deps.selector.broadcast(signal(id));
  }

  /** Finishes what a dead thread left half done, and returns the records that it held. This thread holds them now. */
  repair(threadSlot: number): Orphan[] {
    return repair(this.arena, threadSlot);
  }

  unpinAll(): void {
    this.arena.unpinAll();
  }

  consumer(ring: RingId): Consumer {
    return new Consumer(this.arena, this.deps.selector, ring);
  }

  meter(rings: readonly RingId[], past?: PastCounts): Meter {
    return new Meter(this.arena, this.deps.ringCounts, rings, past);
  }

  /** A meter for each lane of a layout that has a name. */
  laneMeters({ lanes }: MailboxAddress, layout: MailboxLayout): LaneMeter[] {
    const names = fixedLanes(lanes);
    return layout.partitions[0].flatMap(({ ring }, lane) => {
      const name = names[lane] ?? this.deps.status.nameOf(ring.id);
      return name === undefined ? [] : { name, meter: this.meter(ringsOfLane(layout, lane)) };
    });
  }
}
