import { Gauge, now, type RingId } from "#queue";
import type { Id } from "../contract/control.js";
import type { Stats } from "../contract/ref.js";
import { Envelope } from "./envelope.js";
import type { Site } from "./site.js";
import { ActorWord } from "./status.js";
import { Tally } from "./tally.js";

const ENDINGS = [Tally.Void, Tally.Done, Tally.Failed, Tally.Dead, Tally.Dropped];

/** Reads a mailbox's counts from shared memory, on any thread, without stopping any other. */
export class Meter {
  readonly #gauges: Gauge[];
  #last: Stats | undefined;

  constructor(
    readonly site: Site,
    readonly id: Id,
    readonly rings: readonly RingId[],
  ) {
    this.#gauges = rings.map((ring) => new Gauge(site.arena, ring));
  }

  /** Whether a later actor has taken over the counters. */
  get superseded(): boolean {
    return this.#gauges.length === 0 || this.#gauges.some((gauge) => gauge.superseded);
  }

  total(tally: Tally): number {
    return this.rings.reduce((sum, ring) => sum + this.site.arena.total(ring.id, tally), 0);
  }

  /** Records that have ended. Read it before `claimed`: if the two are equal, there was a moment with none left. */
  get ended(): number {
    return ENDINGS.reduce((sum, tally) => sum + this.total(tally), 0);
  }

  get claimed(): number {
    return this.#gauges.reduce((sum, gauge) => sum + gauge.claimed, 0);
  }

  stats(workers: number): Stats {
    if (this.superseded && this.#last !== undefined) return this.#last;
    const live = !this.superseded;
    const read = (tally: Tally): number => (live ? this.total(tally) : 0);
    // In the reverse of a message's path, so that no difference comes out negative.
    const [voids, done, failed, dead, dropped] = ENDINGS.map(read);
    const taken = this.#gauges.reduce((sum, gauge) => sum + gauge.taken, 0);
    const claimed = this.claimed;
    const shed = read(Tally.Shed);
    const queued = claimed - taken;
    this.#last = {
      accepted: claimed - voids + shed,
      done,
      failed,
      dead,
      dropped: dropped + shed,
      queued,
      inFlight: taken - voids - done - failed - dead - dropped,
      refused: read(Tally.Refused),
      oldestMs: Math.max(0, ...this.#gauges.map((gauge) => this.#ageOf(gauge.oldest))),
      lanes: { default: { queued, done } },
      restarts: live ? this.site.status.get(this.id.slot, ActorWord.Restarts) : 0,
      workers,
    };
    return this.#last;
  }

  #ageOf(record: number): number {
    return record === 0 ? 0 : ((now() | 0) - this.site.arena.words[record + Envelope.Stamp]) | 0;
  }
}
