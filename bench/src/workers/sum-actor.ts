import { defineActor } from "ringstage";
import { mark } from "../payloads.js";

/** Adds up its messages' marks. Asked null, it gives the sum and starts again. */
export default defineActor(import.meta.url, () => {
  let sum = 0;
  return {
    receive(value: unknown): number {
      const before = sum;
      sum = value === null ? 0 : sum + mark(value);
      return before;
    },
  };
});
