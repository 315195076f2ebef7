import { Copy, type Link, List, Pair, Stretch } from "#queue";
import type { DeadLetter } from "../contract/system.js";
import { seatOfOrigin } from "../mailbox/envelope.js";
import { MAIN, type Site } from "../mailbox/site.js";
import { SeatCount } from "../mailbox/status.js";
import type { Sender } from "../send/sender.js";
import type { LetterHead } from "../settle/letter.js";
import type { Received } from "../thread/inbox.js";

/** The message stays encoded, so that its size is known and each reader gets a copy of its own. */
export interface Letter {
  readonly head: LetterHead;
  readonly message: Copy;
  readonly bytes: number;
}

/** The dead letters, oldest first. Threads count them in as they post them; the store counts them out. */
export class LetterStore {
  readonly letters = new Map<Letter, Link<Letter>>();
  /** How many have ever arrived, and how many of those were pushed out by newer ones. */
  added = 0;
  evicted = 0;
  #bytes = 0;
  readonly #site: Site;
  readonly #sender: Sender;
  /** What has arrived from each seat, of what that seat has counted. */
  readonly #arrived: { letters: number; bytes: number }[];
  /** By actor and sending thread, for `flush`. */
  readonly #told = new Map<string, number>();
  readonly #byAge = new List<Letter>();

  constructor(sender: Sender) {
    this.#sender = sender;
    this.#site = sender.outbox.site;
    this.#arrived = this.#site.handle.inboxes.map(() => ({ letters: 0, bytes: 0 }));
  }

  receive({ origin, view, start, length }: Received): Letter {
    const { notes, status, settings } = this.#site;
    const split = Pair.split(view, start, length);
    const letter: Letter = {
      head: notes.decode(view, start + split, this.#sender) as LetterHead,
      message: new Copy(new Stretch(view.words, start, split)),
      bytes: length * 4,
    };
    const seat = seatOfOrigin(origin);
    if (status.origin(seat) === origin) {
      this.#arrived[seat].letters++;
      this.#arrived[seat].bytes += letter.bytes;
    } else {
      this.#count(MAIN, 1, letter.bytes);
    }
    this.added++;
    this.letters.set(letter, this.#byAge.push(letter));
    this.#track(letter, 1);
    const { max, maxBytes, overflow } = settings.deadLetters;
    while (
      overflow === "drop-oldest" &&
      this.letters.size > 1 &&
      (this.letters.size > max || this.#bytes > maxBytes)
    ) {
      this.remove(this.#byAge.first as Letter);
      this.evicted++;
    }
    return letter;
  }

  remove(letter: Letter): boolean {
    const link = this.letters.get(letter);
    if (link === undefined) return false;
    this.letters.delete(letter);
    this.#byAge.remove(link);
    this.#track(letter, -1);
    this.#count(MAIN, -1, -letter.bytes);
    return true;
  }

  /** A dead thread may have counted a letter that it never posted. Those still to arrive are counted anew. */
  reconcile(seat: number): void {
    const { status } = this.#site;
    const { letters, bytes } = this.#arrived[seat];
    this.#count(
      seat,
      letters - status.count(seat, SeatCount.Letters),
      bytes - status.count(seat, SeatCount.LetterBytes),
    );
  }

  /** How many of one thread's tells to one actor are here. */
  toldBy(origin: number, generation: number): number {
    return this.#told.get(`${generation}/${origin}`) ?? 0;
  }

  read({ head, message }: Letter): DeadLetter {
    const { id, to, reason, error, attempts, mayHaveRun, at } = head;
    const format = this.#site.formatFor(to.schema);
    return {
      id,
      actor: to.name,
      message:
        reason === "undecodable" ? undefined : format.decode(message.view, message.start, this.#sender),
      reason,
      ...(error && { error }),
      attempts,
      mayHaveRun,
      at: new Date(at),
    };
  }

  #track({ head, bytes }: Letter, change: number): void {
    const { origin, to } = head;
    const count = this.toldBy(origin, to.id.generation) + change;
    if (count === 0) this.#told.delete(`${to.id.generation}/${origin}`);
    else this.#told.set(`${to.id.generation}/${origin}`, count);
    this.#bytes += change * bytes;
  }

  #count(seat: number, letters: number, bytes: number): void {
    this.#site.status.add(seat, SeatCount.Letters, letters);
    this.#site.status.add(seat, SeatCount.LetterBytes, bytes);
  }
}
