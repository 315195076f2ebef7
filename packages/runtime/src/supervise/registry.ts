import { parse } from "node:path";
import { fileURLToPath } from "node:url";
import { invalidOption, show } from "@ringstage/base";
import { type ActorSettings, type Id, outOfMemory } from "#api";
import type { MailboxAddress, MailboxLayout, Quota, RingId, Shared, TopicAddress } from "#mailbox";
import { ActorWord, laneWeights, RingFact } from "#mailbox";
import { Health, Phase } from "#policy";
import type { ActorCell } from "./actor-cell.js";
import { IdAllocator } from "./id-allocator.js";

/** Delay rings and spill rings only carry messages as far as the supervisor. */
const DELAY_RING: Quota = { messages: 65_536, bytes: 16 * 1024 * 1024 };
const SPILL: Quota = { messages: 262_144, bytes: 8 * 1024 * 1024 };

type Deps = Shared<"status" | "rings" | "addresses" | "inboxes">;
type OpenRing = (quota: Quota, partition: number) => RingId;

/** The running actors, and the slots and rings that they have in shared memory. */
export class Registry {
  /** By name, oldest first. */
  readonly actors = new Map<string, ActorCell>();
  readonly #bySlot = new Map<number, ActorCell>();

  readonly #slots: IdAllocator;
  readonly #rings: IdAllocator;
  #generation = 0;

  constructor(readonly deps: Deps) {
    this.#slots = new IdAllocator(1, deps.rings.limit);
    this.#rings = new IdAllocator(deps.inboxes.length, deps.rings.limit);
    // A ref from another system is given this id.
    deps.status.setLife({ slot: 0, generation: 0 }, { phase: Phase.Stopped, health: Health.Healthy });
  }

  get halted(): ActorCell[] {
    return [...this.actors.values()].filter(({ health }) => health !== Health.Healthy);
  }

  find(id: Id): ActorCell | undefined {
    const actor = this.#bySlot.get(id.slot);
    return actor?.id.generation === id.generation ? actor : undefined;
  }

  inSlot(slot: number): ActorCell | undefined {
    return this.#bySlot.get(slot);
  }

  actorOf(ring: number): ActorCell | undefined {
    const actor = this.#bySlot.get(this.deps.status.fact(ring, RingFact.Actor));
    return actor?.rings.some(({ id }) => id === ring) ? actor : undefined;
  }

  nameFor({ name, url }: ActorSettings): string {
    if (name !== undefined) {
      if (this.actors.has(name))
        throw invalidOption(`An actor named ${show(name)} is running; stop it, or choose another name`);
      return name;
    }
    const base = parse(fileURLToPath(url)).name;
    let generated = base;
    for (let n = this.#generation + 1; this.actors.has(generated); n++) generated = `${base}-${n}`;
    return generated;
  }

  newId(): Id {
    return { slot: this.#slots.take(), generation: ++this.#generation };
  }

  setAddress(id: Id, address: MailboxAddress | TopicAddress): void {
    if (!this.deps.addresses.write(id.slot, address)) throw outOfMemory();
  }

  freeId(id: Id): void {
    this.deps.addresses.write(id.slot, undefined);
    this.#slots.give(id.slot);
  }

  /** Makes a mailbox that any thread can look up and send to. */
  open(name: string, settings: ActorSettings, threadSlots: number[]): { id: Id; address: MailboxAddress } {
    const { key, schema, mailbox, concurrency, lanes } = settings;
    const { status } = this.deps;
    const id = this.newId();
    let address: MailboxAddress;
    try {
      address = this.#opening(id, (openRing) => {
        const [delayRing, layout] = [openRing(DELAY_RING, -1), layOut(settings, threadSlots, openRing)];
        const { overflow, highWatermark } = mailbox;
        const options = { name, key, schema, overflow, highWatermark, concurrency, lanes };
        const opened = { generation: id.generation, ...options, delayRing, layout };
        this.setAddress(id, opened);
        return opened;
      });
    } catch (error) {
      this.freeId(id);
      throw error;
    }
    for (const word of [ActorWord.Family, ActorWord.Restarts, ActorWord.Pressure])
      status.set(id.slot, word, 0);
    status.setLife(id, { phase: Phase.Open, health: Health.Healthy });
    return { id, address };
  }

  openLayout(id: Id, settings: ActorSettings, threadSlots: number[]): MailboxLayout {
    return this.#opening(id, (openRing) => layOut(settings, threadSlots, openRing));
  }

  readdress(actor: ActorCell, change: Partial<MailboxAddress>): void {
    const address = { ...actor.address, ...change };
    this.setAddress(actor.id, address);
    actor.address = address;
  }

  add(actor: ActorCell): void {
    this.actors.set(actor.name, actor);
    this.#bySlot.set(actor.id.slot, actor);
  }

  /** Its rings must be closed and empty. */
  remove(actor: ActorCell): void {
    actor.apply("remove");
    this.actors.delete(actor.name);
    this.#bySlot.delete(actor.id.slot);
    actor.closeForwarders(actor.rings);
    this.freeRings(actor.rings);
    this.freeId(actor.id);
  }

  freeRings(rings: readonly RingId[]): void {
    this.deps.rings.destroy(rings);
    for (const { id } of rings) this.#rings.give(id);
  }

  /** If `build` throws, the rings that it had opened are freed. */
  #opening<T>(actor: Id, build: (openRing: OpenRing) => T): T {
    const opened: RingId[] = [];
    try {
      return build((quota, partition) => {
        const number = this.#rings.take();
        const ring = this.deps.rings.open(number, quota, actor.slot, partition);
        if (ring === undefined) {
          this.#rings.give(number);
          throw outOfMemory();
        }

        opened.push(ring);
        return ring;
      });
    } catch (error) {
      this.deps.rings.close(opened);
      this.freeRings(opened);
      throw error;
    }
  }
}

function layOut(settings: ActorSettings, threadSlots: number[], openRing: OpenRing): MailboxLayout {
  const { key, lanes, mailbox } = settings;
  const partitions = (key === undefined ? [0] : threadSlots).map((_, partition) =>
    laneWeights(lanes).map(() => ({
      ring: openRing(mailbox, partition),
      spill: mailbox.overflow === "spill" ? openRing(SPILL, partition) : undefined,
    })),
  );
  return { threadSlots, partitions };
}
