import { setTimeout, slice } from "@ringstage/base";
import { Pair, type Payload } from "@ringstage/queue/memory";
import { type DetachDeps, detach } from "#buffers";
import type { Addressee, Consumer, Extras, RingId, SentLog, Shared } from "#mailbox";
import { Asker, Counter, filled, RingCount } from "#mailbox";
import { Poll, type Task } from "#schedule";
import type { LaneWriter, Route } from "#send";
import type { ThreadParts } from "#thread";
import type { DeadLetterQueue } from "./dead-letters/queue.js";

export type StopReason = "stopped" | "shutdown";

export interface ForwarderDeps
  extends DetachDeps,
    ThreadParts<"systemId" | "clock" | "status" | "selector" | "metadata" | "log" | "loop" | "changes">,
    Shared<"rings" | "counters" | "ringCounts"> {
  readonly letters: DeadLetterQueue;
}

/** A message that a Forwarder keeps. */
export interface DeferredMessage {
  readonly senderId: number;
  readonly payload: Payload;
  readonly stamp: number;
  /** Set for a replayed letter. */
  readonly id?: string | undefined;
}

interface Flush {
  readonly senderId: number;
  readonly checkpoint: number;
  released(): void;
  readonly ended: Promise<void>;
}

/**
 * Takes accepted tells from a delay ring or a spill ring, keeps them, and later puts them in their lanes. It runs on the
 * main thread, which does not die, so no step here needs repair. What it keeps is counted as `Incoming`.
 */
export abstract class Forwarder implements Task {
  active = false;
  /** How many messages a stop has made it dead-letter. */
  evicted = 0;
  protected readonly consumer: Consumer;
  /** Where each thread's messages were put, for its flushes. By lane, then by sender id. */
  readonly #sentLogs = new Map<LaneWriter, Map<number, SentLog>>();
  readonly #flushes = new Set<Flush>();
  #named = 0;
  #closed = false;
  #retry: NodeJS.Timeout | undefined;

  constructor(
    readonly deps: ForwarderDeps,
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
  protected abstract blockedAt(): Iterable<LaneWriter>;
  /** `checkpoint` is a point after all that it has taken. `hasReleased` is true once a sender's messages before it have left. */
  protected abstract checkpoint(senderId: number): number;
  protected abstract hasReleased(senderId: number, checkpoint: number): boolean;
  /** Dead-letters all that it holds, for good. */
  abstract deadLetterAll(reason: StopReason): Promise<void>;

  readonly wake = (): void => this.deps.loop.wake(this);

  poll(): Poll {
    if (this.#closed) return Poll.Parked;
    const { counters, records } = this.deps;
    let taken = 0;
    while (this.hasRoom && !(taken > 0 && slice.step())) {
      const record = this.consumer.takeNext();
      if (record <= 0) break;
      this.keep(record);
      counters.add(this.ring.id, Counter.Incoming, 1);
      records.settle(record, Counter.Deferred);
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
    if (this.hasRoom) loop.watch(this, filled(this.ring.id));
    for (const { signals } of this.blockedAt()) for (const signal of signals) loop.watch(this, signal);
  }

  /** Its ring is about to be freed, and the ring's number and counters will be another's. */
  close(): void {
    this.#closed = true;
    this.checkFlushes();
  }

  /** Resolves when all that it has had from a thread so far has ended. Flushes that ask the same share one wait. */
  flushed(senderId: number): Promise<void> {
    const checkpoint = this.checkpoint(senderId);
    const known = [...this.#flushes].find(
      (flush) => flush.senderId === senderId && flush.checkpoint === checkpoint,
    );
    if (known !== undefined) return known.ended;
    const { promise, resolve } = Promise.withResolvers<void>();
    const ended = promise.then(async () => {
      const sentLogs = [...this.#sentLogs.values()].flatMap((bySenderId) => bySenderId.get(senderId) ?? []);
      const checkpoints = sentLogs.map((sentLog) => sentLog.checkpoint());
      const isSettled = (): boolean => sentLogs.every((sentLog, i) => sentLog.isSettledUpTo(checkpoints[i]));
      await this.deps.changes.until(isSettled, { rings: () => this.route.meter.rings });
      this.#flushes.delete(flush);
    });
    const flush: Flush = { senderId, checkpoint, released: resolve, ended };
    this.#flushes.add(flush);
    this.checkFlushes();
    return ended;
  }

  /** A taken record's message with its id and trace context, in a form that can outlive the record. */
  protected payloadOf(record: number, { id, trace }: Extras): Payload {
    const message = detach(this.deps, record);
    return id === undefined && trace === undefined
      ? message
      : new Pair(message, this.deps.metadata.encode(trace ? { id, trace } : { id }));
  }

  protected checkFlushes(): void {
    for (const { senderId, checkpoint, released } of this.#flushes)
      if (this.#closed || this.hasReleased(senderId, checkpoint)) released();
  }

  /** False if the lane has no room, or is closed. */
  protected forward(lane: LaneWriter, { senderId, payload, stamp, id }: DeferredMessage): boolean {
    const { records, counters, ringCounts, letters } = this.deps;
    let claim: number;
    try {
      const maySpill = lane.overflow === "spill" && id === undefined;
      claim = lane.claim(payload, { senderId, ask: Asker.None }, maySpill);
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
    this.#sentLogFor(lane, senderId).add(lane.serial, claim);
    ringCounts.add(this.ring.id, RingCount.Returned, 1);
    lane.publish(claim);
    if (id !== undefined) letters.replays.noteMove(id, { record: claim, serial: lane.serial });
    counters.add(this.ring.id, Counter.Incoming, -1);
    return true;
  }

  /** `due` is given for a delayed message. */
  protected deadLetter(message: DeferredMessage, reason: StopReason, due?: number): void {
    const { senderId, payload, id = this.newId() } = message;
    this.deps.letters.add(payload, { id, to: this.to, senderId, reason, due });
    this.evicted++;
    this.countDeadLettered(1);
  }

  protected newId(): string {
    return `${this.deps.systemId}-${this.to.id.generation}-${this.ring.id}-held-${this.#named++}`;
  }

  protected countDeadLettered(count: number): void {
    this.deps.ringCounts.add(this.ring.id, RingCount.DeadLettered, count);
    this.deps.counters.add(this.ring.id, Counter.Incoming, -count);
    this.deps.changes.notify();
  }

  #sentLogFor(lane: LaneWriter, senderId: number): SentLog {
    const known = this.#sentLogs.get(lane)?.get(senderId);
    if (known !== undefined) return known;
    // Threads and lanes come and go, so each new log first clears out the finished logs of those that have gone.
    for (const [other, bySenderId] of this.#sentLogs) {
      for (const [thread, sentLog] of bySenderId) {
        const gone = other.replaced || !this.deps.status.isAlive(thread);
        if (gone && sentLog.isSettledUpTo(sentLog.checkpoint())) bySenderId.delete(thread);
      }
      if (bySenderId.size === 0) this.#sentLogs.delete(other);
    }
    const sentLog = this.deps.records.sentLogOf(senderId);
    this.#sentLogs.getOrInsert(lane, new Map()).set(senderId, sentLog);
    return sentLog;
  }
}
