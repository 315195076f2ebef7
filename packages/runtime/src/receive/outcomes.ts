import { asError, RingstageError, show } from "@ringstage/base";
import type { Extension } from "@ringstage/queue/codec";
import { Pair, type Payload } from "@ringstage/queue/memory";
import { type DeadReason, likeness, PermanentError, type RetrySettings } from "#api";
import { type DetachDeps, detach, discardBuffers } from "#buffers";
import { summary, ThrottledLog } from "#log";
import type { Addressee, BatchMembers, LetterHead, OutcomeWriter, Records, Shared, Taken } from "#mailbox";
import { Counter, Flag, letterHead, MAIN, membersOf, Notice, ThreadStat, threadSlotOfSender } from "#mailbox";
import type { Sender } from "#send";

export interface Failure {
  readonly reason: DeadReason;
  /** What an asker is rejected with. */
  readonly thrown: unknown;
  /** The error for the dead letter that a stop makes: why the actor had halted on this message, if it had. */
  readonly earlier?: Error | undefined;
}

/** After a failed attempt the message has ended, or its holder keeps it: to retry it, or to halt for this cause. */
export type Verdict = Final | "retry";
type Final = "ended" | { readonly halt: Error };

type Deps = DetachDeps & Shared<"threadSlot" | "settings" | "status" | "metadata" | "outcomeWriter" | "log">;

/** Decides what becomes of each message that has been taken: a reply, a retry, a rejection, a dead letter or a halt. */
export class Outcomes {
  readonly #records: Records;
  readonly #outcomeWriter: OutcomeWriter;
  readonly #log: ThrottledLog;

  constructor(private readonly deps: Deps) {
    this.#records = deps.records;
    this.#outcomeWriter = deps.outcomeWriter;
    this.#log = new ThrottledLog(deps.log, 1000);
  }

  /** The handler returned. A reply that cannot be copied fails the ask, and is not retried. */
  done(taken: Taken, to: Addressee, reply: unknown, replier: Sender): void {
    if (taken.batch !== undefined) this.#doneWithFollowers(taken.batch, to, replier);
    if (!this.#records.hasAsker(taken.record)) {
      this.discard(taken, reply, replier);
      this.#outcomeWriter.settle(taken, Counter.Done);
      return;
    }
    let payload: Payload;
    try {
      payload = this.deps.values.encode(reply, replier.withBuffers);
    } catch (error) {
      this.discard(taken, reply, replier);
      this.#records.countFailure(taken.record);
      this.#reject(taken, to, { reason: "threw", thrown: error }, replier);
      return;
    }
    this.#outcomeWriter.end(taken, Counter.Done, Notice.Reply, payload);
  }

  /** Gives back the buffers in a result that nobody will receive. A handler loses those that it returns either way. */
  discard({ record }: Taken, result: unknown, replier: Sender): void {
    if (typeof result === "object" && replier.ownsBuffers)
      discardBuffers(result, this.#records.isAsk(record));
  }

  /** Ends an ask whose caller has given up. That was its outcome, so it makes no letter. */
  skip(taken: Taken, to?: Addressee, failure?: Failure): void {
    if (failure !== undefined && !isStop(failure)) this.logLateFailure(to?.name, failure.thrown);
    this.#outcomeWriter.settle(taken, Counter.Failed);
  }

  /** Logs the failure of an ask whose caller has given up. A handler that obeys its signal has not failed. */
  logLateFailure(actor: string | undefined, thrown: unknown): void {
    const error = asError(thrown);
    if (error.name === "AbortError") return;
    this.#log.about(actor)?.warn({ actor, error: summary(error) }, "an ask failed after its caller gave up");
  }

  /** Counts a failed attempt, and applies the retry policy. */
  fail(taken: Taken, to: Addressee, failure: Failure, retry: RetrySettings, refs: Extension): Verdict {
    const records = this.#records;
    const ran = failure.reason !== "undecodable";
    const attempts = records.countFailure(taken.record, ran);
    const members = membersOf(taken).map(({ record }) => record);
    const mayRetry = ran && attempts < retry.attempts && !(failure.thrown instanceof PermanentError);
    if (mayRetry && members.some((member) => !records.isAbandoned(member))) return "retry";
    const halts = retry.exhausted === "halt" && members.some((member) => !records.isAsk(member));
    const verdict = halts ? { halt: asError(failure.thrown) } : this.giveUp(taken, to, failure, refs);
    if (verdict !== "ended") records.flag(taken.record, Flag.Exhausted);
    return verdict;
  }

  /** Rejects the asker. A tell, or an ask whose thread has died, becomes a dead letter. A full store halts the actor, except in a stop. */
  giveUp(taken: Taken, to: Addressee, failure: Failure, refs: Extension): Final {
    const members = membersOf(taken);
    for (const [i, member] of members.entries()) {
      // Letters keep the batch's order. The next member becomes the leader first, in case this thread dies in between.
      const undo = members[i + 1] && this.#records.passLead(member.record, members[i + 1].record);
      // A batch stays whole, so once one member has gone the store takes the rest.
      const verdict = this.#giveUpOne(member, to, failure, refs, i === 0 && !isStop(failure));
      if (verdict === "ended") continue;
      undo?.();
      return verdict;
    }
    return "ended";
  }

  /** The leader ends last. If this thread dies first, the leader's flag tells recovery to finish the batch as done. */
  #doneWithFollowers(batch: BatchMembers, to: Addressee, replier: Sender): void {
    const records = this.#records;
    records.flag(batch.records[0], Flag.Succeeded);
    let from = 1;
    for (let i = 1; i < batch.length; i++) {
      if (!records.isAsk(batch.records[i]) && !records.has(batch.records[i], Flag.HasBuffers)) continue;
      records.settleMany(batch, from, i);
      this.done(batch.at(i), to, undefined, replier);
      from = i + 1;
    }
    records.settleMany(batch, from, batch.length);
  }

  #giveUpOne(taken: Taken, to: Addressee, failure: Failure, refs: Extension, mayRefuse: boolean): Final {
    const { status, threadSlot } = this.deps;
    if (this.#records.hasAsker(taken.record)) this.#reject(taken, to, failure, refs);
    else if (this.#records.isAbandoned(taken.record)) this.skip(taken, to, failure);
    else {
      const letter = this.#letterOf(taken, to, failure, refs, false);
      // Count it first and check second: of two threads that race for the last place, at most one gets it.
      status.addLetters(threadSlot, 1, letter.length * 4);
      if (mayRefuse && this.#storeIsOverfull()) {
        status.addLetters(threadSlot, -1, -letter.length * 4);
        const message = `The dead-letter store is full, so ${show(to.name)} keeps its failed message; replay or discard letters, then call resume()`;
        return { halt: new RingstageError("ERR_HALTED", message, { cause: asError(failure.thrown) }) };
      }
      this.#outcomeWriter.end(taken, Counter.Dead, Notice.Letter, letter);
    }
    return "ended";
  }

  #storeIsOverfull(): boolean {
    const { status, settings } = this.deps;
    const { max, maxBytes, overflow } = settings.deadLetters;
    const letters = status.total(ThreadStat.Letters);
    const lacksBytes = status.diskFull || status.total(ThreadStat.LetterBytes) > maxBytes;
    return overflow === "halt" && (letters > max || (letters > 1 && lacksBytes));
  }

  /** Any asker's thread but the main one may die before it reads this, so the notice holds the letter that would then be due. */
  #reject(taken: Taken, to: Addressee, failure: Failure, refs: Extension): void {
    const mayDie = threadSlotOfSender(this.#records.senderOf(taken.record)) !== MAIN;
    const payload = mayDie
      ? this.#letterOf(taken, to, failure, refs, true)
      : this.#encodeSafely(failure.thrown, (thrown) => thrown, refs);
    const notice = mayDie ? Notice.FailureWithLetter : Notice.Failure;
    this.#outcomeWriter.end(taken, Counter.Failed, notice, payload, failure.reason !== "threw");
  }

  #letterOf(taken: Taken, to: Addressee, failure: Failure, refs: Extension, forAsker: boolean): Pair {
    const records = this.#records;
    const { record } = taken;
    const head = (thrown: unknown): LetterHead =>
      letterHead({
        id: records.idOf(taken, to.id),
        to,
        senderId: records.isAsk(record) ? 0 : records.senderOf(record),
        token: records.tokenOf(record),
        reason: failure.reason,
        error: isStop(failure) ? failure.earlier : asError(thrown),
        attempts: records.attempts(record),
        mayHaveRun: records.mayHaveRun(record),
        due: records.extrasOf(record)?.due,
        ...(forAsker && { thrown }),
      });
    const thrown = forAsker ? failure.thrown : isStop(failure) ? undefined : asError(failure.thrown);
    return new Pair(detach(this.deps, record), this.#encodeSafely(thrown, head, refs));
  }

  /** What was thrown may be impossible to copy. Then a description of it goes in its place. */
  #encodeSafely(thrown: unknown, wrap: (thrown: unknown) => unknown, refs: Extension): Payload {
    try {
      return this.deps.metadata.encode(wrap(thrown), refs);
    } catch {
      return this.deps.metadata.encode(wrap(likeness(thrown)));
    }
  }
}

function isStop({ reason }: Failure): boolean {
  return reason === "stopped" || reason === "shutdown";
}
