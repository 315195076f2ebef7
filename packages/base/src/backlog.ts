// Bounds the sends that wait for room on this thread. Each holds a copy of its message.

import { memoryLimit } from "./container.js";
import { RingstageError } from "./errors.js";

const MAX_SENDS = 1 << 20;
/** A thread may always hold this much, and more while all threads together are within their share of the memory limit. */
const LEAST_BYTES = 64 * 1024 * 1024;
export const BACKLOG_SHARE: number = 1 / 4;
/** About what a waiting send takes of the heap. */
const OVERHEAD_BYTES = 512;

let sends = 0;
let bytes = 0;

/** What a waiting send is charged for a message of that size. */
export function backlogCost(messageBytes: number): number {
  return messageBytes + OVERHEAD_BYTES;
}

const spareOnThisThread = (): number => memoryLimit() * BACKLOG_SHARE - bytes;

/** Throws if there is no room for another waiting send. `spare` is what is left of the share. A lone send may have any size. */
export function checkBacklog(cost: number, spare = spareOnThisThread): void {
  if (sends >= MAX_SENDS || (sends > 0 && bytes + cost > LEAST_BYTES && cost > spare())) {
    const problem = `${sends} sends (${bytes} bytes) are already waiting for room on this thread; await some before sending more`;
    throw new RingstageError("ERR_OVERLOADED", problem);
  }
}

export function joinBacklog(cost: number): void {
  sends++;
  bytes += cost;
}

export function leaveBacklog(cost: number): void {
  sends--;
  bytes -= cost;
}
