import { defineActor, type Sink } from "ringstage";

export interface Token {
  readonly id: number;
  /** The relays still to visit, or topics that lead to them. One may come up again, which makes a cycle. */
  readonly route: Sink<Token>[];
  readonly hop: number;
}

/** Passes a token on, and notes in shared memory how many hops it has finished. */
export default defineActor(import.meta.url, (hops: Int32Array) => ({
  async receive({ id, route: [next, ...route], hop }: Token, { attempt }) {
    if ((id + hop) % 23 === 0 && attempt === 1) throw new Error("try again");
    if ((id + hop) % 7 === 0) await new Promise((resolve) => setImmediate(resolve));
    await next?.tell({ id, route, hop: hop + 1 });
    Atomics.add(hops, id, 1);
  },
}));
