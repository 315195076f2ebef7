import type { ActorSettings } from "#api";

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
