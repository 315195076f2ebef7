import { RingFact, type RingId, type Status } from "#mailbox";

/**
 * Which hash has each spare lane. Senders give the lanes out among themselves, with one CAS each, and count each change.
 * This is one thread's copy, which it reads again only when the count shows another thread's change.
 */
export class SpareLanes {
  readonly #hashes: Int32Array;
  readonly #byHash = new Map<number, number>();
  #changes = 0;
  /** No lane before this one is unused, but for one that was given back. */
  #unused: number;

  /** `rings` are the first partition's lanes, of which the spare ones follow `shared`. */
  constructor(
    readonly status: Status,
    readonly rings: readonly RingId[],
    readonly shared: number,
  ) {
    this.#hashes = new Int32Array(rings.length);
    this.#unused = shared + 1;
  }

  find(hash: number): number | undefined {
    this.#refresh();
    return this.#byHash.get(hash);
  }

  /** What the lane had at the last `find`. An even number if it was unused. */
  hashAt(lane: number): number {
    return this.#hashes[lane] || this.rings[lane].generation << 1;
  }

  /** A lane that was unused at the last `find`. */
  get unused(): number | undefined {
    while (this.#unused < this.rings.length && this.#hashes[this.#unused] !== 0) this.#unused++;
    return this.#unused < this.rings.length ? this.#unused : undefined;
  }

  /** False if the lane has been reassigned since the last `find`, or another thread has just given the hash a lane too. */
  take(lane: number, hash: number): boolean {
    if (!this.#reassign(lane, this.hashAt(lane), hash)) return false;
    // Of two threads that each gave the hash a lane, the one that counts second sees the other's.
    if (!this.#refresh() || this.#hashes.indexOf(hash) === this.#hashes.lastIndexOf(hash)) return true;
    this.#reassign(lane, hash, this.rings[lane].generation << 1);
    return false;
  }

  #reassign(lane: number, from: number, to: number): boolean {
    const { id } = this.rings[lane];
    const done = this.status.reassign(id, from, to);
    // A thread may have died between its CAS and its count, so a CAS that fails must correct our copy.
    this.#update(lane, done ? to : this.status.fact(id, RingFact.NameHash));
    if (done && this.status.countReassignment(this.rings[this.shared].id) === this.#changes)
      this.#changes = (this.#changes + 1) | 0;
    return done;
  }

  /** True if another thread had made a change. */
  #refresh(): boolean {
    const changes = this.status.fact(this.rings[this.shared].id, RingFact.Reassignments);
    if (changes === this.#changes) return false;
    this.#changes = changes;
    for (let lane = this.shared + 1; lane < this.rings.length; lane++)
      this.#update(lane, this.status.nameHash(this.rings[lane].id));
    return true;
  }

  #update(lane: number, word: number): void {
    const before = this.#hashes[lane];
    const hash = (word & 1) === 1 ? word : 0;
    if (hash === before) return;
    this.#hashes[lane] = hash;
    if (this.#byHash.get(before) === lane) this.#byHash.delete(before);
    if (hash !== 0) this.#byHash.set(hash, lane);
    // It was given back because its hash has another lane.
    else if (this.#hashes.includes(before)) this.#byHash.set(before, this.#hashes.indexOf(before));
  }
}
