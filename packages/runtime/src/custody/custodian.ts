import { deferred, setTimeout, slice } from "@ringstage/base";
import { Pair, type Payload } from "@ringstage/queue/memory";
import { Head, publish, type RingId, State, type Trail } from "@ringstage/queue/ring";
import { detach } from "../buffers/detach.js";
import type { LetterOffice } from "../dead-letters/office.js";
import { Asker, Envelope, type Extras, seatOfOrigin } from "../mailbox/envelope.js";
import type { Site } from "../mailbox/site.js";
import { filled, moved, RingCount, Tally } from "../mailbox/tally.js";
import { Poll, type Task } from "../schedule/loop.js";
import { until } from "../schedule/until.js";
import { type Lane, trailOf } from "../send/lane.js";
import type { Route } from "../send/route.js";
import type { Addressee } from "../settle/letter.js";

export type StrandReason = "stopped" | "shutdown";

/** A message in custody. */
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
 * Takes accepted tells from a side ring, keeps them, and later puts them in their lanes. It runs on the main
 * thread, which does not die, so no step here needs repair. What it holds counts as waiting to be sent.
 */
export abstract class Custodian implements Task {
  active = false;
  /** How many messages a stop has made it dead-letter. */
  evicted = 0;
  protected readonly site: Site;
  protected readonly head: Head;
  /** Where each thread's messages were put, for its flushes. By lane, then by origin. */
  readonly #trails = new Map<Lane, Map<number, Trail>>();
  readonly #flushes = new Set<Flush>();
  #named = 0;
  #closed = false;
  #retry: NodeJS.Timeout | undefined;

  constructor(
    readonly route: Route,
    readonly to: Addressee,
    readonly ring: RingId,
    readonly office: LetterOffice,
  ) {
    this.site = route.outbox.site;
    this.head = new Head(this.site.arena, ring);
    route.outbox.loop.wake(this);
  }

  protected abstract readonly hasRoom: boolean;
  /** Copies what it needs from a record that it has taken. */
  protected abstract keep(record: number): void;
  /** Puts back what can go now, and says whether there was any. */
  protected abstract release(): boolean;
  /** The lanes that it is waiting for room in. */
  protected abstract blockedAt(): Iterable<Lane>;
  /** A mark that stands after all that it has had from a thread, and whether all before a mark has left. */
  protected abstract markOf(origin: number): number;
  protected abstract hasReleased(origin: number, mark: number): boolean;
  /** Dead-letters all that it holds, for good. */
  abstract strand(reason: StrandReason): Promise<void>;

  readonly wake = (): void => this.route.outbox.loop.wake(this);

  poll(): Poll {
    if (this.#closed) return Poll.Parked;
    const { arena, switchboard } = this.site;
    let taken = 0;
    while (this.hasRoom && !(taken > 0 && slice.step())) {
      const record = this.head.take(State.Held);
      if (record <= 0) break;
      this.keep(record);
      arena.add(this.ring.id, Tally.Waiting, 1);
      this.site.settle(record, Tally.Moved);
      taken++;
    }
    if (taken > 0 || this.head.hasSkipped()) switchboard.raise(moved(this.ring.id));
    if (!this.release()) return taken > 0 ? Poll.Worked : Poll.Empty;
    this.checkFlushes();
    return Poll.Worked;
  }

  arm(): void {
    const { loop } = this.route.outbox;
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
      await until(() => trails.every((trail, i) => trail.isSettledUpTo(marks[i])));
      this.#flushes.delete(flush);
    });
    const flush: Flush = { origin, mark, released: resolve, ended };
    this.#flushes.add(flush);
    this.checkFlushes();
    return ended;
  }

  /** A held record's message with its id and trace context, fit to outlive the record. */
  protected payloadOf(record: number, { id, trace }: Extras): Payload {
    const message = detach(this.site, record);
    return id === undefined && trace === undefined
      ? message
      : new Pair(message, this.site.notes.encode(trace ? { id, trace } : { id }));
  }

  protected checkFlushes(): void {
    for (const { origin, mark, released } of this.#flushes)
      if (this.#closed || this.hasReleased(origin, mark)) released();
  }

  /** False if the lane has no room, or is closed. */
  protected forward(lane: Lane, { origin, payload, stamp, id }: Ward): boolean {
    const { arena } = this.site;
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
    arena.words[claim + Envelope.Stamp] = stamp;
    this.#trailFor(lane, origin).add(lane.into.serial, claim);
    this.site.ringCounts.add(this.ring.id, RingCount.Returned, 1);
    publish(arena, claim);
    lane.endSend(claim);
    if (id !== undefined) this.office.replays.noteMove(id, { record: claim, serial: lane.tail.serial });
    arena.add(this.ring.id, Tally.Waiting, -1);
    return true;
  }

  /** `due` is given for a delayed message. */
  protected bury({ origin, payload, id = this.newId() }: Ward, reason: StrandReason, due?: number): void {
    this.office.add(payload, { id, to: this.to, origin, reason, due });
    this.evicted++;
    this.countStranded(1);
  }

  protected newId(): string {
    return `${this.site.handle.id}-${this.to.id.generation}-${this.ring.id}-held-${this.#named++}`;
  }

  protected countStranded(count: number): void {
    this.site.ringCounts.add(this.ring.id, RingCount.Stranded, count);
    this.site.arena.add(this.ring.id, Tally.Waiting, -count);
  }

  #trailFor(lane: Lane, origin: number): Trail {
    const known = this.#trails.get(lane)?.get(origin);
    if (known !== undefined) return known;
    // Threads and lanes come and go, so each new pair clears out those that have nothing left to say.
    for (const [other, byOrigin] of this.#trails) {
      for (const [thread, trail] of byOrigin) {
        const gone = other.retired || this.site.status.origin(seatOfOrigin(thread)) !== thread;
        if (gone && trail.isSettledUpTo(trail.mark())) byOrigin.delete(thread);
      }
      if (byOrigin.size === 0) this.#trails.delete(other);
    }
    const trail = trailOf(this.site, origin);
    this.#trails.set(lane, (this.#trails.get(lane) ?? new Map<number, Trail>()).set(origin, trail));
    return trail;
  }
}
