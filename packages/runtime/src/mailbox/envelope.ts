import {
  type Arena,
  type Format,
  Pair,
  type Payload,
  payloadStart,
  payloadView,
  RecordWord,
  Stretch,
} from "#queue";
import type { Carrier } from "../contract/tracing.js";

/** The words between a record's header and its payload, as offsets from the record: they follow its length. */
export const enum Envelope {
  /** The sending thread: its seat in the low 8 bits, and above them which of that seat's threads it was. Negative for a stream. */
  Origin = 2,
  /** An ask's number on the sending thread, or an `Asker`. */
  Ask,
  /** When it was sent: `slice.stamp`. */
  Stamp,
  /** `Flag`s in the low 9 bits, and above them the attempts that have failed. The holder may write it. */
  Flags,
  /** For an ask that a handler made: the spot of the message that it was handling. For a stream: the token. */
  Cause,
  CauseSerial,
}

export const ENVELOPE_WORDS = 6;

export const enum Asker {
  /** The message is a tell. */
  None = 0,
  /** The asker wrote this when it gave up. */
  Gone = -1,
}

export const enum Flag {
  /** Its sender is in a burst, so more will follow at once. */
  Burst = 1,
  /** The payload is a Pair, of the message and its `Extras`. */
  Extras = 2,
  /** It was in a handler when its thread died. */
  Suspect = 4,
  /** A handler has started on it before. */
  Ran = 8,
  /** Its actor halted on it. After a resume it has all its attempts again. */
  Halted = 16,
  /** The first of a batch, and each of the rest. */
  Leader = 32,
  Follower = 64,
  /** On a leader: the handler has returned, and the members are being settled. */
  Succeeded = 128,
  /** The message names rented buffers, which stay out of the pool until it is settled. */
  Laden = 256,
}

const FLAGS = 0x1ff;
const FAILURES_SHIFT = 9;

/** What few messages carry. */
export interface Extras {
  /** Of a replayed letter. */
  readonly id?: string;
  readonly trace?: Carrier | undefined;
  /** Of a delayed message: when it is due, and what decides its lane. */
  readonly due?: number;
  readonly place?: { readonly hash: number; readonly lane: string | undefined };
}

/** What a sender writes in an envelope. */
export interface Postmark {
  readonly origin: number;
  readonly ask: number;
  readonly cause: number;
  readonly causeSerial: number;
}

/** The flags that describe a payload, and not what has happened to it. */
export const PAYLOAD_FLAGS: number = Flag.Extras | Flag.Laden;

export function flagsFor({ paired, cargo }: Payload): number {
  return (paired === true ? Flag.Extras : 0) | (cargo === undefined ? 0 : Flag.Laden);
}

export function seatOfOrigin(origin: number): number {
  return origin & 0xff;
}

export function setToken(postmark: { cause: number; causeSerial: number }, token: number): void {
  postmark.cause = token % 2 ** 30;
  postmark.causeSerial = Math.floor(token / 2 ** 30);
}

/** Undefined unless a stream sent the message. */
export function tokenOf({ words }: Arena, record: number): number | undefined {
  if (words[record + Envelope.Origin] >= 0) return undefined;
  return words[record + Envelope.Cause] + words[record + Envelope.CauseSerial] * 2 ** 30 || undefined;
}

/** Whole milliseconds since it was sent. */
export function ageOf({ words }: Arena, record: number, now: number): number {
  return ((now | 0) - words[record + Envelope.Stamp]) | 0;
}

export function failuresOf(arena: Arena, record: number): number {
  return arena.words[record + Envelope.Flags] >>> FAILURES_SHIFT;
}

export function setFailures(arena: Arena, record: number, failures: number, flags: number): void {
  const kept = (arena.words[record + Envelope.Flags] | flags) & FLAGS;
  arena.words[record + Envelope.Flags] = kept | (Math.min(failures, 0x7fffff) << FAILURES_SHIFT);
}

export function forgetFailures(arena: Arena, record: number): void {
  arena.words[record + Envelope.Flags] &= FLAGS & ~Flag.Halted;
}

export function hasFlag(arena: Arena, record: number, flag: Flag): boolean {
  return (arena.words[record + Envelope.Flags] & flag) !== 0;
}

export function extrasOf(
  { arena, notes }: { arena: Arena; notes: Format },
  record: number,
): Extras | undefined {
  if (!hasFlag(arena, record, Flag.Extras)) return undefined;
  const { start, length } = messageOf(arena, record);
  return notes.decode(payloadView(arena, record), start + length) as Extras;
}

/** The words of a held record's message, without any extras. */
export function messageOf(arena: Arena, record: number): Stretch {
  const view = payloadView(arena, record);
  const start = payloadStart(arena, record);
  const length = arena.words[record + RecordWord.Length];
  return new Stretch(
    view.words,
    start,
    hasFlag(arena, record, Flag.Extras) ? Pair.split(view, start, length) : length,
  );
}
