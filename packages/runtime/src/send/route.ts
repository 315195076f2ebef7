import { RingstageError, show } from "@ringstage/base";
import { type Extension, type Format, RawRecord, type Struct, structOf } from "@ringstage/queue/codec";
import { Copy, Pair, type Payload } from "@ringstage/queue/memory";
import type { Id } from "#api";
import type { Extras, MailboxAddress, MailboxDeps, RingId, Shared } from "#mailbox";
import { ActorWord, Mailbox, SHARED_LANE } from "#mailbox";
import { hashOf, isKey, Phase, partitionOf } from "#policy";
import type { Callers, WorkerActivity } from "./caller.js";
import { LaneTable } from "./lane-table.js";
import { type LaneDeps, LaneWriter } from "./lane-writer.js";

/** All that a message's lane depends on. It stays valid through a `scale`, which replaces the lanes. */
export interface RoutingKey {
  readonly hash: number;
  readonly lane: string | undefined;
}

const NO_ROUTING_KEY: RoutingKey = { hash: 0, lane: undefined };

export interface RouteDeps extends MailboxDeps, LaneDeps, Shared<"formatFor" | "metadata"> {
  readonly callers: Callers;
  readonly waiting: { follow(route: Route): void };
}

/** Chooses the lane for each message from this thread to one actor. All of the thread's refs to the actor share it. */
export class Route extends Mailbox {
  readonly format: Format;
  /** The lanes that this thread has used, with those from before a `scale` for as long as a flush needs them. */
  used: LaneWriter[] = [];
  /** This thread's asks to the actor that have no answer yet. */
  unanswered = 0;
  /** Reused by raw records, which run no getter that could send another message meanwhile. */
  readonly #rawKey = { ...NO_ROUTING_KEY };
  readonly #struct: Struct | undefined;
  readonly #deps: RouteDeps;
  #lanes: (LaneWriter | undefined)[][] = [];
  #delayRing: LaneWriter | undefined;
  #table: LaneTable | undefined;

  constructor(deps: RouteDeps, id: Id, name: string | undefined) {
    super(deps, id, name);
    this.#deps = deps;
    this.format = deps.formatFor(this.address?.schema);
    this.#struct = structOf(this.address?.schema);
  }

  /** The sends that are waiting move to their new lanes, in order, ahead of any new send. */
  protected ringsReplaced(): void {
    for (const lane of this.used) lane.replaced = lane !== this.#delayRing;
    this.used = this.used.filter((lane) => !lane.replaced || !lane.isSettledUpTo(lane.checkpoint()));
    this.#lanes = [];
    this.#table = undefined;
    this.#deps.waiting.follow(this);
  }

  /** Adds the sender's trace context, if there is one, to any other extras. The payload is valid until the next encode. */
  encode(message: unknown, extension?: Extension, extras?: Extras): Payload {
    const payload = this.format.encode(message, extension);
    const trace = this.#deps.tracer?.capture();
    if (trace === undefined && extras === undefined) return payload;
    // A copy, since making room for the message may drop an ask, whose error goes through the same encoder.
    return new Pair(payload, new Copy(this.#deps.metadata.encode({ ...extras, trace })));
  }

  /** Whether any call on this thread is waiting for the actor. */
  get isAwaited(): boolean {
    return this.unanswered > 0 || this.used.some(({ senders, watchers }) => senders.size + watchers.size > 0);
  }

  /** Whether the actor takes new messages from that sender. Sends that are already waiting go through regardless. */
  admits(worker: WorkerActivity | undefined): boolean {
    const { callers, status } = this.#deps;
    const { phase } = this;
    if (phase === Phase.Open || callers.dead) return callers.admits(worker);
    const sender = worker ?? callers.current;
    if (phase !== Phase.Stopping || sender === undefined) return false;
    return status.get(sender.id.slot, ActorWord.Family) === status.get(this.id.slot, ActorWord.Family);
  }

  routingKeyOf(message: unknown): RoutingKey {
    const { key, lanes } = this.address as MailboxAddress;
    if (key === undefined && lanes === undefined) return NO_ROUTING_KEY;
    const value = key === undefined ? 0 : this.#field(message, key);
    if (!isKey(value)) {
      const problem = `${show(this.name)} is keyed by ${show(key)}, which must be a string, number, bigint or boolean, not ${show(value)}`;
      throw new RingstageError("ERR_INVALID_MESSAGE", problem);
    }
    const lane = lanes && this.#field(message, lanes.by);
    const routingKey =
      message instanceof RawRecord ? this.#rawKey : { hash: 0, lane: undefined as string | undefined };
    routingKey.hash = hashOf(value);
    routingKey.lane = lanes && (isKey(lane) ? String(lane) : SHARED_LANE);
    return routingKey;
  }

  /** A routing key that the next send will not overwrite. */
  keepRoutingKey(routingKey: RoutingKey): RoutingKey {
    return routingKey === this.#rawKey ? { ...routingKey } : routingKey;
  }

  /** The lane of every message, unless the mailbox has a key or lanes. */
  get onlyLane(): LaneWriter | undefined {
    const { key, lanes } = this.address as MailboxAddress;
    return key === undefined && lanes === undefined ? this.laneAt(NO_ROUTING_KEY) : undefined;
  }

  laneAt(routingKey: RoutingKey): LaneWriter {
    this.refresh();
    const { layout, lanes } = this.address as MailboxAddress;
    const partition =
      layout.partitions.length === 1 ? 0 : partitionOf(routingKey.hash, layout.partitions.length);
    if (routingKey.lane === undefined) return this.#lane(partition, 0);
    this.#table ??= new LaneTable(this.#deps, lanes, layout, (row, lane) => this.#lanes[row]?.[lane]);
    return this.#lane(partition, this.#table.laneOf(routingKey.lane, partition));
  }

  /** The lanes that `ready` checks: one for each partition or, with `lanes`, those that this thread has used. */
  get current(): LaneWriter[] {
    this.refresh();
    const { layout, lanes } = this.address as MailboxAddress;
    if (lanes === undefined) return layout.partitions.map((_, partition) => this.#lane(partition, 0));
    return this.used.filter((lane) => !lane.replaced && lane !== this.#delayRing);
  }

  /** The writer for the delay ring, through which delayed messages reach the supervisor. */
  get delayRing(): LaneWriter {
    this.#delayRing ??= this.#use(this.writerFor((this.address as MailboxAddress).delayRing, -1));
    this.usedSupervisor = true;
    return this.#delayRing;
  }

  /** A new writer for one ring, to which no overflow policy applies. */
  writerFor(ring: RingId, partition: number): LaneWriter {
    return new LaneWriter(this.#deps, this, { ring, spill: undefined }, partition, "wait");
  }

  #lane(partition: number, index: number): LaneWriter {
    const known = this.#lanes[partition]?.[index];
    if (known !== undefined) return known;
    const { layout, overflow } = this.address as MailboxAddress;
    this.#lanes[partition] ??= [];
    this.#lanes[partition][index] = this.#use(
      new LaneWriter(this.#deps, this, layout.partitions[partition][index], partition, overflow),
    );
    return this.#lanes[partition][index];
  }

  #use(lane: LaneWriter): LaneWriter {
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
