import { type Extension, uncloneable } from "#queue";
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
export class Sender implements Extension {
  constructor(
    readonly outbox: Outbox,
    readonly owner: Owner | undefined,
  ) {}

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

  unpack(data: unknown): unknown {
    const [system, slot, generation, name] = data as Packed;
    // No actor has generation 0, so a ref that outlived its system is closed.
    const id = system === this.outbox.site.handle.id ? { slot, generation } : { slot: 0, generation: 0 };
    return name === undefined ? new TopicRef(this, id) : new ActorRef(this, this.outbox.routeTo(id, name));
  }
}
