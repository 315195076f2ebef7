import { parse } from "node:path";
import { fileURLToPath } from "node:url";
import { invalidOption, show } from "@ringstage/base";
import { destroyRing, openRing, type Quota, type RingId, Tail } from "@ringstage/queue/ring";
import type { Id } from "../api/control.js";
import type { ActorSettings } from "../api/settings.js";
import type { Layout, MailboxAddress, TopicAddress } from "../mailbox/address.js";
import { laneWeights } from "../mailbox/lane-names.js";
import type { Site } from "../mailbox/site.js";
import { ActorWord, Phase, RingFact } from "../mailbox/status.js";
import { filled, moved } from "../mailbox/tally.js";
import { outOfMemory } from "../settle/errors.js";
import type { Supervised } from "./actor.js";
import { Numbers } from "./numbers.js";

/** The side rings only carry messages as far as the supervisor. */
const ANNEX: Quota = { messages: 65_536, bytes: 16 * 1024 * 1024 };
const SPILL: Quota = { messages: 262_144, bytes: 8 * 1024 * 1024 };

type OpenRing = (quota: Quota, partition: number) => RingId;

/** The running actors, and the slots and rings that they have in shared memory. */
export class Registry {
  /** By name, oldest first. */
  readonly actors = new Map<string, Supervised>();
  readonly #bySlot = new Map<number, Supervised>();
  readonly #site: Site;
  readonly #slots: Numbers;
  readonly #rings: Numbers;
  #generation = 0;

  constructor(site: Site) {
    const { rings, seats } = site.arena.shape;
    this.#site = site;
    this.#slots = new Numbers(1, rings);
    this.#rings = new Numbers(seats, rings);
    site.status.setPhase({ slot: 0, generation: 0 }, Phase.Stopped);
  }

  find(id: Id): Supervised | undefined {
    const actor = this.#bySlot.get(id.slot);
    return actor?.id.generation === id.generation ? actor : undefined;
  }

  inSlot(slot: number): Supervised | undefined {
    return this.#bySlot.get(slot);
  }

  ownerOf(ring: number): Supervised | undefined {
    const actor = this.#bySlot.get(this.#site.status.fact(ring, RingFact.Owner));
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

  post(id: Id, address: MailboxAddress | TopicAddress): void {
    if (!this.#site.bulletin.post(id.slot, this.#site.notes.encode(address))) throw outOfMemory();
  }

  freeId(id: Id): void {
    this.#site.bulletin.post(id.slot, undefined);
    this.#slots.give(id.slot);
  }

  /** Makes a mailbox that any thread can look up and send to. */
  open(name: string, settings: ActorSettings, seats: number[]): { id: Id; address: MailboxAddress } {
    const { key, schema, mailbox, concurrency, lanes } = settings;
    const { status } = this.#site;
    const id = this.newId();
    let address: MailboxAddress;
    try {
      address = this.#opening(id, (openRing) => {
        const [annex, layout] = [openRing(ANNEX, -1), layOut(settings, seats, openRing)];
        const { generation } = id;
        const opened = {
          generation,
          name,
          key,
          schema,
          overflow: mailbox.overflow,
          highWatermark: mailbox.highWatermark,
          concurrency,
          lanes,
          annex,
          layout,
          previous: undefined,
          past: undefined,
        };
        this.post(id, opened);
        return opened;
      });
    } catch (error) {
      this.freeId(id);
      throw error;
    }
    for (const word of [ActorWord.Halted, ActorWord.Family, ActorWord.Restarts, ActorWord.Pressure])
      status.set(id.slot, word, 0);
    status.setPhase(id, Phase.Open);
    return { id, address };
  }

  openLayout(id: Id, settings: ActorSettings, seats: number[]): Layout {
    return this.#opening(id, (openRing) => layOut(settings, seats, openRing));
  }

  readdress(actor: Supervised, change: Partial<MailboxAddress>): void {
    const address = { ...actor.address, ...change };
    this.post(actor.id, address);
    actor.address = address;
  }

  add(actor: Supervised): void {
    this.actors.set(actor.name, actor);
    this.#bySlot.set(actor.id.slot, actor);
  }

  /** Refuses every later send, and wakes those that wait so that they find out. */
  close(rings: readonly RingId[]): void {
    for (const ring of rings) new Tail(this.#site.arena, ring).close();
    this.wake(rings);
  }

  wake(rings: readonly RingId[]): void {
    for (const { id } of rings)
      for (const signal of [filled, moved]) this.#site.switchboard.raise(signal(id));
  }

  /** Its rings are closed and empty. */
  remove(actor: Supervised): void {
    this.#site.status.setPhase(actor.id, Phase.Stopped);
    this.actors.delete(actor.name);
    this.#bySlot.delete(actor.id.slot);
    actor.closeCustodians(actor.rings);
    this.freeRings(actor.rings);
    this.freeId(actor.id);
  }

  freeRings(rings: readonly RingId[]): void {
    this.wake(rings);
    for (const ring of rings) {
      destroyRing(this.#site.arena, ring);
      this.#site.timings.clear(ring.id);
      this.#rings.give(ring.id);
    }
  }

  /** If `build` throws, the rings that it had opened are freed. */
  #opening<T>(owner: Id, build: (openRing: OpenRing) => T): T {
    const opened: RingId[] = [];
    try {
      return build((quota, partition) => {
        const number = this.#rings.take();
        const ring = openRing(this.#site.arena, number, quota);
        if (ring === undefined) {
          this.#rings.give(number);
          throw outOfMemory();
        }
        this.#site.status.assign(ring, owner.slot, partition);
        this.#site.ringCounts.clear(ring.id);
        opened.push(ring);
        return ring;
      });
    } catch (error) {
      this.close(opened);
      this.freeRings(opened);
      throw error;
    }
  }
}

function layOut({ key, lanes, mailbox }: ActorSettings, seats: number[], openRing: OpenRing): Layout {
  const partitions = (key === undefined ? [0] : seats).map((_, partition) =>
    laneWeights(lanes).map(() => ({
      ring: openRing(mailbox, partition),
      spill: mailbox.overflow === "spill" ? openRing(SPILL, partition) : undefined,
    })),
  );
  return { seats, partitions };
}
