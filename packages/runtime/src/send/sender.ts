import { type Extension, uncloneable } from "@ringstage/queue/codec";
import { Holdings } from "../buffers/holdings.js";
import { isBufferToken, type Rental, Rented } from "../buffers/rented.js";
import type { Replier } from "../settle/outcomes.js";
import type { Outbox } from "./outbox.js";
import type { Owner } from "./owner.js";
import { ActorRef } from "./ref.js";
import { Sink } from "./sink.js";
import { TopicRef } from "./topic.js";

type Packed = [system: string, slot: number, generation: number, name: string | undefined];

/**
 * On whose behalf a ref sends: a worker, or the application. Each ref that a worker receives is bound
 * to it, which is how a send is known to be an actor's even after an await.
 */
export class Sender implements Replier {
  /** For a message with one receiver, which is the only kind that can take a rented buffer. */
  readonly moving: Extension = {
    pack: (value, hold) => {
      const rental = value instanceof Rented ? Rented.inside(value) : undefined;
      return rental?.pool.handle === this.outbox.site.handle.pool ? rental.pack(hold) : this.pack(value);
    },
    unpack: (data) => this.unpack(data),
  };
  /** By slot, the generation of each actor and topic whose ref a worker has been given. A stop goes by these. */
  known: Map<number, number> | undefined;
  #buffers: Holdings | undefined;

  constructor(
    readonly outbox: Outbox,
    readonly owner: Owner | undefined,
  ) {}

  get buffers(): Holdings {
    this.#buffers ??= new Holdings(this.outbox.renters, this.owner?.id.slot ?? 0);
    return this.#buffers;
  }

  get ownsBuffers(): boolean {
    return this.#buffers !== undefined && Holdings.ownsAny(this.#buffers);
  }

  /** Unpacks as usual, and adds each buffer to `received`. */
  noting(received: Rental[], again: boolean): Extension {
    return { pack: () => undefined, unpack: (data) => this.unpack(data, received, again) };
  }

  pack(value: object): Packed | undefined {
    if (!(value instanceof Sink)) return undefined;
    const { sender, id } = Sink.inside(value);
    if (sender.outbox !== this.outbox)
      throw uncloneable("A ref of another system", "use one system for actors that talk");
    return [
      this.outbox.site.handle.id,
      id.slot,
      id.generation,
      value instanceof ActorRef ? value.name : undefined,
    ];
  }

  unpack(data: unknown, received?: Rental[], again = false): unknown {
    if (isBufferToken(data)) {
      const rental = Holdings.receive(this.buffers, data, again);
      received?.push(rental);
      return rental.face;
    }
    const [system, slot, generation, name] = data as Packed;
    // No actor has generation 0, so a ref that outlived its system is closed.
    const id = system === this.outbox.site.handle.id ? { slot, generation } : { slot: 0, generation: 0 };
    if (this.owner !== undefined && id.generation > (this.known?.get(id.slot) ?? 0))
      this.known = (this.known ?? new Map()).set(id.slot, id.generation);
    return name === undefined ? new TopicRef(this, id) : new ActorRef(this, this.outbox.routeTo(id, name));
  }
}
