import type { ActorSettings } from "#api";
import type { MailboxLayout, Meter, RingId } from "#mailbox";
import { Counter, fixedLanes, RingCount, ringsOfLane } from "#mailbox";
import { hashOf } from "#policy";
import { type SharedLaneDeps, SharedLaneValues, type UsedLane } from "./shared-lane-values.js";
import { SpareLanes } from "./spare-lanes.js";

/** How many lanes a new value looks at for an empty one, so that a send costs no more when there are thousands. */
const SEARCH = 64;

/** `hash` is 0 for a lane that always has the same value. */
interface Assignment {
  readonly lane: number;
  readonly hash: number;
}

/**
 * Which lane a value has. A new value takes over a spare lane that is empty, which may happen just as a message enters it.
 * So order rests on one rule that needs no agreement: a thread keeps a value in its old lane until all that the thread
 * sent there is settled.
 */
export class LaneTable {
  readonly #byName: Map<string, Assignment>;
  /** By lane, the value that this thread last found there. */
  readonly #names: string[] = [];
  readonly #rings: RingId[];
  readonly #meters: Meter[] = [];
  /** The shared lane. The spare ones follow it. */
  readonly #shared: number;
  /** By partition. */
  readonly #sharedValues: SharedLaneValues[];
  readonly #spare: SpareLanes;
  #lastTaken: number;

  /** `used` is this thread's end of a lane, if it has sent there. */
  constructor(
    readonly deps: SharedLaneDeps,
    lanes: ActorSettings["lanes"],
    readonly layout: MailboxLayout,
    readonly used: (partition: number, lane: number) => UsedLane | undefined,
  ) {
    const fixed = fixedLanes(lanes);
    this.#byName = new Map(fixed.map((name, lane) => [name, { lane, hash: 0 }]));
    this.#rings = layout.partitions[0].map(({ ring }) => ring);
    this.#shared = this.#lastTaken = fixed.length - 1;
    this.#spare = new SpareLanes(deps.status, this.#rings, this.#shared);
    this.#sharedValues = layout.partitions.map(
      (rings, partition) =>
        new SharedLaneValues(deps, rings, this.#shared, () => used(partition, this.#shared)),
    );
  }

  laneOf(name: string, partition: number): number {
    const known = this.#byName.get(name);
    if (known === undefined) return this.#assign(name, partition);
    const { lane, hash } = known;
    if (hash === 0 || hash === this.deps.status.nameHash(this.#rings[lane].id) || !this.#mayLeave(lane))
      return lane;
    this.#byName.delete(name);
    return this.#assign(name, partition);
  }

  #assign(name: string, partition: number): number {
    const shared = this.#rings[this.#shared];
    // If the rings now belong to another actor, write nothing to them. The send is about to be refused.
    if (this.#shared === this.#rings.length - 1 || !this.deps.rings.isCurrent(shared)) return this.#shared;
    const hash = hashOf(name) | 1;
    if (this.#sharedValues.some((sharedValues) => sharedValues.hasOwn(hash))) {
      if (!this.#mayLeave(this.#shared)) return this.#share(hash, partition);
      for (const sharedValues of this.#sharedValues) sharedValues.clear();
    }
    for (;;) {
      const found = this.#spare.find(hash);
      if (found !== undefined) return this.#adopt(name, found, hash);
      if (this.#sharedValues.some((sharedValues) => sharedValues.hasOthers(hash)) || !this.#takeOver(hash))
        return this.#share(hash, partition);
    }
  }

  /** Tries for an unused lane, or else the next that is empty. False if there is none. */
  #takeOver(hash: number): boolean {
    const lane = this.#spare.unused ?? this.#nextEmpty();
    if (lane === undefined || !this.deps.rings.isCurrent(this.#rings[lane])) return false;
    const done = this.#meterOf(lane).total(Counter.Done);
    if (this.#spare.take(lane, hash))
      this.deps.ringCounts.set(this.#rings[lane].id, RingCount.DoneBefore, done);
    return true;
  }

  #nextEmpty(): number | undefined {
    for (let left = Math.min(SEARCH, this.#rings.length - this.#shared - 1); left > 0; left--) {
      if (++this.#lastTaken === this.#rings.length) this.#lastTaken = this.#shared + 1;
      if (this.#isEmpty(this.#lastTaken)) return this.#lastTaken;
    }
    return undefined;
  }

  #adopt(name: string, lane: number, hash: number): number {
    // Forget the lane's last value now. Later our sends for the new value would hide that the last one's are settled.
    const last = this.#names[lane];
    if (this.#byName.get(last)?.lane === lane && this.#mayLeave(lane)) this.#byName.delete(last);
    // Everyone who uses the lane writes its name, since the thread that took it may have died first.
    this.deps.status.setName(this.#rings[lane].id, name, hash);
    this.#names[lane] = name;
    this.#byName.set(name, { lane, hash });
    return lane;
  }

  #share(hash: number, partition: number): number {
    this.#sharedValues[partition].add(hash);
    return this.#shared;
  }

  #mayLeave(lane: number): boolean {
    const isSettled = this.layout.partitions.every(
      (_, partition) => this.used(partition, lane)?.isKnownSettled !== false,
    );
    return isSettled || this.#isEmpty(lane);
  }

  /** If the lane is empty, this also tells the other threads, through `SettledTo`. */
  #isEmpty(lane: number): boolean {
    const { ringCounts } = this.deps;
    const meter = this.#meterOf(lane);
    const counts = meter.emptyAt();
    if (counts === undefined || meter.superseded) return false;
    for (const [i, { id }] of meter.rings.entries()) ringCounts.set(id, RingCount.SettledTo, counts[i]);
    return true;
  }

  #meterOf(lane: number): Meter {
    this.#meters[lane] ??= this.deps.rings.meter(ringsOfLane(this.layout, lane));
    return this.#meters[lane];
  }
}
