import { asError, RingstageError, show } from "@ringstage/base";
import type { Extension } from "@ringstage/queue/codec";
import { Pair, type Payload, Stretch } from "@ringstage/queue/memory";
import { mark, payloadStart, payloadView, RecordWord, State, settleMany } from "@ringstage/queue/ring";
import { PermanentError } from "../api/actor.js";
import type { ActorSettings } from "../api/settings.js";
import { detach } from "../buffers/detach.js";
import { discardBuffers } from "../buffers/rented.js";
import { summary } from "../log/logger.js";
import { ThrottledLog } from "../log/throttle.js";
import {
  Envelope,
  extrasOf,
  Flag,
  failuresOf,
  hasFlag,
  isAbandoned,
  isAsk,
  PAYLOAD_FLAGS,
  seatOfOrigin,
  setFailures,
  tokenOf,
} from "../mailbox/envelope.js";
import { Notice, type Post } from "../mailbox/post.js";
import { MAIN, type Site } from "../mailbox/site.js";
import { SeatCount } from "../mailbox/status.js";
import { Tally } from "../mailbox/tally.js";
import { membersOf } from "./batch.js";
import { Endings } from "./endings.js";
import { dropped, likeness } from "./errors.js";
import { type Addressee, type Failure, type Held, type LetterHead, letterHead } from "./letter.js";
import type { Members } from "./members.js";

/** After a failed attempt the message has ended, or its holder keeps it: to retry it, or to halt for this cause. */
export type Verdict = "ended" | "retry" | { readonly halt: Error };

/** Packs the refs in what a handler returned or threw. */
export interface Replier extends Extension {
  /** Packs rented buffers too. */
  readonly moving: Extension;
  readonly ownsBuffers: boolean;
}

/** Decides what becomes of each message that is in a lane. */
export class Outcomes {
  readonly endings: Endings;
  readonly #site: Site;
  readonly #log: ThrottledLog;

  constructor(site: Site, post: Post) {
    this.#site = site;
    this.#log = new ThrottledLog(site.log, 1000);
    this.endings = new Endings(site, post);
  }

  /** The same for a message whoever holds it, and kept by a replay. */
  idOf(held: Held, to: Addressee): string {
    return extrasOf(this.#site, held.record)?.id ?? this.idByPosition(held, to);
  }

  /** The id of a message that brought none with it. */
  idByPosition(held: Held, to: Addressee): string {
    return `${this.#site.handle.id}-${to.id.generation}-${held.ring}-${held.position}`;
  }

  /** The handler returned. A reply that cannot be copied fails the ask, and is not retried. */
  done(held: Held, to: Addressee, reply: unknown, replier: Replier): void {
    if (held.batch !== undefined) this.#doneWithFollowers(held.batch, to, replier);
    if (!this.endings.hasAsker(held.record)) {
      this.discard(held, reply, replier);
      this.endings.settle(held, Tally.Done);
      return;
    }
    let payload: Payload;
    try {
      payload = this.#site.values.encode(reply, replier.moving);
    } catch (error) {
      this.discard(held, reply, replier);
      setFailures(this.#site.arena, held.record, failuresOf(this.#site.arena, held.record) + 1, Flag.Ran);
      this.#reject(held, to, { reason: "threw", thrown: error }, replier);
      return;
    }
    this.#answer(held, Tally.Done, Notice.Reply, payload);
  }

  /** The leader ends last, and its flag tells repair to finish the job. */
  #doneWithFollowers(batch: Members, to: Addressee, replier: Replier): void {
    const { records, length } = batch;
    const { arena } = this.#site;
    arena.words[records[0] + Envelope.Flags] |= Flag.Succeeded;
    let from = 1;
    for (let i = 1; i < length; i++) {
      if (!isAsk(arena, records[i]) && !hasFlag(arena, records[i], Flag.Laden)) continue;
      settleMany(arena, records, from, i, Tally.Done);
      this.done(batch.at(i), to, undefined, replier);
      from = i + 1;
    }
    settleMany(arena, records, from, length, Tally.Done);
  }

  /** A handler gives away the buffers that it returns, whether or not anyone is listening. */
  discard({ record }: Held, result: unknown, replier: Replier): void {
    if (typeof result === "object" && replier.ownsBuffers)
      discardBuffers(result, isAsk(this.#site.arena, record));
  }

  /** Ends an ask whose caller has given up. That was its outcome, so it makes no letter. */
  skip(held: Held, to?: Addressee, failure?: Failure): void {
    if (failure !== undefined && !isStop(failure)) this.logUnheard(to?.name, failure.thrown);
    this.endings.settle(held, Tally.Failed);
  }

  /** For the failure of an ask whose caller has given up. A handler that obeys its signal has not failed. */
  logUnheard(actor: string | undefined, thrown: unknown): void {
    const error = asError(thrown);
    if (error.name === "AbortError") return;
    this.#log.about(actor)?.warn({ actor, error: summary(error) }, "an ask failed after its caller gave up");
  }

  /** Ends a notice that was for a thread which has died. The letter in a failure goes on to the supervisor. */
  endUnread(seat: number, record: number): void {
    const { arena } = this.#site;
    if (arena.words[record + Envelope.Stamp] !== Notice.Failure || !hasFlag(arena, record, Flag.Extras)) {
      this.#site.settle(record, Tally.Done);
      return;
    }
    const { words } = payloadView(arena, record);
    const letter = new Stretch(words, payloadStart(arena, record), arena.words[record + RecordWord.Length]);
    this.endings.end({ ring: seat, record, position: 0 }, Tally.Done, MAIN, Notice.Unheard, letter, true);
  }

  drop(held: Held, name: string): void {
    if (!this.endings.hasAsker(held.record)) this.endings.settle(held, Tally.Dropped);
    else this.#answer(held, Tally.Dropped, Notice.Failure, this.#site.notes.encode(dropped(name)), true);
  }

  /** Counts a failed attempt, and applies the retry policy. */
  fail(
    held: Held,
    to: Addressee,
    failure: Failure,
    retry: ActorSettings["retry"],
    extension: Extension,
  ): Verdict {
    const { arena } = this.#site;
    const { record } = held;
    const failures = failuresOf(arena, record) + 1;
    const hopeless = failure.reason === "undecodable" || failure.thrown instanceof PermanentError;
    setFailures(arena, record, failures, failure.reason === "undecodable" ? 0 : Flag.Ran);
    const members = membersOf(held).map((member) => member.record);
    if (failures < retry.attempts && !hopeless && members.some((member) => !isAbandoned(arena, member)))
      return "retry";
    const isTell = members.some((member) => !isAsk(arena, member));
    const verdict =
      isTell && retry.exhausted === "halt"
        ? { halt: asError(failure.thrown) }
        : this.giveUp(held, to, failure, extension);
    if (verdict !== "ended") setFailures(arena, record, failures, Flag.Halted);
    return verdict;
  }

  /** Rejects the asker. A tell, or an ask whose thread has died, becomes a dead letter. A stop keeps its letters even in a full store. */
  giveUp(held: Held, to: Addressee, failure: Failure, extension: Extension): Exclude<Verdict, "retry"> {
    const { arena } = this.#site;
    const members = membersOf(held);
    const flags = arena.words[held.record + Envelope.Flags];
    for (const [i, member] of members.entries()) {
      // Letters keep the batch's order. The next member takes the lead first, should this thread die in between.
      const next = members[i + 1]?.record;
      const before = next && arena.words[next + Envelope.Flags];
      if (next) this.#reflag(next, (flags & ~PAYLOAD_FLAGS) | (before & PAYLOAD_FLAGS), State.Running);
      // A batch stays whole, so once one member has gone the store takes the rest.
      const mayRefuse = i === 0 && !isStop(failure);
      const verdict = this.#giveUpOne(member, to, failure, extension, mayRefuse);
      if (verdict === "ended") continue;
      if (next) this.#reflag(next, before, State.Held);
      return verdict;
    }
    return "ended";
  }

  #reflag(record: number, flags: number, state: State): void {
    this.#site.arena.words[record + Envelope.Flags] = flags;
    mark(this.#site.arena, record, state);
  }

  #giveUpOne(
    held: Held,
    to: Addressee,
    failure: Failure,
    extension: Extension,
    mayRefuse: boolean,
  ): Exclude<Verdict, "retry"> {
    const { arena, status, seat } = this.#site;
    if (this.endings.hasAsker(held.record)) {
      this.#reject(held, to, failure, extension);
      return "ended";
    }
    if (isAbandoned(arena, held.record)) {
      this.skip(held, to, failure);
      return "ended";
    }
    const letter = this.#letterOf(held, to, failure, extension, false);
    // Count it first and look second: of two threads that race for the last place, at most one gets it.
    status.addLetters(seat, 1, letter.length * 4);
    if (mayRefuse && this.#storeIsOverfull()) {
      status.addLetters(seat, -1, -letter.length * 4);
      const message = `The dead-letter store is full, so ${show(to.name)} keeps its failed message; replay or discard letters, then call resume()`;
      return { halt: new RingstageError("ERR_HALTED", message, { cause: asError(failure.thrown) }) };
    }
    this.endings.end(held, Tally.Dead, MAIN, Notice.Letter, letter);
    return "ended";
  }

  #letterOf(held: Held, to: Addressee, failure: Failure, extension: Extension, forAsker: boolean): Pair {
    const { arena } = this.#site;
    const { record } = held;
    const extras = extrasOf(this.#site, record);
    const head = (thrown: unknown): LetterHead =>
      letterHead({
        id: this.idOf(held, to),
        to,
        origin: isAsk(arena, record) ? 0 : arena.words[record + Envelope.Origin],
        token: tokenOf(arena, record),
        reason: failure.reason,
        error: isStop(failure) ? failure.earlier : asError(thrown),
        attempts: failuresOf(arena, record),
        mayHaveRun: hasFlag(arena, record, Flag.Ran) || extras?.ran === true,

        due: extras?.due,
        ...(forAsker && { thrown }),
      });
    const thrown = forAsker ? failure.thrown : isStop(failure) ? undefined : asError(failure.thrown);
    return new Pair(detach(this.#site, record), this.#encodeSafely(thrown, head, extension));
  }

  #storeIsOverfull(): boolean {
    const { status, settings } = this.#site;
    const { max, maxBytes, overflow } = settings.deadLetters;
    const letters = status.total(SeatCount.Letters);
    return (
      overflow === "halt" &&
      (letters > max || (letters > 1 && status.total(SeatCount.LetterBytes) > maxBytes))
    );
  }

  /** The asker's thread may die before it reads this, so the notice holds the letter that would then be due. */
  #reject(held: Held, to: Addressee, failure: Failure, extension: Extension): void {
    const payload =
      seatOfOrigin(this.#site.arena.words[held.record + Envelope.Origin]) === MAIN
        ? this.#encodeSafely(failure.thrown, (thrown) => thrown, extension)
        : this.#letterOf(held, to, failure, extension, true);
    this.#answer(held, Tally.Failed, Notice.Failure, payload, failure.reason !== "threw");
  }

  /** What was thrown may itself be impossible to copy. Then its description goes in its place. */
  #encodeSafely(thrown: unknown, wrap: (thrown: unknown) => unknown, extension?: Extension): Payload {
    try {
      return this.#site.notes.encode(wrap(thrown), extension);
    } catch {
      return this.#site.notes.encode(wrap(likeness(thrown)));
    }
  }

  #answer(held: Held, tally: Tally, notice: Notice, payload: Payload, urgent = false): void {
    const seat = seatOfOrigin(this.#site.arena.words[held.record + Envelope.Origin]);
    this.endings.end(held, tally, seat, notice, payload, urgent);
  }
}

function isStop({ reason }: Failure): boolean {
  return reason === "stopped" || reason === "shutdown";
}
