import { setTimeout } from "@ringstage/base";
import { Copy, type Payload } from "@ringstage/queue/memory";
import { Asker, Envelope, Flag, seatOfOrigin } from "../mailbox/envelope.js";
import { Notice, type Post } from "../mailbox/post.js";
import type { Site } from "../mailbox/site.js";
import { RingFact } from "../mailbox/status.js";
import { filled, moved, type Tally } from "../mailbox/tally.js";
import type { Held } from "./letter.js";

interface Ending {
  readonly held: Held;
  readonly tally: Tally;
  readonly seat: number;
  readonly notice: Notice;
  readonly payload: Payload;
  readonly urgent: boolean;
}

const CONGESTED_RETRY_MS = 2;

/** Ends a message together with the notice that says so, or not at all. */
export class Endings {
  readonly #site: Site;
  readonly #post: Post;
  /** Endings whose notice found no room. Their records stay held meanwhile. */
  #postponed: Ending[] = [];
  #timer: NodeJS.Timeout | undefined;
  #onRelief = new Set<() => void>();

  constructor(site: Site, post: Post) {
    this.#site = site;
    this.#post = post;
  }

  /** Whether some inbox is full. Workers start nothing meanwhile, and `relieved` runs when they may. */
  isCongested(relieved: () => void): boolean {
    if (this.#postponed.length === 0) return false;
    this.#onRelief.add(relieved);
    return true;
  }

  /** Gives up the postponed endings of an actor, whose records then have to end some other way. */
  surrender(slot: number): Held[] {
    const isOurs = ({ held }: Ending): boolean => this.#site.status.fact(held.ring, RingFact.Owner) === slot;
    const given = this.#postponed.filter(isOurs);
    this.#postponed = this.#postponed.filter((ending) => !isOurs(ending));
    for (const { notice, payload } of given) {
      for (const cargo of payload.cargo ?? []) cargo.discard();
      if (notice === Notice.Letter) this.#site.status.addLetters(this.#site.seat, -1, -payload.length * 4);
    }
    return given.map(({ held: { ring, record, position } }) => ({ ring, record, position }));
  }

  hasAsker(record: number): boolean {
    const { arena, status } = this.#site;
    const origin = arena.words[record + Envelope.Origin];
    return arena.words[record + Envelope.Ask] > 0 && status.origin(seatOfOrigin(origin)) === origin;
  }

  /** An `urgent` ending does not wait for the inbox's reader. It is for records that no worker could be made to give up. */
  end(held: Held, tally: Tally, seat: number, notice: Notice, payload: Payload, urgent = false): void {
    if (this.#tryEnd(held, tally, seat, notice, payload, urgent)) return;
    for (const cargo of payload.cargo ?? []) cargo.wait();
    this.#postponed.push({ held, tally, seat, notice, payload: new Copy(payload), urgent });
    this.#timer ??= setTimeout(this.#retry, CONGESTED_RETRY_MS);
  }

  #tryEnd(
    held: Held,
    tally: Tally,
    seat: number,
    notice: Notice,
    payload: Payload,
    urgent: boolean,
  ): boolean {
    const { arena, switchboard } = this.#site;
    const { record } = held;
    const claim = this.#post.claim(
      seat,
      notice,
      arena.words[record + Envelope.Ask] & Asker.Number,
      payload,
      arena.words[record + Envelope.Flags] & (Flag.Burst | Flag.Ran),
      urgent,
    );
    if (claim < 0) return false;
    // A reply is for one thread. Should that die, the next in its seat must not take it for its own.
    if (notice !== Notice.Letter)
      arena.words[claim + Envelope.Origin] = arena.words[record + Envelope.Origin];
    this.#site.settle(record, tally, claim);
    switchboard.raise(filled(seat));
    switchboard.raise(moved(held.ring));
    return true;
  }

  settle(held: Held, tally: Tally): void {
    this.#site.settle(held.record, tally);
    this.#site.switchboard.raise(moved(held.ring));
  }

  readonly #retry = (): void => {
    this.#postponed = this.#postponed.filter(({ held, tally, seat, notice, payload, urgent }) => {
      if (notice !== Notice.Reply || this.hasAsker(held.record))
        return !this.#tryEnd(held, tally, seat, notice, payload, urgent);
      for (const cargo of payload.cargo ?? []) cargo.discard();
      this.settle(held, tally);
      return false;
    });
    this.#timer = this.#postponed.length > 0 ? setTimeout(this.#retry, CONGESTED_RETRY_MS) : undefined;
    if (this.#timer !== undefined) return;
    const relieved = this.#onRelief;
    this.#onRelief = new Set();
    for (const resume of relieved) resume();
  };
}
