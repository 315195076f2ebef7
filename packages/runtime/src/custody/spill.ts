import { now, type Payload, type RingId, Stretch, slice, type View } from "#queue";
import type { LetterOffice } from "../dead-letters/office.js";
import { Shelf, SPILLED_PREFIX } from "../dead-letters/shelf.js";
import type { DataDir } from "../disk/data-dir.js";
import type { Entry } from "../disk/segment.js";
import { type Leftovers, Spool } from "../disk/spool.js";
import { summary } from "../log/logger.js";
import { ageOf, Envelope } from "../mailbox/envelope.js";
import { moved, RingCount } from "../mailbox/tally.js";
import type { Lane } from "../send/lane.js";
import type { Addressee } from "../settle/letter.js";
import { Custodian, type StrandReason, type Ward } from "./custodian.js";

const LOG_EVERY_MS = 10_000;

function wardOf({ view, start, bytes }: Entry): Ward {
  const payload = new Stretch(
    view.words,
    start + SPILLED_PREFIX,
    bytes / 4 - SPILLED_PREFIX,
    view.words[start + 3] === 1,
  );
  return { origin: view.words[start + 2], payload, stamp: view.floats[start / 2] | 0 };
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
  #loggedAt = 0;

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
    const message = this.payloadOf(record);
    const origin = arena.words[record + Envelope.Origin];
    const time = Math.floor(clock.recent);
    const sentAt = time - ageOf(arena, record, time);
    const payload: Payload = {
      length: SPILLED_PREFIX + message.length,
      copyTo(view: View, at: number) {
        view.floats[at / 2] = sentAt;
        view.words[at + 2] = origin;
        view.words[at + 3] = Number(message.paired === true);
        message.copyTo(view, at + SPILLED_PREFIX);
      },
    };
    this.#spool ??= new Spool(
      this.#dir,
      { ...this.to, lane: `${handle.id}-${this.ring.generation}` },
      this.wake,
      this.#report,
    );
    this.#spool.push(payload);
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
    const { segments = [], read = 0, unwritten = [] } = (await this.seal()) ?? {};
    for (const [i, segment] of segments.entries()) {
      const shelf = new Shelf(segment, reason);
      shelf.size = segment.count;
      shelf.after = store.added;
      try {
        segment.moveToEnd();
      } catch (error) {
        this.#report(error as Error);
      }
      if (i === 0 && read > 0) archive?.remove(shelf, 0, read);
      archive?.shelve(shelf);
      this.countStranded(shelf.size);
      store.added += shelf.size;
    }
    // Which thread told each of those is not known without reading them, so every flush that might cover one fails.
    for (const [origin, last] of this.#origins) {
      if (segments.length > 0 && last > this.#released) store.countTold(origin, this.to.id.generation, 1);
    }
    for (const entry of unwritten) this.bury(wardOf(entry), reason);
    this.#released = this.#kept;
    this.checkFlushes();
  }

  readonly #report = (error: Error): void => {
    if (now() - this.#loggedAt < LOG_EVERY_MS) return;
    this.#loggedAt = now();
    this.site.log().error({ actor: this.to.name, error: summary(error) }, "cannot spill; senders will wait");
  };
}
