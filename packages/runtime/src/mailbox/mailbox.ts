import { RingstageError, show } from "@ringstage/base";
import type { ActorState, Id, Stats } from "#api";
import { Health, Phase } from "#policy";
import { allRings, layoutsOf, type MailboxAddress } from "./address.js";
import { Counter, RingCount } from "./counters.js";
import { Notice } from "./inbox.js";
import type { LaneMeter, Meter } from "./meter.js";
import type { Shared } from "./shared-state.js";
import { type Meters, readStats } from "./stats.js";
import { ActorWord, MAIN } from "./status.js";

export type MailboxDeps = Shared<"addresses" | "status" | "clock" | "inboxWriter"> &
  Shared<"rings" | "counters" | "ringCounts">;

/** One thread's view of an actor's mailbox: its address, its state and its counts. */
export abstract class Mailbox {
  /** Undefined if the actor had stopped before this thread first heard of it. */
  address: MailboxAddress | undefined;
  readonly name: string;
  /** Some of this thread's tells have gone through the supervisor, so a flush has to ask there too. */
  usedSupervisor = false;
  readonly #deps: MailboxDeps;
  #version: number;
  #meter: Meter | undefined;
  #meters: Meters | undefined;
  #lastStats: Stats | undefined;

  constructor(
    deps: MailboxDeps,
    readonly id: Id,
    name: string | undefined,
  ) {
    this.#deps = deps;
    this.#version = deps.addresses.versionBeforeRead(id.slot);
    this.address = deps.addresses.lookUp(id);
    this.name = name ?? this.address?.name ?? "a stopped actor";
  }

  /** Runs when `refresh` has found that a `scale` gave the mailbox new rings. */
  protected abstract ringsReplaced(): void;

  get found(): boolean {
    return this.address !== undefined;
  }

  /** Whether the address may have changed since the last `refresh`. */
  get stale(): boolean {
    return this.#deps.addresses.version(this.id.slot) !== this.#version;
  }

  refresh(): void {
    if (!this.stale) return;
    const { addresses } = this.#deps;
    const before = this.address?.layout.partitions[0][0].ring.generation;
    this.#version = addresses.versionBeforeRead(this.id.slot);
    this.address = addresses.lookUp(this.id) ?? this.address;
    this.#meter = this.#meters = undefined;
    if (this.address?.layout.partitions[0][0].ring.generation !== before) this.ringsReplaced();
  }

  /** Of all its rings. */
  get meter(): Meter {
    this.refresh();
    this.#meter ??= this.#deps.rings.meter(this.address ? allRings(this.address) : [], this.address?.past);
    return this.#meter;
  }

  /** Of each lane that has a name, as of the last `liveStats`. */
  get laneMeters(): readonly LaneMeter[] {
    return this.#meters?.lanes ?? [];
  }

  get phase(): Phase {
    return this.#deps.status.phase(this.id);
  }

  get halted(): boolean {
    return this.#deps.status.health(this.id) !== Health.Healthy;
  }

  get state(): ActorState {
    const { phase } = this;
    if (phase !== Phase.Open) return phase === Phase.Stopped ? "stopped" : "stopping";
    if (this.halted) return "halted";
    return this.#deps.counters.total((this.address as MailboxAddress).delayRing.id, Counter.Restarting) > 0
      ? "restarting"
      : "running";
  }

  get underPressure(): boolean {
    return this.phase !== Phase.Stopped && this.#deps.status.get(this.id.slot, ActorWord.Pressure) !== 0;
  }

  /** Tells the supervisor, which emits the event and watches for the pressure to end. */
  reportPressure(): void {
    const { status, inboxWriter } = this.#deps;
    status.set(this.id.slot, ActorWord.Pressure, 1);
    if (!inboxWriter.send(MAIN, Notice.Pressure, this.id.slot))
      status.set(this.id.slot, ActorWord.Pressure, 0);
  }

  countRefusal(): void {
    const { rings, ringCounts } = this.#deps;
    const delayRing = this.address?.delayRing;
    if (delayRing !== undefined && rings.isCurrent(delayRing))
      ringCounts.add(delayRing.id, RingCount.Refused, 1);
  }

  stats(): Stats {
    const { rings } = this.#deps;
    if (!this.meter.superseded) {
      this.#lastStats = this.liveStats();
      return { ...this.#lastStats };
    }
    const none = rings.meter([]);
    this.#lastStats ??= readStats({ whole: none, delayRing: none, lanes: [], hasOneLane: false }, 0, 0, 0);
    return { ...this.#lastStats, workers: 0 };
  }

  /** The same, for a caller that knows that the actor still has its rings. */
  liveStats(): Stats {
    const { rings, status, clock } = this.#deps;
    const { meter } = this;
    const address = this.address as MailboxAddress;
    // Spare lanes change their names.
    if (this.#meters === undefined || (!this.#meters.hasOneLane && address.lanes?.max)) {
      const lanes = layoutsOf(address).flatMap((layout) => rings.laneMeters(address, layout));
      const delayRing = rings.meter([address.delayRing]);
      this.#meters = { whole: meter, delayRing, lanes, hasOneLane: address.lanes === undefined };
    }
    const restarts = status.get(this.id.slot, ActorWord.Restarts);
    const workers = this.phase === Phase.Stopped ? 0 : address.layout.threadSlots.length;
    return readStats(this.#meters, clock.now(), restarts, workers);
  }

  /** The error for a send that it refuses. */
  closed(): RingstageError {
    const why = this.phase === Phase.Open ? "The system is draining" : `${show(this.name)} is ${this.state}`;
    return new RingstageError("ERR_CLOSED", `${why}, and did not accept the message`);
  }
}
