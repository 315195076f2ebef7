import { type Extension, uncloneable } from "@ringstage/queue/codec";
import type { Id } from "#api";
import { isBufferToken, OwnedBuffers, type OwnedBuffersDeps, type Rental, Rented } from "#buffers";
import type { Caller, WorkerActivity } from "./caller.js";
import { ActorRef, type RefDeps } from "./ref.js";
import { Sink } from "./sink.js";
import { type TopicDeps, TopicRef } from "./topic.js";

type Packed = [system: string, slot: number, generation: number, name: string | undefined];

export type SenderDeps = RefDeps & TopicDeps & OwnedBuffersDeps;

/**
 * A worker, or the application, as a sender. Each ref that a worker receives is bound to the worker's Sender, which is
 * how a send is known to be an actor's even after an await.
 */
export class Sender implements Caller {
  readonly withBuffers: Extension = {
    pack: (value, transferList) => {
      const rental = value instanceof Rented ? Rented.inside(value) : undefined;
      return rental?.pool.handle === this.deps.pool.handle ? rental.pack(transferList) : this.pack(value);
    },
    unpack: (data) => this.unpack(data),
  };
  /** By slot, the generation of each actor and topic whose ref a worker has been given. They decide the order of stops. */
  known: Map<number, number> | undefined;
  #buffers: OwnedBuffers | undefined;

  constructor(
    readonly deps: SenderDeps,
    readonly worker: WorkerActivity | undefined,
  ) {}

  get buffers(): OwnedBuffers {
    this.#buffers ??= new OwnedBuffers(this.deps, this.worker?.id.slot ?? 0);
    return this.#buffers;
  }

  get ownsBuffers(): boolean {
    return this.#buffers !== undefined && OwnedBuffers.ownsAny(this.#buffers);
  }

  /** Unpacks as usual, and adds each buffer to `received`. */
  collecting(received: Rental[], again: boolean): Extension {
    return { pack: () => undefined, unpack: (data) => this.unpack(data, received, again) };
  }

  pack(value: object): Packed | undefined {
    if (!(value instanceof Sink)) return undefined;
    const id = Sink.idIn(this.deps.routes, value);
    if (id === undefined) throw uncloneable("A ref of another system", "use one system for actors that talk");
    return [this.deps.systemId, id.slot, id.generation, value instanceof ActorRef ? value.name : undefined];
  }

  unpack(data: unknown, received?: Rental[], again = false): unknown {
    if (isBufferToken(data)) {
      const rental = OwnedBuffers.receive(this.buffers, data, again);
      received?.push(rental);
      return rental.buffer;
    }
    const [system, slot, generation, name] = data as Packed;
    // No actor has generation 0, so a ref that outlived its system is closed.
    const id = system === this.deps.systemId ? { slot, generation } : { slot: 0, generation: 0 };
    if (this.worker !== undefined && id.generation > (this.known?.get(id.slot) ?? 0))
      this.known = (this.known ?? new Map()).set(id.slot, id.generation);
    return name === undefined ? this.topic(id) : this.ref(id, name);
  }

  ref(id: Id, name: string): ActorRef {
    return new ActorRef(this.deps, this, this.deps.routes.to(id, name));
  }

  topic(id: Id): TopicRef {
    return new TopicRef(this.deps, this, id);
  }
}
