const SCANNED = 32;

/** Numbers the objects of one message in the order that they are met, to keep cycles and sharing. */
export class Seen {
  count = 0;
  /** Most messages have a few objects, and scanning those beats hashing them. */
  readonly #first: (object | undefined)[] = Array.from({ length: SCANNED }, () => undefined);
  /** Every object, once there are more than those. */
  #all: { readonly list: object[]; readonly numbers: Map<object, number> } | undefined;

  /** The object's number if it was met before. If not, it gets the next number, and -1 is returned. */
  meet(value: object): number {
    const first = this.#first;
    const scanned = Math.min(this.count, SCANNED);
    if (this.#all === undefined) {
      for (let i = 0; i < scanned; i++) if (first[i] === value) return i;
      if (scanned < SCANNED) {
        first[this.count++] = value;
        return -1;
      }
      const list = [...first] as object[];
      this.#all = { list, numbers: new Map(list.map((object, i) => [object, i])) };
    }
    const { list, numbers } = this.#all;
    const number = numbers.get(value);
    if (number !== undefined) return number;
    list.push(value);
    numbers.set(value, this.count++);
    return -1;
  }

  /** Forgets every object from that number on. */
  truncate(count: number): void {
    for (let i = Math.min(this.count, SCANNED) - 1; i >= count; i--) this.#first[i] = undefined;
    if (count <= SCANNED) this.#all = undefined;
    else for (const object of this.#all?.list.splice(count) ?? []) this.#all?.numbers.delete(object);
    this.count = count;
  }
}
