import { defineActor } from "ringstage";
import type { Token } from "./relay.js";

/** Subscribes beside the first relay, and counts in shared memory the copies that it gets. */
export default defineActor(import.meta.url, (copies: Int32Array) => ({
  async receive({ id }: Token) {
    if (id % 5 === 0) await new Promise((resolve) => setImmediate(resolve));
    Atomics.add(copies, id, 1);
  },
}));
