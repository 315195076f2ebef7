import { defineActor } from "ringstage";

export const PER_SECOND = 2000;

const nothing = new Int32Array(new SharedArrayBuffer(4));

/** Takes messages at a fixed rate, and counts them. */
export default defineActor(import.meta.url, (handled: Int32Array) => {
  const start = performance.now();
  return {
    receive(_: string) {
      const early = start + (handled[0]++ * 1000) / PER_SECOND - performance.now();
      if (early > 1) Atomics.wait(nothing, 0, 0, early);
    },
  };
});
