import { RingstageError } from "../errors.js";

const MAX_SENDS = 65_536;
const MAX_BYTES = 64 * 1024 * 1024;

let sends = 0;
let bytes = 0;

/** Counts a send that waits for room on this thread, or throws. A lone send may have any size. */
export function joinBacklog(size: number): void {
  if (sends >= MAX_SENDS || (sends > 0 && bytes + size > MAX_BYTES)) {
    throw new RingstageError(
      "ERR_OVERLOADED",
      `${sends} sends (${bytes} bytes) are already waiting for room on this thread; await each send before the next`,
    );
  }
  sends++;
  bytes += size;
}

export function leaveBacklog(size: number): void {
  sends--;
  bytes -= size;
}
