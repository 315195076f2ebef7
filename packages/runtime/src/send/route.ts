import { type Format, RingstageError, show } from "#queue";
import type { Id } from "../contract/control.js";
import type { Overflow } from "../contract/options.js";
import type { ActorState, Stats } from "../contract/ref.js";
import type { MailboxAddress } from "../mailbox/address.js";
import { Meter } from "../mailbox/meter.js";
import { ActorWord, Phase } from "../mailbox/status.js";
import { Tally } from "../mailbox/tally.js";
import { isKey, partitionOf } from "../policy/partition.js";
import { Lane } from "./lane.js";
import type { Outbox } from "./outbox.js";
import type { Owner } from "./owner.js";

/** The way from this thread to one actor. All of the thread's refs to that actor share it. */
export class Route {
  /** Undefined if the actor had stopped before this thread first heard of it. */
  readonly address: MailboxAddress | undefined;
  readonly name: string;
  readonly format: Format;
  readonly overflow: Overflow;
  readonly #key: string | undefined;
  #lanes: Lane[] | undefined;
  #meter: Meter | undefined;

  constructor(
    readonly outbox: Outbox,
    readonly id: Id,
    name: string | undefined,
  ) {
    this.address = outbox.site.lookUp<MailboxAddress>(id);
    this.name = name ?? this.address?.name ?? "a stopped actor";
    this.format = outbox.site.formatFor(this.address?.schema);
    this.overflow = this.address?.overflow ?? "wait";
    this.#key = this.address?.key;
  }

  get found(): boolean {
    return this.address !== undefined;
  }

  get lanes(): Lane[] {
    this.#lanes ??= (this.address?.rings ?? []).map((ring, partition) => new Lane(this, ring, partition));
    return this.#lanes;
  }

  get meter(): Meter {
    this.#meter ??= new Meter(this.outbox.site, this.id, this.address?.rings ?? []);
    return this.#meter;
  }

  get phase(): Phase {
    return this.outbox.site.status.phase(this.id);
  }

  get halted(): boolean {
    return this.outbox.site.status.get(this.id.slot, ActorWord.Halted) !== 0;
  }

  get state(): ActorState {
    const { phase } = this;
    if (phase !== Phase.Open) return phase === Phase.Stopped ? "stopped" : "stopping";
    if (this.halted) return "halted";
    return this.outbox.site.status.get(this.id.slot, ActorWord.Down) > 0 ? "restarting" : "running";
  }

  stats(): Stats {
    return this.meter.stats(this.phase === Phase.Stopped ? 0 : (this.address?.seats.length ?? 0));
  }

  /** Whether the actor takes new messages from that sender. Those already waiting go through regardless. */
  admits(owner: Owner | undefined): boolean {
    const { phase } = this;
    if (phase === Phase.Open) return this.outbox.admits(owner);
    const sender = owner ?? this.outbox.current.owner;
    if (phase !== Phase.Stopping || sender === undefined) return false;
    const { status } = this.outbox.site;
    return status.get(sender.id.slot, ActorWord.Family) === status.get(this.id.slot, ActorWord.Family);
  }

  laneFor(message: unknown): Lane {
    const { lanes } = this;
    if (this.#key === undefined) return lanes[0];
    // A property that is not the message's own would not be in the worker's copy.
    const own =
      this.address?.schema !== undefined ||
      Object.prototype.propertyIsEnumerable.call(message ?? 0, this.#key);
    const key = own ? (message as Record<string, unknown>)?.[this.#key] : undefined;
    if (isKey(key)) return lanes[partitionOf(key, lanes.length)];
    throw new RingstageError(
      "ERR_INVALID_MESSAGE",
      `${show(this.name)} is keyed by ${show(this.#key)}, which must be a string, number, bigint or boolean, not ${show(key)}`,
    );
  }

  closed(): RingstageError {
    const why = this.phase === Phase.Open ? "The system is draining" : `${show(this.name)} is ${this.state}`;
    return new RingstageError("ERR_CLOSED", `${why}, and did not accept the message`);
  }

  countRefusal(): void {
    const ring = this.address?.rings[0];
    if (ring !== undefined && !this.meter.superseded) this.outbox.site.arena.add(ring.id, Tally.Refused, 1);
  }
}
