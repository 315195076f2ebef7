import { type Payload, Pin, publish, Tail } from "#queue";
import { Envelope } from "./envelope.js";
import type { Site } from "./site.js";
import { filled } from "./tally.js";

/** What a thread's inbox holds. In a notice's envelope, Stamp holds this and Ask holds its subject. */
export const enum Notice {
  /** The subject is an ask's number, and the payload its reply or its error. */
  Reply,
  Failure,
  /** The subject is a record whose asker has given up. */
  Cancel,
  /** To the supervisor: a dead letter, and a report of stalled workers. */
  Letter,
  Stalls,
  /** From the supervisor: one of those workers is deadlocked. */
  Deadlock,
}

/** Writes to other threads' inboxes. An inbox is a ring like any other, but it is no actor's mailbox. */
export class Post {
  readonly #site: Site;
  readonly #tails: (Tail | undefined)[];

  constructor(site: Site) {
    this.#site = site;
    this.#tails = site.handle.inboxes.map(() => undefined);
  }

  /** Returns a claim, or a negative number if the inbox has no room now. */
  claim(seat: number, notice: Notice, subject: number, payload: Payload, flags = 0): number {
    const { arena, handle, origin } = this.#site;
    this.#tails[seat] ??= new Tail(arena, handle.inboxes[seat], Pin.Post);
    const claim = this.#tails[seat].claim(payload);
    if (claim > 0) {
      arena.words[claim + Envelope.Origin] = origin;
      arena.words[claim + Envelope.Ask] = subject;
      arena.words[claim + Envelope.Stamp] = notice;
      arena.words[claim + Envelope.Flags] = flags;
    }
    return claim;
  }

  /** For notices that are only advice: with no room, it is not sent. */
  send(seat: number, notice: Notice, subject: number, content?: unknown): void {
    const claim = this.claim(seat, notice, subject, this.#site.notes.encode(content));
    if (claim < 0) return;
    publish(this.#site.arena, claim);
    this.#site.switchboard.raise(filled(seat));
  }
}
