import { type Arena, Copy, type Payload, reserve, Size, Stretch, wordsIn } from "@ringstage/queue/memory";

const enum Slot {
  Version = 0,
  /** The page of the entry, or 0. An entry is | length | unused | payload |. */
  Page = 1,
  Length = 2,
}

export function createBulletin(slots: number): SharedArrayBuffer {
  return reserve(slots * Slot.Length * 4);
}

/** Payloads that the arena's maker posts and any thread reads. Neither ever waits for the other. */
export class Bulletin {
  readonly #slots: Int32Array;
  readonly #arena: Arena;

  constructor(buffer: SharedArrayBuffer, arena: Arena) {
    this.#slots = wordsIn(buffer);
    this.#arena = arena;
  }

  /** Changes with each post. A plain read: whoever must see a post is told of it after it is made. */
  version(slot: number): number {
    return this.#slots[slot * Slot.Length + Slot.Version];
  }

  /** The version, read so that a later `read` gives that post or a newer one. */
  versionBeforeRead(slot: number): number {
    return Atomics.load(this.#slots, slot * Slot.Length + Slot.Version);
  }

  /** Replaces or removes a slot's payload. False if memory is spent. */
  post(slot: number, payload: Payload | undefined): boolean {
    const { chunks, words, view } = this.#arena;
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

  read(slot: number): Copy | undefined {
    const { words } = this.#arena;
    // Adding 0 is a write, which the copy's plain reads cannot be moved past. On ARM64 they can pass a load.
    const version = (): number => Atomics.add(this.#slots, slot * Slot.Length + Slot.Version, 0);
    for (;;) {
      const before = version();
      const entry = Atomics.load(this.#slots, slot * Slot.Length + Slot.Page) << Size.PageShift;
      if (entry === 0) return undefined;
      const length = Atomics.load(words, entry);
      if (version() !== before) continue;
      const copy = new Copy(new Stretch(words, entry + 2, length));
      if (version() === before) return copy;
    }
  }
}
