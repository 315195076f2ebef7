import { type Payload, Pin, Stretch } from "@ringstage/queue/memory";
import { publish, Tail } from "@ringstage/queue/ring";
import { Envelope, flagsFor } from "./envelope.js";
import type { Site } from "./site.js";
import { filled } from "./tally.js";

/** What a thread's inbox holds. In a notice's envelope, Stamp holds this and Ask holds its subject. */
export const enum Notice {
  /** The subject is an ask's number, and the payload its reply. */
  Reply,
  /** The same with its error or, for a thread that may die, with a dead letter whose head has the error as `thrown`. */
  Failure,
  /** The subject is a record whose asker has given up. */
  Cancel,
  /** To the supervisor: a dead letter, the letter in a Failure whose thread died, and an actor that has come under pressure. */
  Letter,
  Unheard,
  Pressure,
  /** From the supervisor: a handler on this thread is deadlocked. */
  Deadlock,
}

export const NOTHING: Payload = new Stretch(new Int32Array(0), 0, 0);

/** Writes to other threads' inboxes. An inbox is a ring like any other, but it is no actor's mailbox. */
export class Post {
  readonly #site: Site;
  /** By seat: the tail that keeps to the inbox's quota, then the one that does not. */
  readonly #tails: (Tail | undefined)[];

  constructor(site: Site) {
    this.#site = site;
    this.#tails = site.handle.inboxes.flatMap(() => [undefined, undefined]);
  }

  /** Returns a claim, or a negative number if there is no room now. An `urgent` notice may overfill the inbox. */
  claim(seat: number, notice: Notice, subject: number, payload: Payload, flags = 0, urgent = false): number {
    const { arena, handle, origin } = this.#site;
    const index = seat * 2 + Number(urgent);
    this.#tails[index] ??= new Tail(arena, handle.inboxes[seat], Pin.Post, urgent);
    const claim = this.#tails[index].claim(payload);
    if (claim > 0) {
      arena.words[claim + Envelope.Origin] = origin;
      arena.words[claim + Envelope.Ask] = subject;
      arena.words[claim + Envelope.Stamp] = notice;
      arena.words[claim + Envelope.Flags] = flags | flagsFor(payload);
    }
    return claim;
  }

  /** It may overfill the inbox. False if shared memory is spent. */
  send(seat: number, notice: Notice, subject: number, payload = NOTHING): boolean {
    const claim = this.claim(seat, notice, subject, payload, 0, true);
    if (claim < 0) return false;
    publish(this.#site.arena, claim);
    this.#site.switchboard.raise(filled(seat));
    return true;
  }
}
