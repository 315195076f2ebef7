/** What each seat counts for each ring. A thread writes only its own, except for `Down`, and readers add them up. */
export const enum Tally {
  /** Claims that were given up; the ring counts these itself. */
  Void,
  Done,
  Failed,
  Dead,
  Dropped,
  /** Accepted and dropped without entering the ring. */
  Shed,
  Refused,
  /** Sends that wait for room now, and messages in the supervisor's custody. */
  Waiting,
  /** Of a side ring: taken into custody; and from there, put in a lane, or dead-lettered. */
  Moved,
  Returned,
  Stranded,
  /** Of a spill ring: all its records before this position are back in their lane. */
  Through,
  /** Of an annex: the size of the delayed messages in custody. */
  HeldBytes,
  /** Of an annex: 1 while the seat's worker restarts. The supervisor sets it, and the worker clears it, before it answers anyone. */
  Down,
  /** Batches, by their trigger. */
  ByCount,
  ByBytes,
  ByTime,
  ByPressure,
  ByDrain,
  /** When the longest-running handler's thread is to be killed, or 0; and that handler's record. */
  KillAt,
  KillFor,
  Length,
}

/** The switchboard's signals. */
export const EVERYTHING = 0;
/** A rented buffer may have come free. */
export const FREED = 1;

/** The ring has something new to take. */
export function filled(ring: number): number {
  return ring * 2 + 2;
}

/** A record was taken from the ring, or settled. */
export function moved(ring: number): number {
  return ring * 2 + 3;
}

export function ringOfSignal(signal: number): number {
  return (signal >> 1) - 1;
}
