import type { Format } from "@ringstage/queue/codec";
import { type Arena, Copy, reserve, Size, WordSlice, wordsIn } from "@ringstage/queue/memory";
import type { Id } from "#api";
import type { MailboxAddress, TopicAddress } from "./address.js";

const enum Slot {
  Version = 0,
  /** The page of the entry, or 0. An entry is | length | unused | payload |. */
  Page = 1,
  Length = 2,
}

export function createAddressTable(slots: number): SharedArrayBuffer {
  return reserve(slots * Slot.Length * 4);
}

/** The address of each actor and topic, by slot. The supervisor writes and any thread reads, and neither ever waits. */
export class AddressTable {
  readonly #slots: Int32Array;

  constructor(
    buffer: SharedArrayBuffer,
    private readonly arena: Arena,
    readonly metadata: Format,
  ) {
    this.#slots = wordsIn(buffer);
  }

  /** Changes with each write. This is a plain read: a thread that must see a write is signalled after it. */
  version(slot: number): number {
    return this.#slots[slot * Slot.Length + Slot.Version];
  }

  /** The version, read so that a later `read` gives the address of that version or a newer one. */
  versionBeforeRead(slot: number): number {
    return Atomics.load(this.#slots, slot * Slot.Length + Slot.Version);
  }

  /** Replaces or removes a slot's address. False if shared memory is spent. */
  write(slot: number, address: MailboxAddress | TopicAddress | undefined): boolean {
    const { chunks, words, view } = this.arena;
    const payload = address && this.metadata.encode(address);
    let page = 0;
    if (payload !== undefined) {
      page = chunks.allocate(((payload.length + 1) >> Size.PageShift) + 1);
      if (page === 0) return false;
      words[page << Size.PageShift] = payload.length;
      payload.copyTo(view, (page << Size.PageShift) + 2);
    }
    const old = Atomics.exchange(this.#slots, slot * Slot.Length + Slot.Page, page);
    // The version moves before the old entry is freed, so a reader that copied reused memory finds out.
    Atomics.add(this.#slots, slot * Slot.Length + Slot.Version, 1);
    if (old !== 0) chunks.free(old);
    return true;
  }

  /** Undefined once the actor has stopped, or the topic has closed. */
  lookUp<T extends MailboxAddress | TopicAddress = MailboxAddress>(id: Id): T | undefined {
    const address = this.read<T>(id.slot);
    return address?.generation === id.generation ? address : undefined;
  }

  /** Whatever is in the slot now. */
  read<T = MailboxAddress>(slot: number): T | undefined {
    const { words } = this.arena;
    // Adding 0 is a write, which the copy's plain reads cannot be moved past. On ARM64 they can pass a load.
    const version = (): number => Atomics.add(this.#slots, slot * Slot.Length + Slot.Version, 0);
    for (;;) {
      const before = version();
      const entry = Atomics.load(this.#slots, slot * Slot.Length + Slot.Page) << Size.PageShift;
      if (entry === 0) return undefined;
      const length = Atomics.load(words, entry);
      if (version() !== before) continue;
      const copy = new Copy(new WordSlice(words, entry + 2, length));
      if (version() === before) return this.metadata.decode(copy.view, copy.start) as T;
    }
  }
}
