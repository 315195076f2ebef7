/*
 * What a message carries beside its payload. A Producer writes it, and Records reads and changes it.
 *
 *   record   | header | length | sender id | ask | stamp | flags | message, and perhaps its Extras |
 *
 * To add a word, add it to `Envelope` and keep `ENVELOPE_WORDS` even. docs/architecture.md lists the other steps.
 * What few messages need belongs in `Extras`, which costs the others nothing.
 */

import { type Arena, aligned, type Payload, type View } from "@ringstage/queue/memory";
import type { Carrier } from "#api";

/** Offsets from the start of a record. */
export const enum Envelope {
  /** The sending thread: its thread slot in the low 8 bits, and above them its incarnation. Negative for a stream. */
  SenderId = 2,
  /** 0 for a tell. For an ask, its number on the sending thread, with the `Asker` bits. */
  Ask,
  /** When it was sent: `clock.stamp`. */
  Stamp,
  /** `Flag`s in the low 10 bits, and above them the count of failed attempts. Only the record's holder writes it. */
  Flags,
}

export const ENVELOPE_WORDS = 4;
export const FAILURES_SHIFT = 10;

/** A worker sets Started, and the asker sets Gone, each with one atomic write. So both know which came first. */
export const enum Asker {
  /** The message is a tell. */
  None = 0,
  Number = (1 << 30) - 1,
  Started = 1 << 30,
  Gone = 1 << 31,
}

export const enum Flag {
  /** The payload is a Pair, of the message and its `Extras`. */
  Extras = 2,
  /** It was in a handler when its thread died. */
  Suspect = 4,
  /** A handler was called in an attempt that failed. */
  Ran = 8,
  /** It used up its attempts, and its actor halted. After a resume it has all its attempts again. */
  Exhausted = 16,
  /** The first message of a batch, and each of the rest. */
  Leader = 32,
  Follower = 64,
  /** On a leader: the handler has returned, and the members are being settled. */
  Succeeded = 128,
  /** The message names rented buffers, which stay out of the pool until it is settled. */
  HasBuffers = 256,
  /** It waits for a key that no message has released for as long as an ask's default timeout. */
  Stuck = 512,
}

/** Fields that few messages carry. `id` and `trace` are part of the disk format. */
export interface Extras {
  /** Of a replayed letter, or a message that has spilled. */
  readonly id?: string;
  /** Of a replayed letter: a handler may have had it before. */
  readonly ran?: boolean;
  readonly trace?: Carrier | undefined;
  /** Of a delayed message: when it is due, and what decides its lane. */
  readonly due?: number;
  readonly routingKey?: { readonly hash: number; readonly lane: string | undefined };
}

/** The words of an envelope that its sender chooses. */
export interface EnvelopeFields {
  readonly senderId: number;
  readonly ask: number;
}

/** The flags that describe a payload, and not what has happened to it. */
export const PAYLOAD_FLAGS: number = Flag.Extras | Flag.HasBuffers;

export function flagsFor({ paired, transferables }: Payload): number {
  return (paired === true ? Flag.Extras : 0) | (transferables === undefined ? 0 : Flag.HasBuffers);
}

export function threadSlotOfSender(senderId: number): number {
  return senderId & 0xff;
}

/** Whole milliseconds since a record was sent. */
export function ageOf({ words }: Arena, record: number, now: number): number {
  return ((now | 0) - words[record + Envelope.Stamp]) | 0;
}

/** A stream's message, followed by its token as an f64. One object is reused for each message in turn. */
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
