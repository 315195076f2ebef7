import { type Payload, Pin, publish, Stretch, Tail } from "#queue";
import { Envelope, flagsFor } from "./envelope.js";
import type { Site } from "./site.js";
import { filled } from "./tally.js";

/** What a thread's inbox holds. In a notice's envelope, Stamp holds this and Ask holds its subject. */
export const enum Notice {
  /** The subject is an ask's number, and the payload its reply or its error. */
  Reply,
  Failure,
  /** The subject is a record whose asker has given up. */
  Cancel,
  /** To the supervisor: a dead letter, a report of stalled workers, and an actor that has come under pressure. */
  Letter,
  Stalls,
  Pressure,
  /** From the supervisor: one of those workers is deadlocked. */
  Deadlock,
}

const NOTHING = new Stretch(new Int32Array(0), 0, 0);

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
      arena.words[claim + Envelope.Flags] = flags | flagsFor(payload);
    }
    return claim;
  }

  /** For notices that are only advice: with no room, it is not sent, and the answer is false. */
  send(seat: number, notice: Notice, subject: number, content?: unknown): boolean {
    // A notice with no content leaves the encoder alone, whose payload a send may still be holding.
    const claim = this.claim(
      seat,
      notice,
      subject,
      content === undefined ? NOTHING : this.#site.notes.encode(content),
    );
    if (claim < 0) return false;
    publish(this.#site.arena, claim);
    this.#site.switchboard.raise(filled(seat));
    return true;
  }
}
