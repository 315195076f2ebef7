import { type Extension, mark, Pair, type Payload, RingstageError, State, settleMany, show } from "#queue";
import { detach } from "../buffers/detach.js";
import { discardBuffers } from "../buffers/rented.js";
import { PermanentError } from "../contract/actor.js";
import type { ActorSettings } from "../contract/settings.js";
import {
  Asker,
  Envelope,
  extrasOf,
  Flag,
  failuresOf,
  hasFlag,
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
import { asError, dropped, likeness } from "./errors.js";
import type { Addressee, Failure, Held, LetterHead } from "./letter.js";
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

  constructor(site: Site, post: Post) {
    this.#site = site;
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
  done(held: Held, reply: unknown, replier: Replier): void {
    if (held.batch !== undefined) this.#doneWithFollowers(held.batch, replier);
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
      this.#reject(held, Tally.Failed, Object.assign(error as Error, { mayHaveRun: true }), replier);
      return;
    }
    this.#answer(held, Tally.Done, Notice.Reply, payload);
  }

  /** The leader ends last, and its flag tells repair to finish the job. */
  #doneWithFollowers(batch: Members, replier: Replier): void {
    const { records, length } = batch;
    const { arena } = this.#site;
    arena.words[records[0] + Envelope.Flags] |= Flag.Succeeded;
    let from = 1;
    for (let i = 1; i < length; i++) {
      if (arena.words[records[i] + Envelope.Ask] === Asker.None && !hasFlag(arena, records[i], Flag.Laden))
        continue;
      settleMany(arena, records, from, i, Tally.Done);
      this.done(batch.at(i), undefined, replier);
      from = i + 1;
    }
    settleMany(arena, records, from, length, Tally.Done);
  }

  /** A handler gives away the buffers that it returns, whether or not anyone is listening. */
  discard({ record }: Held, result: unknown, replier: Replier): void {
    if (typeof result === "object" && replier.ownsBuffers)
      discardBuffers(result, this.#site.arena.words[record + Envelope.Ask] !== Asker.None);
  }

  /** Ends an ask whose caller gave up before this attempt. True if it did. */
  skipIfAbandoned(held: Held): boolean {
    const { arena } = this.#site;
    if (
      arena.words[held.record + Envelope.Ask] !== Asker.Gone ||
      hasFlag(arena, held.record, Flag.Ran) ||
      held.batch
    )
      return false;
    this.endings.settle(held, Tally.Failed);
    return true;
  }

  drop(held: Held, name: string): void {
    if (this.endings.hasAsker(held.record)) this.#reject(held, Tally.Dropped, dropped(name));
    else this.endings.settle(held, Tally.Dropped);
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
    const askers = membersOf(held).map((member) => arena.words[member.record + Envelope.Ask]);
    if (failures < retry.attempts && !hopeless && askers.some((asker) => asker !== Asker.Gone))
      return "retry";
    const isTell = askers.includes(Asker.None);
    const verdict =
      isTell && retry.exhausted === "halt"
        ? { halt: asError(failure.thrown) }
        : this.giveUp(held, to, failure, extension);
    if (verdict !== "ended") setFailures(arena, record, failures, Flag.Halted);
    return verdict;
  }

  /** Rejects the asker or, if there is none, makes a dead letter. A stop keeps its letters even in a full store. */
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
      const mayRefuse = i === 0 && failure.reason !== "stopped" && failure.reason !== "shutdown";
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
    if (this.endings.hasAsker(held.record)) {
      this.#reject(held, Tally.Failed, failure.thrown, extension);
      return "ended";
    }
    const { arena, status, seat } = this.#site;
    const { reason } = failure;
    const stopping = reason === "stopped" || reason === "shutdown";
    const head = (error: Error | undefined): LetterHead => ({
      id: this.idOf(held, to),
      to: { id: to.id, name: to.name, schema: to.schema },
      origin:
        arena.words[held.record + Envelope.Ask] === Asker.None
          ? arena.words[held.record + Envelope.Origin]
          : 0,
      token: tokenOf(arena, held.record),
      reason,
      error,
      attempts: failuresOf(arena, held.record),
      mayHaveRun: hasFlag(arena, held.record, Flag.Ran),
      at: Date.now(),
    });
    const cause = stopping ? undefined : asError(failure.thrown);
    const letter = new Pair(
      detach(this.#site, held.record),
      this.#encodeSafely<Error | undefined>(cause, head, extension),
    );
    // Count it first and look second: of two threads that race for the last place, at most one gets it.
    status.addLetters(seat, 1, letter.length * 4);
    if (mayRefuse && this.#storeIsOverfull()) {
      status.addLetters(seat, -1, -letter.length * 4);
      const message = `The dead-letter store is full, so ${show(to.name)} keeps its failed message; replay or discard letters, then call resume()`;
      return { halt: new RingstageError("ERR_HALTED", message, { cause }) };
    }
    this.endings.end(held, Tally.Dead, MAIN, Notice.Letter, letter);
    return "ended";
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

  #reject(held: Held, tally: Tally, thrown: unknown, extension?: Extension): void {
    this.#answer(
      held,
      tally,
      Notice.Failure,
      this.#encodeSafely(thrown, (value) => value, extension),
    );
  }

  /** What was thrown may itself be impossible to copy. Then its description goes in its place. */
  #encodeSafely<T>(thrown: T, wrap: (thrown: T | Error) => unknown, extension?: Extension): Payload {
    try {
      return this.#site.notes.encode(wrap(thrown), extension);
    } catch {
      return this.#site.notes.encode(wrap(likeness(thrown)));
    }
  }

  #answer(held: Held, tally: Tally, notice: Notice, payload: Payload): void {
    this.endings.end(
      held,
      tally,
      seatOfOrigin(this.#site.arena.words[held.record + Envelope.Origin]),
      notice,
      payload,
    );
  }
}
