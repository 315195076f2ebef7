// What happened to each message, as the actors' own code saw it. The runtime has no part in it.
import { sharedInts } from "../scenario.js";
import { atomics } from "../tap.js";

export const MAX_MESSAGES = 4_000_000;
export const KEYS = 16;
export const SINKS = ["plain", "keyed", "lossy", "batched"] as const;

export enum Sent {
  Begun = 1,
  Accepted = 2,
}

export enum Count {
  Messages,
  Records,
  Corrupt,
  OutOfOrder,
  /** A handler ran again without being told that this was a later attempt. */
  Repeated,
  /** Deaths wanted, and begun by threads on themselves. */
  Wanted,
  Injected,
  Length,
}

export interface Ledger {
  readonly seed: number;
  readonly counts: Int32Array;
  readonly sent: Uint8Array;
  /** For each sink and message: the last attempt that began, and whether any finished. */
  readonly attempts: Uint8Array[];
  readonly finished: Uint8Array[];
  readonly acceptedRecords: Uint8Array;
  readonly handledRecords: Uint8Array;
  readonly lastOfKey: Int32Array[];
  /** Deaths at each place in the library, by a hash of its stack frames. */
  readonly places: Int32Array;
}

export function createLedger(seed: number): Ledger {
  const perMessage = (): Uint8Array => new Uint8Array(new SharedArrayBuffer(MAX_MESSAGES));
  const [attempts, finished] = [SINKS.map(perMessage), SINKS.map(perMessage)];
  return {
    seed,
    counts: sharedInts(Count.Length),
    sent: perMessage(),
    attempts,
    finished,
    acceptedRecords: perMessage(),
    handledRecords: perMessage(),
    lastOfKey: SINKS.map(() => sharedInts(KEYS)),
    places: sharedInts(1 << 16),
  };
}

export interface Message {
  readonly id: number;
  readonly key: number;
  readonly body: Record<string, string>;
}

/** Its shape keeps changing, and its size reaches from a few bytes to a blob. */
export function messageFor(id: number): Message {
  const length = id % 61 === 0 ? 9000 : (id * 37) % 400;
  return { id, key: id % KEYS, body: { [`field${(id >> 7) % 8000}`]: String(id).padEnd(length, ".") } };
}

export function isIntact(message: Message): boolean {
  return JSON.stringify(message) === JSON.stringify(messageFor(message.id));
}

export function count({ counts }: Ledger, what: Count): number {
  return atomics.add(counts, what, 1);
}
