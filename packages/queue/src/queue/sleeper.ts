import { MAX_MS, now } from "@ringstage/base";
import type { Doorbell } from "../park/doorbell.js";
import { JobTimes } from "../park/job-times.js";
import { CHECK_MS, GRACE_MS } from "../park/monitor.js";
import { type EndSignal, SIGNAL } from "./end-signal.js";

/** A competitor goes back to watching once this many of its checks in a row have found the queue unused. */
const QUIET_CHECKS = 4;

/**
 * This thread's part in the signal at one end of a queue.
 *
 * A queue has no monitor, so each competitor checks for itself, on a timer, whether work is waiting. That costs less than
 * being woken for every message only while messages come faster than checks. At other times the thread watches.
 */
export class Sleeper {
  readonly doorbell: Doorbell;
  /** How long it may sleep before it must call `check`. */
  sleepMs: number = MAX_MS;
  readonly #signal: EndSignal;
  readonly #hasWork: () => boolean;
  readonly #jobTimes = new JobTimes();
  #ticket = 0;
  /** While this is above 0, it competes. */
  #checksLeft = 0;
  #seenWakes = 0;
  /** When it last announced, or 0 if no call has waited since one ended. */
  #sleptAt = 0;
  #isSearching = false;
  /** When its last call returned, if the job that followed is being timed. Otherwise 0. */
  #returnedAt = 0;

  /** `hasWork` says whether a call at this end would be likely to succeed. */
  constructor(signal: EndSignal, hasWork: () => boolean) {
    this.doorbell = signal.doorbell;
    this.#signal = signal;
    this.#hasWork = hasWork;
  }

  get hasSlept(): boolean {
    return this.#sleptAt !== 0;
  }

  /** A call has found that it must wait. */
  caughtUp(): void {
    this.#jobTimes.caughtUp();
  }

  /** The first step to sleep. Look for work after it, and then wait with the ticket that it returns. */
  announce(): number {
    const signal = this.#signal;
    const time = now();
    // It was woken soon and for nothing, so other threads are taking the work.
    if (this.hasSlept && time - this.#sleptAt < CHECK_MS) this.#checksLeft = QUIET_CHECKS;
    this.#sleptAt = time;
    this.#isSearching = false;
    // The doorbell comes first, so that whoever chooses this thread finds it announced.
    this.#ticket = this.doorbell.announce();
    this.sleepMs = this.#checksLeft > 0 ? CHECK_MS : MAX_MS;
    if (this.#checksLeft > 0) signal.compete(SIGNAL);
    else signal.watch(SIGNAL);
    return this.#ticket;
  }

  /** Call it when a sleep ends. False if the thread should go back to sleep with the same ticket. */
  check(): boolean {
    if (this.#checksLeft === 0 || this.doorbell.hasRung(this.#ticket)) return true;
    const wakes = this.#signal.wakeCount(SIGNAL);
    const isSameSearch = wakes === this.#seenWakes;
    this.#seenWakes = wakes;
    if (this.#mayHaveWork()) {
      // The searcher gets a moment to take it.
      const isStalled = isSameSearch && this.sleepMs === GRACE_MS;
      this.sleepMs = GRACE_MS;
      if (!isStalled) return false;
      this.#signal.releaseAll(SIGNAL);
      // This counts as quiet until a call succeeds, as the work may be room that is too small.
      this.#countQuietCheck();
      return true;
    }
    this.sleepMs = CHECK_MS;
    if (isSameSearch) this.#countQuietCheck();
    else this.#checksLeft = QUIET_CHECKS;
    return this.#checksLeft === 0;
  }

  /** No call is waiting any more. */
  leave(succeeded: boolean): void {
    if (this.#checksLeft > 0 && this.hasSlept) {
      this.#checksLeft = QUIET_CHECKS;
      this.#signal.withdraw(SIGNAL);
      // It may have been chosen. Or its second look found work that came during its own search, and so woke nobody.
      this.#search();
    }
    this.#sleptAt = 0;
    if (succeeded) this.afterCall();
    else if (this.#isSearching) this.#handOver();
  }

  /** A call has succeeded, and the user's job is about to begin. */
  afterCall(): void {
    if (this.#checksLeft === 0) return;
    if (this.#jobTimes.shouldHandOver) {
      if (!this.#isSearching) return;
      this.#handOver();
    } else if (!this.#isSearching) this.#search();
    this.#returnedAt = this.#jobTimes.begin();
  }

  beforeCall(): void {
    if (this.#returnedAt === 0) return;
    this.#jobTimes.end(this.#returnedAt);
    this.#returnedAt = 0;
  }

  /** If the ring cannot be read, the next call is the one to report why. */
  #mayHaveWork(): boolean {
    try {
      return this.#hasWork();
    } catch {
      return true;
    }
  }

  #countQuietCheck(): void {
    if (--this.#checksLeft === 0) this.#signal.withdraw(SIGNAL);
  }

  #search(): void {
    this.#isSearching = true;
    this.#signal.search(SIGNAL);
  }

  #handOver(): void {
    this.#isSearching = false;
    this.#signal.release(SIGNAL);
    if (this.#mayHaveWork()) this.#signal.notify();
  }
}
