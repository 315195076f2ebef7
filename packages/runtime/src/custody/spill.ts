import { slice } from "@ringstage/base";
import type { RingId } from "@ringstage/queue/ring";
import type { LetterOffice } from "../dead-letters/office.js";
import type { DataDir } from "../disk/data-dir.js";
import type { Entry } from "../disk/segment.js";
import { idOfSpilled, readSpilled, spilledBody } from "../disk/spilled.js";
import { type Leftovers, Spool } from "../disk/spool.js";
import { summary } from "../log/logger.js";
import { ThrottledLog } from "../log/throttle.js";
import { ageOf, Envelope, extrasOf } from "../mailbox/envelope.js";
import { NOTHING } from "../mailbox/post.js";
import { moved, RingCount } from "../mailbox/tally.js";
import type { Lane } from "../send/lane.js";
import type { Addressee } from "../settle/letter.js";
import { Custodian, type StrandReason, type Ward } from "./custodian.js";

const LOG_EVERY_MS = 10_000;

function wardOf(entry: Entry): Ward {
  const { origin, payload, sentAt } = readSpilled(entry);
  return { origin, payload, stamp: sentAt | 0 };
}

/** Carries one lane's overflow to disk and back, in order. */
export class Spill extends Custodian {
  readonly #lane: Lane;
  readonly #dir: DataDir;
  #spool: Spool | undefined;
  #kept = 0;
  #released = 0;
  #sealed: Promise<Leftovers | undefined> | undefined;
  #stranded: Promise<void> | undefined;
  /** For each thread that has spilled here, `#kept` after its latest message. */
  readonly #origins = new Map<number, number>();
  readonly #log = new ThrottledLog(this.site.log, LOG_EVERY_MS);

  constructor(lane: Lane, to: Addressee, ring: RingId, office: LetterOffice, dir: DataDir) {
    super(lane.route, to, ring, office);
    this.#lane = lane;
    this.#dir = dir;
  }

  protected get hasRoom(): boolean {
    return this.#sealed === undefined && this.#spool?.hasRoom !== false;
  }

  /** It takes and puts back nothing more. */
  seal(): Promise<Leftovers | undefined> {
    this.#sealed ??= Promise.resolve(this.#spool?.close());
    return this.#sealed;
  }

  strand(reason: StrandReason): Promise<void> {
    this.#stranded ??= this.#strand(reason);
    return this.#stranded;
  }

  protected keep(record: number): void {
    const { arena, handle, clock } = this.site;
    // Its id goes to disk with it, so that a later process replays it under the id that this one's handler saw.
    const id = this.route.outbox.outcomes.idByPosition(
      { ring: this.ring.id, record, position: this.head.count - 1 },
      this.to,
    );
    const message = this.payloadOf(record, { id, trace: extrasOf(this.site, record)?.trace });
    const origin = arena.words[record + Envelope.Origin];
    const time = Math.floor(clock.recent);
    const sentAt = time - ageOf(arena, record, time);
    this.#spool ??= new Spool(
      this.#dir,
      { ...this.to, lane: `${handle.id}-${this.ring.generation}` },
      this.wake,
      this.#report,
      this.#lose,
    );
    this.#spool.push(spilledBody(sentAt, origin, message));
    this.#origins.set(origin, ++this.#kept);
  }

  protected release(): boolean {
    const { ringCounts, switchboard } = this.site;
    const spool = this.#sealed === undefined ? this.#spool : undefined;
    const before = this.#released;
    for (
      let entry = spool?.front;
      entry !== undefined && this.forward(this.#lane, wardOf(entry));
      entry = spool?.front
    ) {
      spool?.shift();
      this.#released++;
      if (slice.spent) break;
    }
    spool?.write();
    const through = ringCounts.get(this.ring.id, RingCount.Through);
    if (this.#released === this.#kept && this.#sealed === undefined && through !== this.head.count) {
      // Senders may go straight to the lane again, and an ask may have been waiting for that.
      ringCounts.set(this.ring.id, RingCount.Through, this.head.count);
      this.#origins.clear();
      switchboard.raise(moved(this.ring.id));
    }
    return this.#released > before;
  }

  protected blockedAt(): Lane[] {
    return this.#released < this.#kept ? [this.#lane] : [];
  }

  protected markOf(): number {
    return this.#kept;
  }

  protected hasReleased(origin: number, mark: number): boolean {
    return this.#released >= Math.min(mark, this.#origins.get(origin) ?? 0);
  }

  /** What is on disk stays there, and becomes dead letters where it lies. */
  async #strand(reason: StrandReason): Promise<void> {
    const { archive, store } = this.office;
    const { segments = [], read = [], unwritten = [] } = (await this.seal()) ?? {};
    const count = segments.reduce((sum, segment) => sum + segment.count, -read.length);
    if (segments.length > 0) await archive?.adopt(segments, read, reason, store.added);
    store.added += count;
    this.evicted += count;
    this.countStranded(count);
    // Which thread told each of those is not known without reading them, so every flush that might cover one fails.
    for (const [origin, last] of this.#origins) {
      if (segments.length > 0 && last > this.#released) store.countTold(origin, this.to.id.generation, 1);
    }
    for (const entry of unwritten)
      this.bury({ ...wardOf(entry), id: idOfSpilled(entry, this.site.notes) }, reason);
    this.#released = this.#kept;
    this.checkFlushes();
  }

  /** They end as dead. Their messages are gone, so each thread that may have told one gets a letter that says so. */
  readonly #lose = (lost: number, file: string): void => {
    const { office, site, to } = this;
    const error = new Error(`${lost} spilled messages were lost, as ${file} is damaged or missing`);
    site.log().error({ actor: to.name, file, lost }, "a file of spilled mail is damaged or missing");
    for (const [origin, last] of this.#origins) {
      if (last <= this.#released) continue;
      office.add(NOTHING, { id: this.newId(), to, origin, reason: "undecodable", error });
    }
    if (office.archive !== undefined) office.archive.lost += lost;
    this.#released += lost;
    this.countStranded(lost);
    this.checkFlushes();
  };

  readonly #report = (error: Error): void => {
    this.#log
      .about()
      ?.error(
        { actor: this.to.name, error: summary(error) },
        "a spill file cannot be used; senders may have to wait",
      );
  };
}
