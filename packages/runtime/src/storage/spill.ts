import { slice, sum } from "@ringstage/base";
import { summary, ThrottledLog } from "#log";
import { type Addressee, consumed, NOTHING, RingCount, type RingId } from "#mailbox";
import type { LaneWriter } from "#send";
import type { DataDir } from "./disk/data-dir.js";
import { type Entry, idOfSpilled, readSpilled, spilledBody } from "./disk/segment.js";
import { type Leftovers, Spool } from "./disk/spool.js";
import { type DeferredMessage, Forwarder, type ForwarderDeps, type StopReason } from "./forwarder.js";

const LOG_EVERY_MS = 10_000;

function messageOf(entry: Entry): DeferredMessage {
  const { senderId, payload, sentAt } = readSpilled(entry);
  return { senderId, payload, stamp: sentAt | 0 };
}

/** Carries one lane's overflow to disk and back, in order. */
export class Spill extends Forwarder {
  readonly #lane: LaneWriter;
  readonly #dir: DataDir;
  #spool: Spool | undefined;
  #kept = 0;
  #released = 0;
  #sealed: Promise<Leftovers | undefined> | undefined;
  #deadLettered: Promise<void> | undefined;
  /** For each thread that has spilled here, `#kept` after its latest message. */
  readonly #senderIds = new Map<number, number>();
  readonly #log = new ThrottledLog(this.deps.log, LOG_EVERY_MS);

  constructor(deps: ForwarderDeps, lane: LaneWriter, to: Addressee, ring: RingId, dir: DataDir) {
    super(deps, lane.route, to, ring);
    this.#lane = lane;
    this.#dir = dir;
  }

  protected get hasRoom(): boolean {
    return this.#sealed === undefined && this.#spool?.hasRoom !== false;
  }

  /** From now on it takes and forwards nothing. */
  seal(): Promise<Leftovers | undefined> {
    this.#sealed ??= Promise.resolve(this.#spool?.close());
    return this.#sealed;
  }

  deadLetterAll(reason: StopReason): Promise<void> {
    this.#deadLettered ??= this.#deadLetterAll(reason);
    return this.#deadLettered;
  }

  protected keep(record: number): void {
    const { records, clock } = this.deps;
    // Its id goes to disk with it, so that a later process replays it under the id that this one's handler saw.
    const id = records.idByPosition(this.consumer.taken(record), this.to.id);
    const message = this.payloadOf(record, { id, trace: records.extrasOf(record)?.trace });
    const senderId = records.senderOf(record);
    const time = Math.floor(clock.recent);
    const sentAt = time - records.ageOf(record, time);
    this.#spool ??= this.#openSpool();
    this.#spool.push(spilledBody(sentAt, senderId, message));
    this.#senderIds.set(senderId, ++this.#kept);
  }

  protected release(): boolean {
    const { ringCounts, selector } = this.deps;
    const spool = this.#sealed === undefined ? this.#spool : undefined;
    const before = this.#released;
    for (
      let entry = spool?.front;
      entry && this.forward(this.#lane, messageOf(entry));
      entry = spool?.front
    ) {
      spool?.shift();
      this.#released++;
      if (slice.spent) break;
    }
    spool?.write();
    const through = ringCounts.get(this.ring.id, RingCount.ReturnedTo);
    if (this.#released === this.#kept && this.#sealed === undefined && through !== this.consumer.count) {
      // Senders may go straight to the lane again, and an ask may have been waiting for that.
      ringCounts.set(this.ring.id, RingCount.ReturnedTo, this.consumer.count);
      this.#senderIds.clear();
      selector.raise(consumed(this.ring.id));
    }
    return this.#released > before;
  }

  protected blockedAt(): LaneWriter[] {
    return this.#released < this.#kept ? [this.#lane] : [];
  }

  protected checkpoint(): number {
    return this.#kept;
  }

  protected hasReleased(senderId: number, checkpoint: number): boolean {
    return this.#released >= Math.min(checkpoint, this.#senderIds.get(senderId) ?? 0);
  }

  #openSpool(): Spool {
    const { id, name, schema } = this.to;
    const lane = `${this.deps.systemId}-${this.ring.generation}`;
    return new Spool(this.#dir, { id, name, schema, lane }, this.wake, this.#report, this.#lose);
  }

  /** What is on disk stays there, and becomes dead letters where it lies. */
  async #deadLetterAll(reason: StopReason): Promise<void> {
    const { archive, store } = this.deps.letters;
    const { segments = [], read = [], unwritten = [] } = (await this.seal()) ?? {};
    const count = sum(segments, (segment) => segment.count) - read.length;
    if (segments.length > 0) await archive?.adopt(segments, read, reason, store.added);
    store.added += count;
    this.evicted += count;
    this.countDeadLettered(count);
    // Which thread told each of those is not known without reading them, so every flush that might cover one fails.
    for (const [senderId, last] of this.#senderIds) {
      if (segments.length > 0 && last > this.#released) store.countTold(senderId, this.to.id.generation, 1);
    }
    for (const entry of unwritten)
      this.deadLetter({ ...messageOf(entry), id: idOfSpilled(entry, this.deps.metadata) }, reason);
    this.#released = this.#kept;
    this.checkFlushes();
  }

  /** Counts lost messages as dead. Their contents are gone, so each thread that may have told one gets a letter that says so. */
  readonly #lose = (lost: number, file: string): void => {
    const { to } = this;
    const { letters, log } = this.deps;
    const error = new Error(`${lost} spilled messages were lost, as ${file} is damaged or missing`);
    log().error({ actor: to.name, file, lost }, "a file of spilled mail is damaged or missing");
    for (const [senderId, last] of this.#senderIds) {
      if (last <= this.#released) continue;
      letters.add(NOTHING, { id: this.newId(), to, senderId, reason: "undecodable", error });
    }
    if (letters.archive !== undefined) letters.archive.lost += lost;
    this.#released += lost;
    this.countDeadLettered(lost);
    this.checkFlushes();
  };

  readonly #report = (error: Error): void => {
    const fields = { actor: this.to.name, error: summary(error) };
    this.#log.about()?.error(fields, "a spill file cannot be used; senders may have to wait");
  };
}
