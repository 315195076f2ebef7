import { slice } from "@ringstage/base";
import { summary, ThrottledLog } from "#log";
import { type Addressee, moved, NOTHING, RingCount, type RingId } from "#mailbox";
import type { Lane } from "#send";
import { Custodian, type CustodianDeps, type StrandReason, type Ward } from "./custodian.js";
import type { DataDir } from "./disk/data-dir.js";
import type { Entry } from "./disk/segment.js";
import { idOfSpilled, readSpilled, spilledBody } from "./disk/spilled.js";
import { type Leftovers, Spool } from "./disk/spool.js";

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
  readonly #log = new ThrottledLog(this.deps.log, LOG_EVERY_MS);

  constructor(deps: CustodianDeps, lane: Lane, to: Addressee, ring: RingId, dir: DataDir) {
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

  strand(reason: StrandReason): Promise<void> {
    this.#stranded ??= this.#strand(reason);
    return this.#stranded;
  }

  protected keep(record: number): void {
    const { records, systemId, clock } = this.deps;
    // Its id goes to disk with it, so that a later process replays it under the id that this one's handler saw.
    const id = records.idByPosition(this.consumer.held(record), this.to.id);
    const message = this.payloadOf(record, { id, trace: records.extrasOf(record)?.trace });
    const origin = records.senderOf(record);
    const time = Math.floor(clock.recent);
    const sentAt = time - records.ageOf(record, time);
    this.#spool ??= new Spool(
      this.#dir,
      { ...this.to, lane: `${systemId}-${this.ring.generation}` },
      this.wake,
      this.#report,
      this.#lose,
    );
    this.#spool.push(spilledBody(sentAt, origin, message));
    this.#origins.set(origin, ++this.#kept);
  }

  protected release(): boolean {
    const { ringCounts, switchboard } = this.deps;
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
    if (this.#released === this.#kept && this.#sealed === undefined && through !== this.consumer.count) {
      // Senders may go straight to the lane again, and an ask may have been waiting for that.
      ringCounts.set(this.ring.id, RingCount.Through, this.consumer.count);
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
    const { archive, store } = this.deps.letters;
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
      this.bury({ ...wardOf(entry), id: idOfSpilled(entry, this.deps.notes) }, reason);
    this.#released = this.#kept;
    this.checkFlushes();
  }

  /** Counts lost messages as dead. Their contents are gone, so each thread that may have told one gets a letter that says so. */
  readonly #lose = (lost: number, file: string): void => {
    const { to } = this;
    const { letters, log } = this.deps;
    const error = new Error(`${lost} spilled messages were lost, as ${file} is damaged or missing`);
    log().error({ actor: to.name, file, lost }, "a file of spilled mail is damaged or missing");
    for (const [origin, last] of this.#origins) {
      if (last <= this.#released) continue;
      letters.add(NOTHING, { id: this.newId(), to, origin, reason: "undecodable", error });
    }
    if (letters.archive !== undefined) letters.archive.lost += lost;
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
