// Describes what a call is waiting for, and what holds up a worker, as nodes of the wait-for graph.

import type { Waiter } from "@ringstage/base";
import type { Id, WaitNode } from "#api";
import type { Holder, MailboxAddress, RecordHolder, RecordRef, Shared } from "#mailbox";
import { laneRingsOf, RingFact, State } from "#mailbox";
import type { Handler, Worker } from "#receive";
import { Ask, type LaneWriter, SendWaiter } from "#send";

export type Call = Ask | SendWaiter | Waiter;

/** Threads agree on these, and so join their reports. Each comment says when that node is stuck. */
export const nodeId = {
  /** The message's handler is stuck, or it waits for a key that a stuck message holds. */
  record: (record: number): string => `record ${record}`,
  setup: (slot: number, threadSlot: number): string => `setup ${slot}@${threadSlot}`,
  /** A tellSync that is stuck blocks the whole thread. */
  thread: (threadSlot: number): string => `thread ${threadSlot}`,
  /** One, or each, of the worker's handlers is stuck. */
  someHandler: (slot: number, threadSlot: number): string => `some ${slot}@${threadSlot}`,
  everyHandler: (slot: number, threadSlot: number): string => `every ${slot}@${threadSlot}`,
  /** Each is stuck, and there is no room for another. */
  capacity: (slot: number, threadSlot: number): string => `slots ${slot}@${threadSlot}`,
  /** The worker holds as many of the ring's messages as it may, and each is stuck. */
  pending: (ring: number, threadSlot: number): string => `hand ${ring}@${threadSlot}`,
  /** No worker will take from the ring. */
  lane: (ring: number): string => `lane ${ring}`,
  /** No buffer that is out will be given back. */
  pool: (threadSlot: number): string => `pool ${threadSlot}`,
  halted: ({ generation }: Id): string => `halted ${generation}`,
};

export type NodesDeps = Shared<"threadSlot" | "status" | "records" | "rings" | "addresses" | "pool">;

/** One thread's nodes, as it builds a report. */
export class Nodes {
  readonly byId = new Map<string, WaitNode>();

  constructor(readonly deps: NodesDeps) {}

  /** Returns the id. */
  add(node: WaitNode): string {
    this.byId.set(node.id, node);
    return node.id;
  }

  /** The ids of what the call is waiting for. It is stuck if any of them is. */
  needsOf(call: Call): string[] {
    if (call instanceof Ask) {
      const { waiting, lane } = call;
      const needs = waiting
        ? [waiting.sends[0].lane, ...waiting.waitsOn()].map((at) => this.lane(at))
        : this.#message(lane, call);
      return [...needs, nodeId.halted(lane.route.id)];
    }
    if (!(call instanceof SendWaiter)) return [this.#pool()];
    const watched = call.call.watched?.();
    const needsAt = (lane: LaneWriter): string[] =>
      watched ? this.#message(lane, watched) : [this.lane(lane)];
    return call.waitsOn().flatMap((lane) => [...needsAt(lane), nodeId.halted(lane.route.id)]);
  }

  idOf({ id }: Worker, { job }: Handler): string {
    return job === undefined ? nodeId.setup(id.slot, this.deps.threadSlot) : nodeId.record(job.record);
  }

  /** Adds what follows if some of the worker's handlers are stuck. */
  addWorker(worker: Worker): void {
    const { threadSlot } = this.deps;
    const { slot } = worker.id;
    const { handlers, scheduler } = worker;
    const on = handlers.map((handler) => this.idOf(worker, handler));
    this.add({ id: nodeId.someHandler(slot, threadSlot), on });
    const every = this.add({ id: nodeId.everyHandler(slot, threadSlot), on, all: true });
    if (worker.isFull) this.add({ id: nodeId.capacity(slot, threadSlot), on: [every] });

    const running = handlers.flatMap(({ job }) => job ?? []);
    const blockers = scheduler.pending.blockers(running);
    const byRing = new Map<number, string[]>();
    for (const [job, holders] of blockers) {
      const on = holders.map(({ record }) => nodeId.record(record));
      byRing.getOrInsert(job.ring, []).push(this.add({ id: nodeId.record(job.record), on }));
    }
    for (const [ring, pendingIds] of byRing)
      if (scheduler.laneReader.isPaused(ring))
        this.add({ id: nodeId.pending(ring, threadSlot), on: pendingIds, all: true });
    for (const job of [...running, ...blockers.keys()]) {
      for (let i = 1; i < job.size; i++)
        this.add({ id: nodeId.record(job.recordAt(i)), on: [nodeId.record(job.record)] });
    }
  }

  lane({ route, ring }: LaneWriter): string {
    route.refresh();
    return this.#ring(ring.id, route.id.slot, route.address as MailboxAddress);
  }

  #ring(ring: number, slot: number, { key, layout, previous, delayRing }: MailboxAddress): string {
    const id = nodeId.lane(ring);
    if (this.byId.has(id)) return id;
    const partition = this.deps.status.fact(ring, RingFact.Partition);
    const isOld = previous?.partitions[partition]?.some((lane) => lane.ring.id === ring);
    // Nobody takes from a scale's new lanes until every worker has finished the old.
    if (previous !== undefined && !isOld) {
      const causesOf = (each: number): string[] => [nodeId.someHandler(slot, each), nodeId.thread(each)];
      return this.add({ id, on: previous.threadSlots.flatMap(causesOf) });
    }
    const { threadSlots } = previous ?? layout;
    // Delayed mail may be for any worker.
    const takers = key === undefined || ring === delayRing.id ? threadSlots : [threadSlots[partition]];
    const on = takers.map((each) => {
      const causes = [nodeId.capacity(slot, each), nodeId.pending(ring, each), nodeId.thread(each)];
      return this.add({ id: `${id}@${each}`, on: causes });
    });
    return this.add({ id, on, all: true });
  }

  #message(lane: LaneWriter, recordRef: RecordRef): string[] {
    const { records } = this.deps;
    if (!records.isPending(recordRef)) return [];
    const { record } = recordRef;
    return this.#taken(record, records.holderOf(record), lane.route.id.slot) ?? [this.lane(lane)];
  }

  /** Undefined if no worker has taken the message. */
  #taken(record: number, { state, threadSlot }: RecordHolder, slot: number): string[] | undefined {
    if (state < State.Held) return undefined;
    const needs = [nodeId.record(record), nodeId.thread(threadSlot)];
    return state === State.Held ? [...needs, nodeId.capacity(slot, threadSlot)] : needs;
  }

  #pool(): string {
    const id = nodeId.pool(this.deps.threadSlot);
    if (this.byId.has(id)) return id;
    const buffers = this.deps.pool.list().map(({ holders }) => {
      const on = holders.flatMap((holder) => this.#holder(holder));
      return this.add({ id: `buffer of ${on}`, on });
    });
    return this.add({ id, on: [...new Set(buffers)], all: buffers.length > 0 });
  }

  #holder(holder: Holder): string[] {
    if ("slot" in holder)
      return [nodeId.everyHandler(holder.slot, holder.threadSlot), nodeId.thread(holder.threadSlot)];
    const { ring, record } = holder;
    // A reply is about to be read.
    if (this.deps.rings.isInbox(ring)) return [];
    const slot = this.deps.status.fact(ring, RingFact.Actor);
    const known =
      this.#taken(record, holder, slot) ??
      (this.byId.has(nodeId.lane(ring)) ? [nodeId.lane(ring)] : undefined);
    if (known !== undefined) return known;
    const address = this.deps.addresses.read(slot);
    // The supervisor copies the buffers out of what it takes from a spill ring or a delay ring.
    const isLane = address !== undefined && laneRingsOf(address).some(({ id }) => id === ring);
    return isLane ? [this.#ring(ring, slot, address)] : [];
  }
}
