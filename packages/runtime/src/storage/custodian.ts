import { deferred, setTimeout, slice } from "@ringstage/base";
import { Pair, type Payload } from "@ringstage/queue/memory";
import { type DetachDeps, detach } from "#buffers";
import {
  type Addressee,
  Asker,
  type Consumer,
  type Extras,
  filled,
  RingCount,
  type RingId,
  type Shared,
  Tally,
  type Trail,
} from "#mailbox";
import { Poll, type Task } from "#schedule";
import type { Lane, Route } from "#send";
import type { ThreadParts } from "#thread";
import type { LetterOffice } from "./dead-letters/office.js";

export type StrandReason = "stopped" | "shutdown";

export interface CustodianDeps
  extends DetachDeps,
    ThreadParts<"systemId" | "clock" | "status" | "switchboard" | "notes" | "log" | "loop" | "changes">,
    Shared<"rings" | "counters" | "ringCounts"> {
  readonly letters: LetterOffice;
}

/** A message that a Forwarder keeps. */
export interface Ward {
  readonly origin: number;
  readonly payload: Payload;
  readonly stamp: number;
  /** Set for a replayed letter. */
  readonly id?: string | undefined;
}

interface Flush {
  readonly origin: number;
  readonly mark: number;
  released(): void;
  readonly ended: Promise<void>;
}

/**
 * Takes accepted tells from a delay ring or a spill ring, keeps them, and later puts them in their lanes. It runs on the
 * main thread, which does not die, so no step here needs repair. What it keeps is counted as `Incoming`.
 */
export abstract class Custodian implements Task {
  active = false;
  /** How many messages a stop has made it dead-letter. */
  evicted = 0;
  protected readonly consumer: Consumer;
  /** Where each thread's messages were put, for its flushes. By lane, then by origin. */
  readonly #trails = new Map<Lane, Map<number, Trail>>();
  readonly #flushes = new Set<Flush>();
  #named = 0;
  #closed = false;
  #retry: NodeJS.Timeout | undefined;

  constructor(
    readonly deps: CustodianDeps,
    readonly route: Route,
    readonly to: Addressee,
    readonly ring: RingId,
  ) {
    this.consumer = deps.rings.consumer(ring);
    deps.loop.wake(this);
  }

  protected abstract readonly hasRoom: boolean;
  /** Copies what it needs from a record that it has taken. */
  protected abstract keep(record: number): void;
  /** Puts back what can go now, and says whether there was any. */
  protected abstract release(): boolean;
  /** The lanes that it is waiting for room in. */
  protected abstract blockedAt(): Iterable<Lane>;
  /** A point after all that it has taken so far, and whether all that one sender told before such a point has left. */
  protected abstract markOf(origin: number): number;
  protected abstract hasReleased(origin: number, mark: number): boolean;
  /** Dead-letters all that it holds, for good. */
  abstract strand(reason: StrandReason): Promise<void>;

  readonly wake = (): void => this.deps.loop.wake(this);

  poll(): Poll {
    if (this.#closed) return Poll.Parked;
    const { counters, records } = this.deps;
    let taken = 0;
    while (this.hasRoom && !(taken > 0 && slice.step())) {
      const record = this.consumer.takeNext();
      if (record <= 0) break;
      this.keep(record);
      counters.add(this.ring.id, Tally.Waiting, 1);
      records.settle(record, Tally.Moved);
      taken++;
    }
    this.consumer.endRun();
    // A stop may have to dead-letter what has just been taken.
    if (taken > 0) this.deps.changes.notify();
    if (!this.release()) return taken > 0 ? Poll.Worked : Poll.Empty;
    this.checkFlushes();
    return Poll.Worked;
  }

  arm(): void {
    const { loop } = this.deps;
    if (this.hasRoom) loop.arm(this, filled(this.ring.id));
    for (const { signals } of this.blockedAt()) for (const signal of signals) loop.arm(this, signal);
  }

  /** Its ring is about to be freed, and the ring's number and tallies will be another's. */
  close(): void {
    this.#closed = true;
    this.checkFlushes();
  }

  /** Resolves when all that it has had from a thread so far has ended. Flushes that ask the same share one wait. */
  flushed(origin: number): Promise<void> {
    const mark = this.markOf(origin);
    const known = [...this.#flushes].find((flush) => flush.origin === origin && flush.mark === mark);
    if (known !== undefined) return known.ended;
    const { promise, resolve } = deferred<void>();
    const ended = promise.then(async () => {
      const trails = [...this.#trails.values()].flatMap((byOrigin) => byOrigin.get(origin) ?? []);
      const marks = trails.map((trail) => trail.mark());
      const isSettled = (): boolean => trails.every((trail, i) => trail.isSettledUpTo(marks[i]));
      await this.deps.changes.until(isSettled, { rings: () => this.route.meter.rings });
      this.#flushes.delete(flush);
    });
    const flush: Flush = { origin, mark, released: resolve, ended };
    this.#flushes.add(flush);
    this.checkFlushes();
    return ended;
  }

  /** A taken record's message with its id and trace context, in a form that can outlive the record. */
  protected payloadOf(record: number, { id, trace }: Extras): Payload {
    const message = detach(this.deps, record);
    return id === undefined && trace === undefined
      ? message
      : new Pair(message, this.deps.notes.encode(trace ? { id, trace } : { id }));
  }

  protected checkFlushes(): void {
    for (const { origin, mark, released } of this.#flushes)
      if (this.#closed || this.hasReleased(origin, mark)) released();
  }

  /** False if the lane has no room, or is closed. */
  protected forward(lane: Lane, { origin, payload, stamp, id }: Ward): boolean {
    const { records, counters, ringCounts, letters } = this.deps;
    let claim: number;
    try {
      claim = lane.claim(payload, { origin, ask: Asker.None }, lane.overflow === "spill" && id === undefined);
    } catch {
      // Shared memory is spent, and no signal says when some is free.
      this.#retry ??= setTimeout(() => {
        this.#retry = undefined;
        this.wake();
      }, 10).unref();
      return false;
    }
    if (claim < 0) return false;
    records.backdate(claim, stamp);
    this.#trailFor(lane, origin).add(lane.serial, claim);
    ringCounts.add(this.ring.id, RingCount.Returned, 1);
    lane.publish(claim);
    if (id !== undefined) letters.replays.noteMove(id, { record: claim, serial: lane.serial });
    counters.add(this.ring.id, Tally.Waiting, -1);
    return true;
  }

  /** `due` is given for a delayed message. */
  protected bury({ origin, payload, id = this.newId() }: Ward, reason: StrandReason, due?: number): void {
    this.deps.letters.add(payload, { id, to: this.to, origin, reason, due });
    this.evicted++;
    this.countStranded(1);
  }

  protected newId(): string {
    return `${this.deps.systemId}-${this.to.id.generation}-${this.ring.id}-held-${this.#named++}`;
  }

  protected countStranded(count: number): void {
    this.deps.ringCounts.add(this.ring.id, RingCount.Stranded, count);
    this.deps.counters.add(this.ring.id, Tally.Waiting, -count);
    this.deps.changes.notify();
  }

  #trailFor(lane: Lane, origin: number): Trail {
    const known = this.#trails.get(lane)?.get(origin);
    if (known !== undefined) return known;
    // Threads and lanes come and go, so each new log first clears out the finished logs of those that have gone.
    for (const [other, byOrigin] of this.#trails) {
      for (const [thread, trail] of byOrigin) {
        const gone = other.retired || !this.deps.status.isAlive(thread);
        if (gone && trail.isSettledUpTo(trail.mark())) byOrigin.delete(thread);
      }
      if (byOrigin.size === 0) this.#trails.delete(other);
    }
    const trail = this.deps.records.trailOf(origin);
    this.#trails.set(lane, (this.#trails.get(lane) ?? new Map<number, Trail>()).set(origin, trail));
    return trail;
  }
}
