export interface Ranked {
  rank: number;
  /** Its index in the heap, or -1. Only the heap writes it. */
  heapIndex: number;
}

/** A binary min-heap. Equal ranks come out in no particular order. */
export class Heap<T extends Ranked> {
  readonly items: T[] = [];

  push(item: T): void {
    item.heapIndex = this.items.push(item) - 1;
    this.#sift(item);
  }

  remove(item: T): void {
    const last = this.items.pop() as T;
    if (last !== item) {
      last.heapIndex = item.heapIndex;
      this.#sift(last);
    }
    item.heapIndex = -1;
  }

  rerank(item: T, rank: number): void {
    item.rank = rank;
    if (item.heapIndex >= 0) this.#sift(item);
  }

  #sift(item: T): void {
    const { items } = this;
    let at = item.heapIndex;
    for (;;) {
      let next = (at - 1) >> 1;
      if (at === 0 || items[next].rank <= item.rank) {
        next = at * 2 + 1;
        if (next + 1 < items.length && items[next + 1].rank < items[next].rank) next++;
        if (next >= items.length || items[next].rank >= item.rank) break;
      }
      items[at] = items[next];
      items[at].heapIndex = at;
      at = next;
    }
    items[at] = item;
    item.heapIndex = at;
  }
}
