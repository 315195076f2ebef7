// What the supervisor writes in the address table, so that a ref need carry no more than an id and a name.

import type { Schema } from "@ringstage/queue/codec";
import type { RingId } from "@ringstage/queue/ring";
import type { ActorSettings, Overflow } from "#api";

/** A lane's ring and, if the mailbox spills, the ring through which the supervisor takes its overflow. */
export interface LaneRings {
  readonly ring: RingId;
  readonly spill: RingId | undefined;
}

export interface MailboxLayout {
  /** Where each worker runs. */
  readonly threadSlots: number[];
  /** One set of lanes that all workers take from or, with a key, a set for each worker. */
  readonly partitions: LaneRings[][];
}

/** The last counts of the rings that a `scale` has freed. */
export interface PastCounts {
  readonly claimed: number;
  readonly counters: number[];
  readonly counts: number[];
  readonly doneByLane: Map<string, number>;
}

export interface MailboxAddress {
  readonly generation: number;
  readonly name: string;
  readonly key: string | undefined;
  readonly schema: Schema | undefined;
  readonly overflow: Overflow;
  readonly highWatermark: number;
  readonly concurrency: number;
  readonly lanes: ActorSettings["lanes"];
  /** The ring through which the supervisor takes delayed messages. It also has the counters of the actor as a whole. */
  readonly delayRing: RingId;
  /** What senders use. */
  readonly layout: MailboxLayout;
  /** While a keyed actor scales, its workers finish this before they start on `layout`. */
  readonly previous?: MailboxLayout | undefined;
  readonly past?: PastCounts;
}

export interface TopicAddress {
  readonly generation: number;
  /** For each subscriber, its slot and then its generation. */
  readonly subscribers: Int32Array;
}

/** The thread slots of the workers that take from a partition. */
export function consumersOf({ key, layout }: MailboxAddress, partition: number): number[] {
  return key === undefined ? layout.threadSlots : [layout.threadSlots[partition]];
}

/** Oldest first. There are two while a keyed actor scales. */
export function layoutsOf({ previous, layout }: MailboxAddress): MailboxLayout[] {
  return previous === undefined ? [layout] : [previous, layout];
}

/** The rings that workers take from, without the spill rings and the delay ring. */
export function laneRingsOf(address: MailboxAddress): RingId[] {
  return layoutsOf(address).flatMap(({ partitions }) => partitions.flat().map(({ ring }) => ring));
}

export function ringsOf(layout: MailboxLayout): RingId[] {
  return layout.partitions.flat().flatMap(({ ring, spill }) => (spill ? [ring, spill] : [ring]));
}

/** One lane's rings, in every partition. */
export function ringsOfLane(layout: MailboxLayout, lane: number): RingId[] {
  return ringsOf({ ...layout, partitions: layout.partitions.map((lanes) => [lanes[lane]]) });
}

export function allRings(address: MailboxAddress): RingId[] {
  return [...layoutsOf(address).flatMap(ringsOf), address.delayRing];
}

/** The lane of messages that have no value to go by, and of further values while every spare lane has mail. */
export const SHARED_LANE = "*";

/** A mailbox's lanes in order: those listed, the shared one, and the spare ones. */
export function laneWeights(lanes: ActorSettings["lanes"]): number[] {
  if (lanes === undefined) return [1];
  return [...lanes.weights.values(), ...new Array<number>(1 + lanes.max).fill(lanes.otherWeight)];
}

/** The names of the lanes that are no spare ones, in order. */
export function fixedLanes(lanes: ActorSettings["lanes"]): string[] {
  return lanes === undefined ? ["default"] : [...lanes.weights.keys(), SHARED_LANE];
}
