import type { RingId } from "#queue";
import type { ActorSettings } from "../contract/settings.js";
import { hashOf } from "../policy/partition.js";
import type { Layout } from "./address.js";
import type { Status } from "./status.js";

/** The lane of messages that have no value to go by, and of all values once the spare lanes are taken. */
export const SHARED_LANE = "*";

/** A mailbox's lanes in order: those listed, the shared one, and the spare ones. */
export function laneWeights(lanes: ActorSettings["lanes"]): number[] {
  if (lanes === undefined) return [1];
  return [...lanes.weights.values(), ...new Array<number>(1 + lanes.max).fill(lanes.otherWeight)];
}

/** Which lane a value has. Senders give out the spare lanes among themselves, in order, with one CAS each. */
export class LaneNames {
  readonly #status: Status;
  readonly #fixed: string[];
  readonly #byName: Map<string, number>;
  readonly #byHash = new Map<number, number>();
  readonly #rings: RingId[];

  constructor(status: Status, lanes: ActorSettings["lanes"], layout: Layout) {
    this.#status = status;
    this.#fixed = lanes === undefined ? ["default"] : [...lanes.weights.keys(), SHARED_LANE];
    this.#byName = new Map(this.#fixed.map((name, lane) => [name, lane]));
    this.#rings = layout.partitions[0].map(({ ring }) => ring);
  }

  laneOf(name: string): number {
    return this.#byName.get(name) ?? this.#assign(name);
  }

  /** Undefined for a spare lane that no value has yet. */
  nameOf(lane: number): string | undefined {
    return this.#fixed[lane] ?? this.#status.nameOf(this.#rings[lane].id);
  }

  #assign(name: string): number {
    const hash = hashOf(name) | 1;
    for (let lane = this.#fixed.length + this.#byHash.size; !this.#byHash.has(hash); lane++) {
      if (lane === this.#rings.length) return this.#fixed.length - 1;
      const holder = this.#status.claimName(this.#rings[lane], hash);
      // The ring has gone to another actor, and the send is about to find ours closed.
      if (holder === undefined) return this.#fixed.length - 1;
      this.#byHash.set(holder, lane);
    }
    const lane = this.#byHash.get(hash) as number;
    // Everyone who uses the lane writes its name, since the thread that claimed it may have died first.
    this.#status.setName(this.#rings[lane].id, name, hash);
    this.#byName.set(name, lane);
    return lane;
  }
}
