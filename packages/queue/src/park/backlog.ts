import { RingstageError } from "../errors.js";

const MAX_SENDS = 65_536;
const MAX_BYTES = 64 * 1024 * 1024;

let sends = 0;
let bytes = 0;

/** Throws if this thread has too many sends waiting for room already. A lone send may have any size. */
export function checkBacklog(size: number): void {
  if (sends >= MAX_SENDS || (sends > 0 && bytes + size > MAX_BYTES)) {
    throw new RingstageError(
      "ERR_OVERLOADED",
      `${sends} sends (${bytes} bytes) are already waiting for room on this thread; await each send before the next`,
    );
  }
}

export function joinBacklog(size: number): void {
  checkBacklog(size);
  sends++;
  bytes += size;
}

export function leaveBacklog(size: number): void {
  sends--;
  bytes -= size;
}
