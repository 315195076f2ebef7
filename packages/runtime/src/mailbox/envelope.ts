import type { Format } from "@ringstage/queue/codec";
import { type Arena, aligned, Pair, type Payload, Stretch, type View } from "@ringstage/queue/memory";
import { payloadStart, payloadView, RecordWord } from "@ringstage/queue/ring";
import type { Carrier } from "../api/tracing.js";

/** The words between a record's header and its payload, as offsets from the record: they follow its length. */
export const enum Envelope {
  /** The sending thread: its seat in the low 8 bits, and above them which of that seat's threads it was. Negative for a stream. */
  Origin = 2,
  /** 0 for a tell. For an ask, its number on the sending thread, with the `Asker` bits. */
  Ask,
  /** When it was sent: `slice.stamp`. */
  Stamp,
  /** `Flag`s in the low 10 bits, and above them the attempts that have failed. The holder may write it. */
  Flags,
}

export const ENVELOPE_WORDS = 4;

/** A worker sets Started, and the asker sets Gone, each with one atomic write. So both know which came first. */
export const enum Asker {
  /** The message is a tell. */
  None = 0,
  Number = (1 << 30) - 1,
  Started = 1 << 30,
  Gone = 1 << 31,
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
  /** It waits for a key that has not changed hands for as long as an ask's default timeout. */
  Stuck = 512,
}

const FLAGS = 0x3ff;
const FAILURES_SHIFT = 10;

/** What few messages carry. */
export interface Extras {
  /** Of a replayed letter, or a message that has spilled. */
  readonly id?: string;
  /** Of a replayed letter: a handler may have had it before. */
  readonly ran?: boolean;
  readonly trace?: Carrier | undefined;
  /** Of a delayed message: when it is due, and what decides its lane. */
  readonly due?: number;
  readonly place?: { readonly hash: number; readonly lane: string | undefined };
}

/** What a sender writes in an envelope. */
export interface Postmark {
  readonly origin: number;
  readonly ask: number;
}

/** The flags that describe a payload, and not what has happened to it. */
export const PAYLOAD_FLAGS: number = Flag.Extras | Flag.Laden;

export function flagsFor({ paired, cargo }: Payload): number {
  return (paired === true ? Flag.Extras : 0) | (cargo === undefined ? 0 : Flag.Laden);
}

export function seatOfOrigin(origin: number): number {
  return origin & 0xff;
}

export function isAsk({ words }: Arena, record: number): boolean {
  return words[record + Envelope.Ask] !== Asker.None;
}

/** Whether the asker has given up, and so has had its outcome. */
export function isAbandoned({ words }: Arena, record: number): boolean {
  return words[record + Envelope.Ask] < 0;
}

/** The step before a handler is given a message. False if its asker has given up, and it must not run. */
export function tryStart({ words }: Arena, record: number): boolean {
  const at = record + Envelope.Ask;
  return words[at] === Asker.None || Atomics.or(words, at, Asker.Started) > 0;
}

/** The asker's step as it gives up. Unless this returns true, no handler has had the message, or ever will. */
export function abandon({ words }: Arena, record: number): boolean {
  return (Atomics.or(words, record + Envelope.Ask, Asker.Gone) & Asker.Started) !== 0;
}

/** A stream's message, with its token after it as an f64. One is reused for each message in turn. */
export class WithToken implements Payload {
  length = 0;
  #message: Payload | undefined;
  #token = 0;

  of(message: Payload, token: number): this {
    this.#message = message;
    this.#token = token;
    this.length = aligned(message.length) + 2;
    return this;
  }

  copyTo(view: View, at: number): void {
    this.#message?.copyTo(view, at);
    view.floats[(at + this.length) / 2 - 1] = this.#token;
  }
}

/** Undefined unless a stream sent the message. A replay of one has extras, and no token. */
export function tokenOf(arena: Arena, record: number): number | undefined {
  if (arena.words[record + Envelope.Origin] >= 0 || hasFlag(arena, record, Flag.Extras)) return undefined;
  const end = payloadStart(arena, record) + arena.words[record + RecordWord.Length];
  return payloadView(arena, record).floats[end / 2 - 1];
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
  arena.words[record + Envelope.Flags] = kept | (Math.min(failures, 0x3fffff) << FAILURES_SHIFT);
}

export function forgetFailures(arena: Arena, record: number): void {
  arena.words[record + Envelope.Flags] &= FLAGS & ~Flag.Halted;
}

export function hasFlag(arena: Arena, record: number, flag: Flag): boolean {
  return (arena.words[record + Envelope.Flags] & flag) !== 0;
}

export function setFlag({ words }: Arena, record: number, flag: Flag, on: boolean): void {
  words[record + Envelope.Flags] = (words[record + Envelope.Flags] & ~flag) | (on ? flag : 0);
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
