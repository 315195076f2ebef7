import { RingstageError, show } from "@ringstage/base";
import { type Format, RawRecord, type Struct, structOf } from "@ringstage/queue/codec";
import type { Id } from "../api/control.js";
import type { ActorState, Stats } from "../api/ref.js";
import type { Layout, MailboxAddress } from "../mailbox/address.js";
import { SHARED_LANE } from "../mailbox/lane-names.js";
import { Meter, meterOf, readStats } from "../mailbox/meter.js";
import { Notice } from "../mailbox/post.js";
import { MAIN } from "../mailbox/site.js";
import { ActorWord, Phase } from "../mailbox/status.js";
import { RingCount, Tally } from "../mailbox/tally.js";
import { hashOf, isKey, partitionOf } from "../policy/partition.js";
import { Lane } from "./lane.js";
import { LaneTable } from "./lane-table.js";
import type { Outbox } from "./outbox.js";
import type { Owner } from "./owner.js";

/** All that a message's lane depends on. It outlasts a `scale`, which the lane does not. */
export interface Place {
  readonly hash: number;
  readonly lane: string | undefined;
}

const ONLY_PLACE: Place = { hash: 0, lane: undefined };

/** The way from this thread to one actor. All of the thread's refs to that actor share it. */
export class Route {
  /** Undefined if the actor had stopped before this thread first heard of it. */
  address: MailboxAddress | undefined;
  readonly name: string;
  readonly format: Format;
  /** The lanes that this thread has used, with those from before a `scale` for as long as a flush needs them. */
  used: Lane[] = [];
  /** Some of what this thread told has gone by way of the supervisor. */
  detoured = false;
  /** This thread's asks to the actor that have no answer yet. */
  unanswered = 0;
  /** Reused by raw records, which run no getter that could send another message meanwhile. */
  readonly #rawPlace = { ...ONLY_PLACE };
  readonly #struct: Struct | undefined;
  #version: number;
  #lanes: (Lane | undefined)[][] = [];
  #annex: Lane | undefined;
  #table: LaneTable | undefined;
  #meter: Meter | undefined;
  #lastStats: Stats | undefined;

  constructor(
    readonly outbox: Outbox,
    readonly id: Id,
    name: string | undefined,
  ) {
    this.#version = outbox.site.bulletin.versionBeforeRead(id.slot);
    this.address = outbox.site.lookUp<MailboxAddress>(id);
    this.name = name ?? this.address?.name ?? "a stopped actor";
    this.format = outbox.site.formatFor(this.address?.schema);
    this.#struct = structOf(this.address?.schema);
  }

  get found(): boolean {
    return this.address !== undefined;
  }

  get stale(): boolean {
    return this.outbox.site.bulletin.version(this.id.slot) !== this.#version;
  }

  /** Follows a `scale`. The sends that are waiting move to their new lanes, in order, ahead of any new one. */
  refresh(): void {
    const { site, waiting } = this.outbox;
    if (!this.stale) return;
    const before = this.address?.layout.partitions[0][0].ring.generation;
    this.#version = site.bulletin.versionBeforeRead(this.id.slot);
    this.address = site.lookUp<MailboxAddress>(this.id) ?? this.address;
    this.#meter = undefined;
    if (this.address?.layout.partitions[0][0].ring.generation === before) return;
    for (const lane of this.used) lane.retired = lane !== this.#annex;
    this.used = this.used.filter((lane) => !lane.retired || !lane.isSettledUpTo(lane.mark()));
    this.#lanes = [];
    this.#table = undefined;
    for (const call of [...waiting]) call.follow(this);
  }

  /** While the actor scales, the layout that its workers have yet to finish. */
  get previous(): Layout | undefined {
    this.refresh();
    return this.address?.previous;
  }

  get meter(): Meter {
    this.refresh();
    this.#meter ??= meterOf(this.outbox.site, this.address);
    return this.#meter;
  }

  /** Whether any call on this thread is waiting for the actor. */
  get isAwaited(): boolean {
    return this.unanswered > 0 || this.used.some(({ line, watchers }) => line.size + watchers.size > 0);
  }

  get phase(): Phase {
    return this.outbox.site.status.phase(this.id);
  }

  get halted(): boolean {
    return this.outbox.site.status.get(this.id.slot, ActorWord.Halted) !== 0;
  }

  get underPressure(): boolean {
    return (
      this.phase !== Phase.Stopped && this.outbox.site.status.get(this.id.slot, ActorWord.Pressure) !== 0
    );
  }

  /** The supervisor announces it, and watches for its end. */
  reportPressure(): void {
    const { site, post } = this.outbox;
    site.status.set(this.id.slot, ActorWord.Pressure, 1);
    if (!post.send(MAIN, Notice.Pressure, this.id.slot)) site.status.set(this.id.slot, ActorWord.Pressure, 0);
  }

  get state(): ActorState {
    const { phase } = this;
    if (phase !== Phase.Open) return phase === Phase.Stopped ? "stopped" : "stopping";
    if (this.halted) return "halted";
    return this.outbox.site.arena.total((this.address as MailboxAddress).annex.id, Tally.Down) > 0
      ? "restarting"
      : "running";
  }

  stats(): Stats {
    const { site } = this.outbox;
    const { meter, address } = this;
    if (meter.superseded)
      return {
        ...(this.#lastStats ?? { ...readStats(new Meter(site, []), undefined), restarts: 0 }),
        workers: 0,
      };
    const workers = this.phase === Phase.Stopped ? 0 : (address as MailboxAddress).layout.seats.length;
    this.#lastStats = {
      ...readStats(meter, address),
      restarts: site.status.get(this.id.slot, ActorWord.Restarts),
      workers,
    };
    return { ...this.#lastStats };
  }

  /** Whether the actor takes new messages from that sender. Those already waiting go through regardless. */
  admits(owner: Owner | undefined): boolean {
    const { phase } = this;
    if (phase === Phase.Open || this.outbox.dead) return this.outbox.admits(owner);
    const sender = owner ?? this.outbox.current.owner;
    if (phase !== Phase.Stopping || sender === undefined) return false;
    const { status } = this.outbox.site;
    return status.get(sender.id.slot, ActorWord.Family) === status.get(this.id.slot, ActorWord.Family);
  }

  placeOf(message: unknown): Place {
    const { key, lanes } = this.address as MailboxAddress;
    if (key === undefined && lanes === undefined) return ONLY_PLACE;
    const value = key === undefined ? 0 : this.#field(message, key);
    if (!isKey(value)) {
      const problem = `${show(this.name)} is keyed by ${show(key)}, which must be a string, number, bigint or boolean, not ${show(value)}`;
      throw new RingstageError("ERR_INVALID_MESSAGE", problem);
    }
    const lane = lanes && this.#field(message, lanes.by);
    const place =
      message instanceof RawRecord ? this.#rawPlace : { hash: 0, lane: undefined as string | undefined };
    place.hash = hashOf(value);
    place.lane = lanes && (isKey(lane) ? String(lane) : SHARED_LANE);
    return place;
  }

  /** A place that stays as it is after the next send. */
  keepPlace(place: Place): Place {
    return place === this.#rawPlace ? { ...place } : place;
  }

  /** The lane of every message, unless the mailbox has a key or lanes. */
  get onlyLane(): Lane | undefined {
    const { key, lanes } = this.address as MailboxAddress;
    return key === undefined && lanes === undefined ? this.laneAt(ONLY_PLACE) : undefined;
  }

  laneAt(place: Place): Lane {
    this.refresh();
    const { layout, lanes } = this.address as MailboxAddress;
    const partition = layout.partitions.length === 1 ? 0 : partitionOf(place.hash, layout.partitions.length);
    if (place.lane === undefined) return this.#lane(partition, 0);
    this.#table ??= new LaneTable(this.outbox.site, lanes, layout, (part, lane) => this.#lanes[part]?.[lane]);
    return this.#lane(partition, this.#table.laneOf(place.lane, partition));
  }

  /** The lanes that `ready` looks at: every partition's only one, or else those that this thread has used. */
  get current(): Lane[] {
    this.refresh();
    const { layout, lanes } = this.address as MailboxAddress;
    if (lanes === undefined) return layout.partitions.map((_, partition) => this.#lane(partition, 0));
    return this.used.filter((lane) => !lane.retired && lane !== this.#annex);
  }

  /** The way to the supervisor, for delayed messages. */
  get annex(): Lane {
    this.#annex ??= this.#use(
      new Lane(this, { ring: (this.address as MailboxAddress).annex, spill: undefined }, -1, "wait"),
    );
    this.detoured = true;
    return this.#annex;
  }

  closed(): RingstageError {
    const why = this.phase === Phase.Open ? "The system is draining" : `${show(this.name)} is ${this.state}`;
    return new RingstageError("ERR_CLOSED", `${why}, and did not accept the message`);
  }

  countRefusal(): void {
    const { arena, ringCounts } = this.outbox.site;
    const annex = this.address?.annex;
    if (annex !== undefined && arena.isCurrent(annex)) ringCounts.add(annex.id, RingCount.Refused, 1);
  }

  #lane(partition: number, index: number): Lane {
    const known = this.#lanes[partition]?.[index];
    if (known !== undefined) return known;
    const { layout, overflow } = this.address as MailboxAddress;
    this.#lanes[partition] ??= [];
    this.#lanes[partition][index] = this.#use(
      new Lane(this, layout.partitions[partition][index], partition, overflow),
    );
    return this.#lanes[partition][index];
  }

  #use(lane: Lane): Lane {
    this.used.push(lane);
    return lane;
  }

  /** A property that is not the message's own would not be in the worker's copy. */
  #field(message: unknown, name: string): unknown {
    if (message instanceof RawRecord)
      return (this.#struct as Struct).readField(name, message.data, message.at);
    const own = this.address?.schema !== undefined || Object.hasOwn(message ?? 0, name);
    return own ? (message as Record<string, unknown>)?.[name] : undefined;
  }
}
